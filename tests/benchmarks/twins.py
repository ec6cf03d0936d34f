"""Builds a Prismio program and its twin in C++, and compares what they print."""

from collections.abc import Sequence
from pathlib import Path

from measure import BenchmarkError, Command, run

PROGRAMS = Path(__file__).resolve().parent / "programs"
CXX = ["clang++-22", "-std=c++20", "-O3", "-pthread"]


def build(sdk: Path, source: Path, folder: Path, target: str | None = None) -> Path:
    program = folder / f"{source.stem}-{target or 'default'}"
    command = [sdk / "bin/refract", "build", source.with_suffix(".psm"), "-o", program]
    run([*command, *(["--target", target] if target else [])])
    return program


def build_twin(source: Path, folder: Path) -> Path:
    twin = folder / f"{source.stem}-twin"
    run([*CXX, source.with_suffix(".cpp"), "-o", twin])
    return twin


def compare_outputs(commands: Sequence[Command]) -> None:
    """All must print what the last one does, and that must be something."""
    *printed, expected = (run(command)[1] for command in commands)
    for command, text in zip(commands[:-1], printed, strict=True):
        if text != expected or not text:
            raise BenchmarkError(f"{command[0]}: {text!r} is not {expected!r}")
