"""Builds and runs test programs, and prints a line for each that fails.

The status is 0 if nothing failed, 1 if something did, and 77 if everything was
skipped. tests/README.md describes the programs.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import packaged
from program import Program, TestError, find_entries
from sdk import CAPABILITIES, HOST, UNIVERSAL_CAPABILITIES, Skipped, Target
from verdict import Outcome, judge_build, judge_run

CHECKOUT = Path(__file__).resolve().parents[2]
ALL_SKIPPED = 77
LINE_WIDTH = 240

MODES = {f"O{level}": [f"-O{level}"] for level in "0123sz"} | {
    "verify": ["-O3", "--verify"],
    "verify-O0": ["-O0", "--verify"],
    "debug": ["-g"],
    "packaged": ["-O3", "--verify"],
    "packaged-O0": ["-O0", "--verify"],
}


def execute(
    command: list[str], folder: Path, seconds: float, stdin: bytes = b""
) -> Outcome:
    # Files, since Wine's services inherit a pipe and would keep it open.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        try:
            ended = subprocess.run(
                command,
                cwd=folder,
                input=stdin,
                stdout=stdout,
                stderr=stderr,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            name = Path(command[0]).name
            raise TestError(f"{name} did not end in {seconds:g} s") from None
        stdout.seek(0)
        stderr.seek(0)
        return Outcome(
            ended.returncode, stdout.read(), stderr.read().decode(errors="replace")
        )


def check_needs(program: Program, target: Target) -> None:
    for need in program.needs:
        if need not in CAPABILITIES + UNIVERSAL_CAPABILITIES:
            raise TestError(f"`{need}` is not a capability")
        if need not in target.capabilities:
            raise Skipped(f"the target has no {need}")


def make_package(
    program: Program, target: Target, scratch: Path, options: argparse.Namespace
) -> list[str]:
    """Gives the arguments that build the program from it."""
    if not packaged.fits(program):
        raise Skipped("it would not do the same in a package")
    library, caller = packaged.split(program, scratch)
    command = [str(options.sdk / "bin/refract"), "package", "create", str(library)]
    command += ["--name", "lib", "--version", "1.0.0", "--target", target.name]
    command += ["--allow-unsafe-modules", "--diagnostic-format", "json"]
    judge_build(program, execute(command, scratch, options.timeout))
    return [str(caller), "--package", "lib.plib"]


def test(
    program: Program, target: Target, mode: str, options: argparse.Namespace
) -> None:
    check_needs(program, target)
    with tempfile.TemporaryDirectory(prefix="refract-test-") as name:
        scratch = Path(name)
        output = scratch / f"program{target.suffix}"
        inputs = [str(program.entry), *program.flags]
        if mode.startswith("packaged"):
            inputs = make_package(program, target, scratch, options)
        command = [str(options.sdk / "bin/refract"), "build", *MODES[mode], *inputs]
        command += ["--target", target.name, "-o", str(output)]
        command += ["--diagnostic-format", "json"]
        judge_build(program, execute(command, scratch, options.timeout))
        if output.exists() == program.is_refused:
            raise TestError("a build must write its output only if it succeeds")
        if program.is_refused or options.link_only or not target.can_run():
            return

        if program.starts_itself and "qemu" in "".join(target.launcher()[:1]):
            raise Skipped("built, but under qemu-user it cannot start itself")
        empty = scratch / "empty"
        empty.mkdir()
        launch = [*target.launcher(), str(output)]
        run = execute(launch, empty, options.timeout, program.input())
        # A program may expect a leak, by quoting the ledger.
        quotes_ledger = any("leaked" in text for text in program.stderr)
        judge_run(program, run, "--verify" in command and not quotes_ledger)


def test_modes(entry: Path, target: Target, options: argparse.Namespace) -> str:
    """Stops at the first mode that fails. Returns "passed", "failed" or "skipped"."""
    label = f"{entry} [{target.name}]"
    try:
        program = Program(entry)
        for mode in options.mode[:1] if program.is_refused else options.mode:
            label = f"{entry} [{target.name} {mode}]"
            test(program, target, mode, options)
    except Skipped as reason:
        print(f"SKIP {label}: {reason}", flush=True)
        return "skipped"
    except TestError as error:
        lines = str(error).splitlines()
        brief = " | ".join(lines)[:LINE_WIDTH]
        print(f"FAIL {label}: {error if options.verbose else brief}", flush=True)
        return "failed"
    return "passed"


def parse_options() -> argparse.Namespace:
    def words(text: str) -> list[str]:
        return text.split(",")

    parser = argparse.ArgumentParser(prog="tests/run", description=__doc__)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a program or a folder")
    add("--sdk", type=Path, default=CHECKOUT / "build/dev/sdk", metavar="DIR")
    add("--target", type=words, default=[HOST], metavar="A,B")
    add("--mode", type=words, default=["O0"], metavar="A,B", help=", ".join(MODES))
    add("--link-only", action="store_true", help="run nothing")
    add("--timeout", type=float, default=60, metavar="SECONDS", help="for each step")
    add("-v", "--verbose", action="store_true", help="print failures in full")
    options = parser.parse_args()

    options.sdk = options.sdk.resolve()
    descriptors = [options.sdk / f"targets/{name}.toml" for name in options.target]
    for path in [options.sdk / "bin/refract", *descriptors, *options.paths]:
        if not path.exists():
            parser.error(f"there is no {path}")
    if unknown := set(options.mode) - set(MODES):
        parser.error(f"unknown mode: {', '.join(sorted(unknown))}")
    options.entries = [each for path in options.paths for each in find_entries(path)]
    if not options.entries:
        parser.error("found no programs")
    return options


def main() -> int:
    options = parse_options()
    targets = [Target(options.sdk, name) for name in options.target]
    results = [
        test_modes(entry, target, options)
        for entry in options.entries
        for target in targets
    ]
    kinds = ["passed", "failed", "skipped"]
    print(", ".join(f"{results.count(kind)} {kind}" for kind in kinds))
    if "failed" in results:
        return 1
    return 0 if "passed" in results else ALL_SKIPPED


if __name__ == "__main__":
    sys.exit(main())
