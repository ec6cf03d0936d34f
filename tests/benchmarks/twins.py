"""Builds a Prismio program and its twin in C++, and runs them in turn."""

from pathlib import Path

from measure import BenchmarkError, Cost, run, side_by_side

PROGRAMS = Path(__file__).resolve().parent / "programs"
CXX = ["clang++-22", "-std=c++20", "-O3", "-pthread"]

# Ours, and then the twin.
Twins = tuple[Path, Path]


def build(sdk: Path, source: Path, folder: Path) -> Path:
    program = folder / source.stem
    run([sdk / "bin/refract", "build", source.with_suffix(".psm"), "-o", program])
    return program


def build_twins(sdk: Path, source: Path, folder: Path) -> Twins:
    twin = folder / f"{source.stem}-twin"
    run([*CXX, source.with_suffix(".cpp"), "-o", twin])
    return build(sdk, source, folder), twin


def race(twins: Twins, runs: int, *arguments: str | Path) -> tuple[Cost, Cost]:
    """Both must print the same."""
    ours, theirs = ([program, *arguments] for program in twins)
    printed, expected = run(ours)[1], run(theirs)[1]
    if printed != expected:
        raise BenchmarkError(f"{twins[0].name}: {printed!r} is not {expected!r}")
    return side_by_side(ours, theirs, runs)
