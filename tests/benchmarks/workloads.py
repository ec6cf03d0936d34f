"""Runs the suite of Prismio programs against their twins in C++."""

from collections.abc import Iterator, Sequence
from os import uname
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from inputs import MEGABYTE, prose, write_input
from measure import in_turns, own_peak_bytes
from rows import Row, readings
from twins import PROGRAMS, build, build_twin, compare_outputs

LINES = PROGRAMS / "reading/lines.cpp"
SOURCES = {source.stem: source for source in [*PROGRAMS.glob("*.cpp"), LINES]}

# Its threads work at once, so it is judged by elapsed time.
THREADED = "channel_pipeline"
WORST_GOAL = 1.25
# Their twins are little but a call of `memmem` and of `to_chars`.
OWN_GOALS = {"substring_search": 1.0, "integer_text": 1.1}


class Result(NamedTuple):
    name: str
    # Seconds.
    musl: float
    glibc: float
    twin: float
    # Bytes, of the musl build and of the twin.
    peak: int
    twin_peak: int

    def row(self) -> Row:
        memory = (
            f"{self.peak / MEGABYTE:.1f} MB against {self.twin_peak / MEGABYTE:.1f}"
        )
        detail = f"{readings(self.musl, self.twin)}; {memory}"
        goal = OWN_GOALS.get(self.name, WORST_GOAL)
        return Row(f"`{self.name}`", detail, self.musl / self.twin, "×", goal)


def measure(sdk: Path, name: str, runs: int, scratch: Path) -> Result:
    source = SOURCES[name]
    arguments = [write_input(scratch, prose, 300)] if source == LINES else []
    programs = [
        build(sdk, source, scratch, f"{uname().machine}-linux-musl"),
        build(sdk, source, scratch, f"{uname().machine}-linux-gnu"),
        build_twin(source, scratch),
    ]
    commands = [[program, *arguments] for program in programs]
    compare_outputs(commands)
    costs = in_turns(commands, runs)
    times = [cost.wall if name == THREADED else cost.cpu for cost in costs]
    return Result(
        name, *times, own_peak_bytes(commands[0]), own_peak_bytes(commands[2])
    )


def means(results: Sequence[Result]) -> Iterator[Row]:
    for measure, ratios, goal in [
        ("Run time against C++", [r.musl / r.twin for r in results], 0.85),
        ("Peak memory against C++", [r.peak / r.twin_peak for r in results], 1.0),
        ("The musl build against glibc's", [r.musl / r.glibc for r in results], 1.05),
    ]:
        detail = f"geometric mean of {len(ratios)}; the highest is {max(ratios):.2f} ×"
        yield Row(measure, detail, geometric_mean(ratios), "×", goal)
