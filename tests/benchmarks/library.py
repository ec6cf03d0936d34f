"""Measures the library's reading of lines and numbers."""

from collections.abc import Iterator
from pathlib import Path

from inputs import MEGABYTE, decimal, integer, prose, write_input
from measure import BenchmarkError, run, side_by_side
from rows import Row, ratio
from twins import PROGRAMS, build, build_twin, compare_outputs

READING = PROGRAMS / "reading"
GOAL = 1.2


class Library:
    def __init__(self, sdk: Path, runs: int, scratch: Path) -> None:
        self._sdk = sdk
        self._runs = runs
        self._scratch = scratch

    def rows(self) -> Iterator[Row]:
        yield from self._lines()
        yield from self._numbers()

    def _lines(self) -> Iterator[Row]:
        small = write_input(self._scratch, prose, 100)
        large = write_input(self._scratch, prose, 1000)
        program = build(self._sdk, READING / "lines", self._scratch)
        more, less = side_by_side([program, large], [program, small], self._runs)
        yield ratio("Read 1 GB by lines, against 100 MB", more.cpu, less.cpu, 12)

        program = build(self._sdk, READING / "peak_memory", self._scratch)
        size, peak = map(int, run([program, large])[1].split())
        if size != large.stat().st_size:
            raise BenchmarkError(f"{program.name} read {size} bytes")
        detail = f"{peak:,} bytes"
        yield Row("Peak memory, 1 GB by lines", detail, peak / MEGABYTE, "MB", 10)
        small.unlink()
        large.unlink()

    def _numbers(self) -> Iterator[Row]:
        program = build(self._sdk, READING / "numbers", self._scratch)
        twin = build_twin(READING / "numbers", self._scratch)
        for kind, line in [("integers", integer), ("floats", decimal)]:
            path = write_input(self._scratch, line, 100)
            commands = [[each, path, kind] for each in (program, twin)]
            compare_outputs(commands)
            ours, theirs = side_by_side(*commands, self._runs)
            yield ratio(f"Parse 100 MB of {kind}", ours.cpu, theirs.cpu, GOAL)
