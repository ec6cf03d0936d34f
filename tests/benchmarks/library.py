"""Measures the library's reading of lines and numbers, and its channels."""

import random
import string
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import BenchmarkError, run, side_by_side
from rows import Row, ratio
from twins import PROGRAMS, build, build_twins, race

READING = PROGRAMS / "reading"
PIPELINE = PROGRAMS / "channel_pipeline.cpp"
MEGABYTE = 10**6
GOAL = 1.2


def prose(generator: random.Random) -> str:
    letters = string.ascii_lowercase + " " * 5
    return "".join(generator.choices(letters, k=generator.randrange(100)))


def integer(generator: random.Random) -> str:
    limit = 10 ** generator.randint(1, 18)
    return str(generator.randrange(-limit, limit))


def decimal(generator: random.Random) -> str:
    """Half are short, as prices are, and half have every digit of a float."""
    value = generator.uniform(-1, 1) * 10 ** generator.randint(-6, 6)
    return generator.choice([f"{value:.2f}", repr(value)])


class Library:
    def __init__(self, sdk: Path, runs: int, scratch: Path) -> None:
        self._sdk = sdk
        self._runs = runs
        self._scratch = scratch

    def _input(self, line: Callable[[random.Random], str], megabytes: int) -> Path:
        """One seeded megabyte of whole lines, so many times over."""
        generator = random.Random(1)
        block = bytearray()
        while len(block) < MEGABYTE:
            block += f"{line(generator)}\n".encode()
        path = self._scratch / f"{line.__name__}-{megabytes}.txt"
        with path.open("wb") as file:
            file.writelines([block] * megabytes)
        return path

    def rows(self) -> Iterator[Row]:
        yield from self._lines()
        yield from self._numbers()
        twins = build_twins(self._sdk, PIPELINE, self._scratch)
        ours, theirs = race(twins, self._runs)
        row = ratio("A channel pipeline", ours.wall, theirs.wall, GOAL)
        yield row._replace(
            detail=f"{row.detail}; CPU time {ours.cpu / theirs.cpu:.2f} ×"
        )

    def _lines(self) -> Iterator[Row]:
        small, large = self._input(prose, 100), self._input(prose, 1000)
        twins = build_twins(self._sdk, READING / "lines", self._scratch)
        ours, theirs = race(twins, self._runs, large)
        yield ratio("Read 1 GB by lines", ours.cpu, theirs.cpu, GOAL)

        more, less = side_by_side([twins[0], large], [twins[0], small], self._runs)
        yield ratio("The same against 100 MB", more.cpu, less.cpu, 12)

        program = build(self._sdk, READING / "peak_memory", self._scratch)
        size, peak = map(int, run([program, large])[1].split())
        if size != large.stat().st_size:
            raise BenchmarkError(f"{program.name} read {size} bytes")
        detail = f"{peak:,} bytes"
        yield Row("Peak memory, 1 GB by lines", detail, peak / MEGABYTE, "MB", 10)
        small.unlink()
        large.unlink()

    def _numbers(self) -> Iterator[Row]:
        twins = build_twins(self._sdk, READING / "numbers", self._scratch)
        for kind, line in [("integers", integer), ("floats", decimal)]:
            ours, theirs = race(twins, self._runs, self._input(line, 100), kind)
            yield ratio(f"Parse 100 MB of {kind}", ours.cpu, theirs.cpu, GOAL)
