"""Checks that random programs print what their Python twins do, however built."""

import argparse
import itertools
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from expected import write_test
from generate import generate
from program import Program, TestError
from run import ALL_SKIPPED, CHECKOUT, test
from sdk import HOST, Skipped, Target
from shrink import shrink
from twins import Block

BUILDS = [f"{HOST}:O0", f"{HOST}:O3", f"{HOST}:verify", "wasm32-wasi:O3"]


class Failure(NamedTuple):
    build: str
    message: str

    def kind(self) -> str:
        """What stays the same while the program shrinks."""
        return re.sub(r"output line.*|'.*|\d+|/\S+", "", self.message.splitlines()[0])


def find_failure(
    entry: Path, builds: list[str], options: argparse.Namespace
) -> Failure | None:
    for build in builds:
        target, mode = build.split(":")
        try:
            test(Program(entry), Target(options.sdk, target), mode, options)
        except TestError as error:
            return Failure(build, str(error))
    return None


def shrink_failure(
    program: Block, entry: Path, failure: Failure, options: argparse.Namespace
) -> None:
    def still_fails() -> bool:
        try:
            if not write_test(program, entry):
                return False
        except (NameError, AttributeError, TypeError):  # It needs what was taken out.
            return False
        again = find_failure(entry, [failure.build], options)
        return again is not None and again.kind() == failure.kind()

    shrink(program, still_fails)
    write_test(program, entry)


def count_failures(folder: Path, options: argparse.Namespace) -> int:
    """A seed whose program would run for too long does not count."""
    seeds = itertools.count(options.seed)
    tried = failed = 0
    while tried < options.count:
        seed = next(seeds)
        program, entry = generate(seed), folder / f"random_{seed}.psm"
        if not write_test(program, entry):
            continue
        tried += 1
        if failure := find_failure(entry, options.build, options):
            failed += 1
            print(f"FAIL seed {seed} [{failure.build}]: {failure.message}", flush=True)
            if options.shrink:
                shrink_failure(program, entry, failure, options)
    return failed


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/random/run", description=__doc__)
    add = parser.add_argument
    add("--sdk", type=Path, default=CHECKOUT / "build/dev/sdk", metavar="DIR")
    add("--seed", type=int, default=0, help="the first seed")
    add("--count", type=int, default=10, help="programs to run")
    add("--build", nargs="+", default=BUILDS, metavar="TARGET:MODE")
    add("--keep", type=Path, metavar="DIR", help="write the programs here")
    add("--shrink", action="store_true", help="and shrink those that fail")
    add("--timeout", type=float, default=120, metavar="SECONDS", help="for each step")
    parser.set_defaults(link_only=False)
    options = parser.parse_args()
    if options.shrink and not options.keep:
        parser.error("--shrink needs --keep")
    options.sdk = options.sdk.resolve()
    return options


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="refract-random-") as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            failed = count_failures(folder, options)
        except Skipped as reason:
            print(f"SKIP: {reason}")
            return ALL_SKIPPED
    print(f"{options.count - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
