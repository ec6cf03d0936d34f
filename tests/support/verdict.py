"""Compares what a compiler or a program did with what was expected of it."""

import json
import re
import signal
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from program import Marker, Program, TestError

LEDGER = re.compile(r"^aif-verify: \d+ allocated, .*$", re.MULTILINE)
CLEAN_LEDGER = " 0 leaked, 0 violation(s)"
# What a verified child adds to the standard error that its parent may print.
CHILD_LEDGER = re.compile(rb"aif-verify: .* 0 leaked, 0 violation\(s\)\n")


class Outcome(NamedTuple):
    status: int  # Negative for a signal.
    stdout: bytes
    stderr: str


class Diagnostic(NamedTuple):
    severity: str
    code: str
    file: Path | None
    line: int
    texts: list[str]  # The message, then its notes.

    def __str__(self) -> str:
        place = f"{self.file.name}:{self.line}: " if self.file else ""
        return f"{self.severity} {place}{'; '.join(self.texts)}"

    def meets(self, marker: Marker) -> bool:
        return (
            self.severity == marker.severity
            and (marker.line is None or (self.file, self.line) == marker[1:3])
            and any(marker.text in text for text in self.texts)
        )


def describe_ending(outcome: Outcome) -> str:
    if outcome.status < 0:
        ending = f"died of {signal.Signals(-outcome.status).name}"
    else:
        ending = f"exited with {outcome.status}"
    return f"{ending}: {outcome.stderr.strip()}" if outcome.stderr else ending


def read_diagnostics(build: Outcome) -> list[Diagnostic]:
    """Anything but a whole JSON report means that the compiler has crashed."""
    lines = build.stderr.rstrip("\n").split("\n")
    if build.status not in (0, 1) or not all(line.startswith("{") for line in lines):
        raise TestError(f"the compiler {describe_ending(build)}")
    found: list[Diagnostic] = []
    for record in map(json.loads, lines):
        if record["kind"] != "diagnostic":
            continue
        if record["severity"] == "note":
            found[-1].texts.append(record["message"])
        else:
            file = Path(record["file"]) if record["file"] else None
            kind = record["severity"], record["code"]
            found.append(Diagnostic(*kind, file, record["line"], [record["message"]]))
    return found


def judge_build(program: Program, build: Outcome) -> None:
    found = read_diagnostics(build)
    errors = [each for each in found if each.severity == "error"]
    if program.is_refused and not errors:
        raise TestError("was not refused")
    if build.status != (1 if errors else 0):
        raise TestError(f"the compiler {describe_ending(build)}")
    # A marker with no text speaks only of the first error.
    if any(m.severity == "error" and not m.text for m in program.markers):
        found = errors[:1]

    faults = [
        f"unexpected {each}"
        for each in found
        if not any(each.meets(marker) for marker in program.markers)
    ]
    faults += [
        f"no {marker.severity} `{marker.text}` on line {marker.line or '(any)'}"
        for marker in program.markers
        if not any(each.meets(marker) for each in found)
    ]
    if faults:
        raise TestError("\n".join(faults))


def judge_run(program: Program, run: Outcome, check_ledger: bool) -> None:
    stops = program.exit != "0"
    if program.exit != str(run.status) and not (
        program.exit == "nonzero" and run.status != 0
    ):
        raise TestError(f"should exit with {program.exit}, but {describe_ending(run)}")
    has_children = check_ledger and program.starts_itself
    printed = CHILD_LEDGER.sub(b"", run.stdout) if has_children else run.stdout
    compare_output(program.expected_output(), printed)
    for text in program.stderr:
        if text not in run.stderr:
            raise TestError(f"standard error lacks `{text}`: {run.stderr.strip()}")
    if check_ledger:
        ledger = LEDGER.search(run.stderr)
        # A program that a signal ends has no time to report.
        if not ledger and not (stops and run.status < 0):
            raise TestError("--verify reported nothing")
        if ledger and not ledger[0].endswith(CLEAN_LEDGER):
            raise TestError(f"{ledger[0]}\n{run.stderr}")


def compare_output(expected: bytes, actual: bytes) -> None:
    pairs = zip_longest(expected.splitlines(True), actual.splitlines(True))
    faults = [
        f"output line {number} is {show(got)}, not {show(wanted)}"
        for number, (wanted, got) in enumerate(pairs, start=1)
        if wanted != got
    ]
    if faults:
        raise TestError("\n".join(faults[:20]))


def show(line: bytes | None) -> str:
    if line is None:
        return "absent"
    return repr(line.decode(errors="backslashreplace"))
