"""Measures how long builds take: of a hello, and of long programs."""

import tempfile
from collections.abc import Iterator
from os import sched_getaffinity, uname
from pathlib import Path

import long_twins
from measure import Command, in_turns, side_by_side
from rows import Row, ratio, readings
from twins import PROGRAMS, compare_outputs

# One for each object format, with its goals at -O0 and by default. Zig spells
# them as Refract does.
HELLO_GOALS = {
    f"{uname().machine}-linux-musl": (0.35, 0.5),
    "x86_64-windows-gnu": (0.5, 0.7),
    "aarch64-macos": (0.5, 0.7),
    "wasm32-wasi": (0.5, 0.7),
}
LONG_PROGRAM_LINES = 100_000

# The smaller size of each, for a check and for -O0. An optimised build gets a fifth.
SHAPES: dict[str, tuple[long_twins.Shape, int]] = {
    "lines": (long_twins.many_lines, 10_000),
    "functions": (long_twins.many_functions, 2_000),
    "modules": (long_twins.many_modules, 200),
    "size of one function": (long_twins.one_function, 2_000),
}
SCALING_GOAL = 12


class Builds:
    def __init__(self, sdk: Path, scratch: Path) -> None:
        self._refract = sdk / "bin/refract"
        self._scratch = scratch
        self._output = scratch / "program"

    def _build(self, source: Path, *options: str) -> Command:
        return [self._refract, "build", source, "-o", self._output, *options]

    def hello(self, target: str, zig: Path, runs: int) -> Iterator[Row]:
        ours = self._build(PROGRAMS / "hello.psm", "--target", target)
        theirs: Command = [
            *(zig, "cc", "-O2", "-target", target),
            *(PROGRAMS / "hello.c", "-o", self._scratch / "twin"),
        ]
        in_turns([theirs], 2)  # Zig builds its C library at first.
        *costs, peer = in_turns([[*ours, "-O0"], ours, theirs], runs)
        levels = [" at `-O0`", ""]
        for level, cost, goal in zip(levels, costs, HELLO_GOALS[target], strict=True):
            yield ratio(f"A hello for `{target}`{level}", cost.wall, peer.wall, goal)

    def all_targets(self, runs: int) -> Row:
        hello = PROGRAMS / "hello.psm"
        nine: Command = [self._refract, "build", hello, "--target", "all"]
        nine = [*nine, "--out-dir", self._scratch / "dist"]
        more, one = side_by_side(nine, self._build(hello), runs)
        return ratio("A hello for all nine, against one", more.wall, one.wall, 6)

    def long_program(self, runs: int) -> Iterator[Row]:
        source = self._write(long_twins.many_lines, LONG_PROGRAM_LINES)
        twin, c_source = self._scratch / "twin", self._scratch / "twin.c"
        c_source.write_text(long_twins.c_twin(LONG_PROGRAM_LINES))
        measure = f"{LONG_PROGRAM_LINES:,} lines"

        check: Command = [self._refract, "check", source]
        a, b = side_by_side(check, ["clang-22", "-fsyntax-only", c_source], runs)
        yield ratio(f"Check {measure}", a.wall, b.wall, 1)

        clang: Command = ["clang-22", "-O0", "-fuse-ld=lld", c_source, "-o", twin]
        a, b = side_by_side(self._build(source, "-O0"), clang, runs)
        compare_outputs([[self._output], [twin]])
        row = ratio(f"Build {measure} at `-O0`", a.wall, b.wall, 1)
        yield row._replace(detail=f"{row.detail}; CPU time {a.cpu / b.cpu:.2f} ×")
        detail = f"against {b.peak_bytes / 1e6:.0f} MB"
        yield Row("Peak memory in that build", detail, a.peak_bytes / 1e6, "MB", 1000)

    def scaling(self, runs: int) -> Iterator[Row]:
        for name, (shape, size) in SHAPES.items():
            sources = [self._write(shape, each) for each in (size, size * 10)]
            checks = [[self._refract, "check", source] for source in sources]
            yield self._growth(f"{name}: `check`", checks, runs)
            builds = [self._build(source, "-O0") for source in sources]
            yield self._growth(f"{name}: `-O0`", builds, runs)
            sources = [self._write(shape, each) for each in (size // 5, size * 2)]
            yield self._growth(f"{name}: `-O3`", [*map(self._build, sources)], 1)

    def _growth(self, measure: str, commands: list[Command], runs: int) -> Row:
        """On one core, since only the larger program would use a second."""
        core = str(min(sched_getaffinity(0)))
        less, more = in_turns(
            [["taskset", "-c", core, *each] for each in commands], runs
        )
        memory = more.peak_bytes / less.peak_bytes
        detail = f"{readings(more.cpu, less.cpu)}; memory {memory:.1f} ×"
        worse = max(more.cpu / less.cpu, memory)
        return Row(f"Ten times the {measure}", detail, worse, "×", SCALING_GOAL)

    def _write(self, shape: long_twins.Shape, size: int) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        source = folder / "main.psm"
        source.write_text(shape(folder, size))
        return source
