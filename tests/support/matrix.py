"""Writes the CTest script that names each program's targets and modes.

Usage: matrix.py SDK TARGET,... where the targets are those built into the SDK.
CTest runs this as it starts, so a new program needs no configuring, and neither
does REFRACT_FULL_MATRIX=1.
"""

import itertools
import os
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import packaged
from program import Program, TestError, find_entries, is_refused, read_markers
from run import ALL_SKIPPED, MODES
from sdk import HOST, Target, target_names

TESTS = Path(__file__).resolve().parents[1]
SUITES = ["conformance", "syntax", "errors", "language", "memory", "std", "tasks"]
FOLDERS = [*(TESTS / suite for suite in SUITES), TESTS.parent / "examples"]
IS_FULL = os.environ.get("REFRACT_FULL_MATRIX", "0") not in ("", "0")
MUTANTS = 5000 if IS_FULL else 200
MUTANTS_PER_TEST = 100
RANDOM_BATCHES = 100 if IS_FULL else 1

# These are built for every target on every run; the others take one of
# `RUN_TARGETS` each, besides the host.
EVERYWHERE = "conformance/"
PACKAGED = ("conformance/", "memory/")
PACKAGED_MODES = ["packaged", "packaged-O0"]
RUN_TARGETS = [
    "x86_64-linux-gnu",
    "aarch64-linux-musl",
    "x86_64-windows-gnu",
    "wasm32-wasi",
]
# Each of these runs the programs whose subject depends on the processor, and one in
# `SAMPLE` of the others.
SAMPLED_TARGETS = ["riscv64-linux-musl", "armv7-linux-musleabihf"]
PROCESSOR_PROGRAMS = (
    "conformance/foreign/",
    "language/layouts",
    "language/packed_references",
    "std/syscall",
)
SAMPLE = 12

DISABLED = ["PROPERTIES", "DISABLED", "ON"]


class Cell(NamedTuple):
    """One test of a program."""

    label: str
    targets: list[Target]
    modes: list[str]
    link_only: bool = False


def plan(name: str, entry: Path, targets: dict[str, Target]) -> Iterator[Cell]:
    if is_refused(read_markers(entry)):
        yield Cell("refused", [targets[HOST]], ["O0"])
        return
    if IS_FULL:
        modes = [mode for mode in MODES if mode not in PACKAGED_MODES]
        for target in targets.values():
            yield Cell(target.name, [target], modes)
    else:
        yield from plan_sample(name, targets)
    if IS_FULL and can_be_packaged(entry):
        for target in targets.values():
            yield Cell(f"packaged-{target.name}", [target], PACKAGED_MODES)
    elif name.startswith(PACKAGED) and can_be_packaged(entry):
        mode = PACKAGED_MODES[zlib.crc32(name.encode()) % len(PACKAGED_MODES)]
        yield Cell("packaged", [targets[HOST]], [mode])


def can_be_packaged(entry: Path) -> bool:
    try:
        return packaged.fits(Program(entry))
    except TestError:  # Its other tests report that.
        return False


def plan_sample(name: str, targets: dict[str, Target]) -> Iterator[Cell]:
    modes = ["O0", "O3", "verify"]
    if name.startswith("memory/"):
        modes.append("verify-O0")
    yield Cell(HOST, [targets[HOST]], modes)

    others = [each for each in RUN_TARGETS if each != HOST]
    if name.startswith(EVERYWHERE):
        rest = [
            target
            for target in targets.values()
            if target.in_all and target.name not in [HOST, *others]
        ]
        yield Cell("linked", rest, ["O0"], link_only=True)
    elif not name.startswith("tasks/"):
        others = [others[zlib.crc32(name.encode()) % len(others)]]
    for other in others:
        yield Cell(other, [targets[other]], ["O3"])

    for turn, other in enumerate(SAMPLED_TARGETS):
        is_drawn = zlib.crc32(name.encode()) % SAMPLE == turn
        if is_drawn or name.startswith(PROCESSOR_PROGRAMS):
            yield Cell(other, [targets[other]], ["O3"])


def call(command: str, *arguments: object) -> str:
    """A CMake command whose arguments are taken literally."""
    return f"{command}({' '.join(f'[==[{each}]==]' for each in arguments)})"


def declare(name: str, cell: Cell, built: list[str], *run: object) -> Iterator[str]:
    """The tests of a cell. A target that the SDK lacks is listed as disabled."""
    names = [target.name for target in cell.targets]
    for missing in (each for each in names if each not in built):
        yield call("add_test", f"{name}/{missing}", *run)
        yield call("set_tests_properties", f"{name}/{missing}", *DISABLED)
    if present := [each for each in names if each in built]:
        test = f"{name}/{cell.label}"
        options = ["--target", ",".join(present), "--mode", ",".join(cell.modes)]
        options += ["--link-only"] if cell.link_only else []
        yield call("add_test", test, *run, *options)
        properties = ["PROPERTIES", "SKIP_RETURN_CODE", ALL_SKIPPED]
        if not cell.link_only and cell.targets[0].runner[:1] == ["wine"]:
            properties += ["FIXTURES_REQUIRED", "wine"]
        yield call("set_tests_properties", test, *properties)


def declare_mutants(sdk: Path) -> Iterator[str]:
    mutate = [sys.executable, TESTS / "support/mutate.py", TESTS / "conformance"]
    for seed in range(0, MUTANTS, MUTANTS_PER_TEST):
        options = ["--sdk", sdk, "--seed", seed, "--count", MUTANTS_PER_TEST]
        yield call("add_test", f"mutation/{seed}", *mutate, *options)


def declare_random(sdk: Path, built: list[str]) -> Iterator[str]:
    run = [TESTS / "random/run", "--sdk", sdk, "--count", 8, "--build"]
    builds = {
        HOST: [f"{HOST}:{mode}" for mode in ("O0", "O3", "verify")],
        "wasm32-wasi": ["wasm32-wasi:O3"],
    }
    # The generator passes over some seeds, so batches start far apart.
    for seed, target in itertools.product(range(0, RANDOM_BATCHES * 100, 100), builds):
        test = f"random/{seed}/{target}"
        yield call("add_test", test, *run, *builds[target], "--seed", seed)
        skips = ["PROPERTIES", "SKIP_RETURN_CODE", ALL_SKIPPED]
        yield call(
            "set_tests_properties", test, *(skips if target in built else DISABLED)
        )


def main() -> None:
    sdk, built = Path(sys.argv[1]), sys.argv[2].split(",")
    targets = {name: Target(sdk, name) for name in target_names(sdk)}
    print(*declare_mutants(sdk), *declare_random(sdk, built), sep="\n")
    run = [sys.executable, "-S", TESTS / "support/run.py", "-v", "--sdk", sdk]
    for folder in filter(Path.exists, FOLDERS):
        for entry in find_entries(folder):
            path = entry.parent if entry.name == "main.psm" else entry.with_suffix("")
            name = str(path.relative_to(folder.parent))
            cells = list(plan(name, entry, targets))
            if not cells:
                sys.exit(f"error: {name} has no test")
            for cell in cells:
                print(*declare(name, cell, built, *run, entry), sep="\n")


if __name__ == "__main__":
    main()
