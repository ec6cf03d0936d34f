"""Runs test programs on a machine other than the one that builds them.

`build` puts the programs of some targets in a folder. `run`, in a checkout on the
other machine, runs one target's and judges them as tests/run would. It needs
Python and nothing of the SDK.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from program import Program, TestError, find_entries
from verdict import Outcome, judge_run

TESTS = Path(__file__).resolve().parents[1]
SECONDS = 60


def build(options):
    from run import check_needs  # These do not load on Windows.
    from sdk import Skipped, Target

    entries = [entry for path in options.paths for entry in find_entries(path)]
    for name in options.target.split(","):
        target = Target(options.sdk, name)
        for program in map(Program, entries):
            try:
                check_needs(program, target)
            except Skipped:
                continue
            if program.is_refused:
                continue
            # A program's path in the bundle tells `run` what it was built from.
            folder = options.bundle / name / program.entry.relative_to(TESTS)
            command = [options.sdk / "bin/refract", "build", program.entry]
            command += ["--target", name, "-o", folder / f"program{target.suffix}"]
            subprocess.run([*command, *program.flags], check=True)
    return 0


def run_one(executable, entry):
    program = Program(entry)
    executable.chmod(0o755)  # A download may have lost the mode.
    with tempfile.TemporaryDirectory() as empty:
        ended = subprocess.run(
            [executable],
            cwd=empty,
            input=program.input(),
            capture_output=True,
            timeout=SECONDS,
        )
    stderr = ended.stderr.decode(errors="replace")
    outcome = Outcome(ended.returncode, ended.stdout, stderr)
    judge_run(program, outcome, check_ledger=False)


def run(options):
    root = (options.bundle / options.target).resolve()
    executables = sorted(root.glob("**/*.psm/program*"))
    failed = 0
    for executable in executables:
        name = executable.parent.relative_to(root)
        try:
            run_one(executable, TESTS / name)
        except (TestError, OSError, subprocess.TimeoutExpired) as error:
            print(f"FAIL {name}: {error!a}")
            failed += 1
    print(f"{len(executables) - failed} passed, {failed} failed")
    return 1 if failed or not executables else 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for action in [run, build]:
        command = commands.add_parser(action.__name__)
        command.set_defaults(action=action)
        command.add_argument("bundle", type=Path)
        command.add_argument("--target", required=True)
    command.add_argument("--sdk", type=Path, required=True)
    command.add_argument("paths", nargs="+", type=Path)
    options = parser.parse_args()
    return options.action(options)


if __name__ == "__main__":
    sys.exit(main())
