"""Runs clang-tidy on each source file that has changed since it last passed.

A pass is remembered as an empty file, named by a hash of all that could change
the verdict: clang-tidy's version and settings, the compile command, and the text
of every file that the compiler reads. Paths are hashed relative to the checkout,
so checkouts share their passes.
"""

import argparse
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TIDY = "clang-tidy-22"
# The tests compile with assertions. Looking at the code as it ships finds what
# would break only that build, such as a variable that only an assertion reads.
EXTRA_ARGUMENTS = ["-DNDEBUG"]


@dataclass(frozen=True)
class Unit:
    file: Path
    directory: str
    arguments: list[str]


def read_units(build: Path) -> list[Unit]:
    """The checkout's host code, then its C for targets; each file once."""
    units = [
        Unit(Path(entry["file"]), entry["directory"], shlex.split(entry["command"]))
        for entry in json.loads((build / "compile_commands.json").read_text())
    ]
    for line in (build / "target_commands.tsv").read_text().splitlines():
        arguments = line.split("\t")
        units.append(Unit(Path(arguments[-1]), str(build), arguments))
    by_file = {unit.file: unit for unit in units if build not in unit.file.parents}
    return list(by_file.values())


def write_database(units: list[Unit], path: Path) -> None:
    entries = [
        {
            "file": str(unit.file),
            "directory": unit.directory,
            "arguments": unit.arguments + EXTRA_ARGUMENTS,
        }
        for unit in units
    ]
    path.write_text(json.dumps(entries))


def scan_inputs(database: Path) -> dict[Path, list[str]]:
    """The files that each unit reads. One that does not preprocess is absent."""
    scan = subprocess.run(
        [
            "clang-scan-deps-22",
            "-format=experimental-full",
            f"-compilation-database={database}",
        ],
        stdout=subprocess.PIPE,
        check=False,
    )
    return {
        Path(command["input-file"]): command["file-deps"]
        for unit in json.loads(scan.stdout)["translation-units"]
        for command in unit["commands"]
    }


@functools.cache
def digest(path: str, _modified: int) -> str:
    """The time is an argument so that a file edited during a run is read again."""
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def settings_for(inputs: list[str]) -> list[str]:
    """The .clang-tidy files above any input: a header is named by its own rules."""
    own = [Path(path) for path in inputs if path.startswith(f"{ROOT}/")]
    candidates = {folder / ".clang-tidy" for path in own for folder in path.parents}
    return sorted(str(file) for file in candidates if file.exists())


class Checker:
    def __init__(self, database: Path, passes: Path) -> None:
        self.database = database
        self.passes = passes
        self.inputs = scan_inputs(database)
        # The lines after the first name this machine's CPU.
        about = subprocess.check_output([TIDY, "--version"], text=True)
        self.version = about.splitlines()[0]

    def marker(self, unit: Unit) -> Path | None:
        """The file that records a pass of the unit as it now stands."""
        if not (inputs := self.inputs.get(unit.file)):
            return None
        contents = [
            (path, digest(path, Path(path).stat().st_mtime_ns))
            for path in settings_for(inputs) + inputs
        ]
        facts = [self.version, unit.arguments, EXTRA_ARGUMENTS, contents]
        text = json.dumps(facts, ensure_ascii=False).replace(str(ROOT), "")
        return self.passes / hashlib.sha256(text.encode()).hexdigest()

    def has_passed(self, unit: Unit) -> bool:
        marker = self.marker(unit)
        return marker is not None and marker.exists()

    def check(self, unit: Unit) -> tuple[bool, str]:
        """Whether a unit passes, and what to print about it."""
        start = time.monotonic()
        marker = self.marker(unit)
        result = subprocess.run(
            [TIDY, "--quiet", "-p", self.database.parent, unit.file],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        report = f"{unit.file.relative_to(ROOT)} ({time.monotonic() - start:.0f} s)"
        if result.returncode != 0:
            return False, f"{report} FAILED\n{result.stdout}"
        if marker and marker == self.marker(unit):
            marker.touch()
        return True, report


def check_all(checker: Checker, units: list[Unit]) -> int:
    """Returns how many units have findings."""
    failures = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(checker.check, unit) for unit in units]
        for done, job in enumerate(as_completed(jobs), start=1):
            passed, report = job.result()
            failures += not passed
            print(f"[{done}/{len(jobs)}] {report}", flush=True)
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("passes", type=Path, help="where passes are remembered")
    parser.add_argument("only", type=Path, nargs="*", help="files or folders to check")
    options = parser.parse_args()

    roots = [path.resolve() for path in options.only] or [ROOT]
    units = [
        unit
        for unit in read_units(options.build.resolve())
        if any(map(unit.file.is_relative_to, roots))
    ]
    if not units:
        parser.error("the build compiles none of these files")

    options.passes.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        database = Path(scratch, "compile_commands.json")
        write_database(units, database)
        checker = Checker(database, options.passes)
        stale = [unit for unit in units if not checker.has_passed(unit)]
        failures = check_all(checker, stale)
    print(f"{len(units)} files, {len(stale)} checked anew, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
