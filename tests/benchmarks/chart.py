"""Draws the suite's run times as an SVG bar chart."""

from collections.abc import Sequence
from statistics import geometric_mean

from workloads import Result

LEFT = 150  # Pixels, for the names.
UNIT = 400  # The length of the twin's time.
TOP = 50
ROW = 20


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def draw(results: Sequence[Result]) -> str:
    ratios = sorted((result.musl / result.twin, result.name) for result in results)
    mean = geometric_mean(ratio for ratio, _ in ratios)
    width = LEFT + UNIT * max(ratios[-1][0], 1.25) + 60
    bottom = TOP + ROW * len(ratios)
    twin = LEFT + UNIT
    parts = [
        f'<rect width="{width:.0f}" height="{bottom + 10}" fill="white"/>',
        text(10, 20, f"Run time against clang++ -O3; the geometric mean is {mean:.2f}"),
        text(twin, TOP - 8, "C++", "middle"),
        f'<path d="M{twin} {TOP - 4}V{bottom}" stroke="#bbb"/>',
    ]
    for index, (ratio, name) in enumerate(ratios):
        y = TOP + ROW * index
        size = f'width="{UNIT * ratio:.0f}" height="{ROW - 5}"'
        color = "#2a6fb0" if ratio <= 1 else "#d9822b"
        parts += [
            text(LEFT - 8, y + 12, name, "end"),
            f'<rect x="{LEFT}" y="{y}" {size} fill="{color}"/>',
            text(LEFT + UNIT * ratio + 6, y + 12, f"{ratio:.2f}"),
        ]
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" '
        f'height="{bottom + 10}" font-family="sans-serif" font-size="13">'
    )
    return "\n".join([start, *parts, "</svg>", ""])
