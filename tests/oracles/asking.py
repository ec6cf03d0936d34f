"""Builds a program once, asks it many questions, and compares its answers.

A question is a line of standard input, with tabs between its parts, and so is its
answer. A test that uses this is run as:

    NAME_test.py SDK [--target NAME] [--mode MODE] [unittest's arguments]
"""

import argparse
import functools
import os
import random
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable, Iterable
from pathlib import Path

from run import ALL_SKIPPED, MODES, execute
from sdk import HOST, Skipped, Target
from verdict import Outcome

IS_FULL = os.environ.get("REFRACT_FULL_MATRIX", "0") not in ("", "0")
TIMEOUT = 1200

# A question, and its right answer or a test that any right one passes.
Case = tuple[str, object | Callable[[str], bool]]

options = argparse.Namespace()


@functools.cache
def command_of(source: str) -> list[str]:
    """Builds a program of this folder, and gives the words that run it."""
    target = Target(options.sdk, options.target)
    try:
        launcher = target.launcher()
    except Skipped as reason:
        raise unittest.SkipTest(str(reason)) from None
    output = options.scratch / f"{Path(source).stem}{target.suffix}"
    build = [options.sdk / "bin/refract", "build", Path(__file__).with_name(source)]
    build += [*MODES[options.mode], "--target", target.name, "-o", output]
    subprocess.run([*build, "--allow-unsafe-modules", *options.flags], check=True)
    return [*launcher, str(output)]


def is_right(expected: object, answer: str) -> bool:
    return expected(answer) if callable(expected) else str(expected) == answer


class Comparison(unittest.TestCase):
    source: str

    def setUp(self) -> None:
        self.random = random.Random(1)

    def ask(self, questions: Iterable[str]) -> Outcome:
        text = "".join(f"{question}\n" for question in questions)
        return execute(command_of(self.source), options.scratch, TIMEOUT, text.encode())

    def compare(self, cases: Iterable[Case]) -> None:
        questions, expected = zip(*cases, strict=True)
        result = self.ask(questions)
        self.assertEqual((result.status, result.stderr), (0, ""))
        answers = result.stdout.decode().removesuffix("\n").split("\n")
        rows = zip(questions, expected, answers, strict=True)
        wrong = [row for row in rows if not is_right(*row[1:])]
        self.assertFalse(wrong[:5], f"{len(wrong)} of (question, expected, answer)")


def main(*flags: str) -> int:
    """`flags` are more options for the build."""
    parser = argparse.ArgumentParser()
    parser.add_argument("sdk", type=lambda path: Path(path).resolve())
    parser.add_argument("--target", default=HOST)
    parser.add_argument("--mode", default="O3", choices=["O0", "O3", "Os"])
    _, rest = parser.parse_known_args(namespace=options)
    with tempfile.TemporaryDirectory(prefix="refract-oracle-") as scratch:
        options.scratch, options.flags = Path(scratch), flags
        result = unittest.main(argv=[sys.argv[0], *rest], exit=False).result
    if not result.wasSuccessful():
        return 1
    return ALL_SKIPPED if result.skipped else 0
