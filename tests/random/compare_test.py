"""Shows that the comparison fails for a faulty compiler, and that failures shrink.

Usage: compare_test.py SDK
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from generate import generate
from shrink import shrink
from twins import text_of

SDK = Path(sys.argv.pop()).resolve()

# Stands in for `refract`, and changes the program in the builds with some option.
FAULTY_COMPILER = """#!/bin/sh
for word; do
  case $word in *.psm) entry=$word ;; {option}) is_faulty=1 ;; esac
done
[ -z "$is_faulty" ] || sed -i '{change}' "$entry"
exec '{sdk}/bin/refract' "$@"
"""
WRONG_TEXT = "s/println(text(value))/println(text(value), 0)/"
LEAK = "s/^import std.io/&\\nimport std.mem/; s/^fn main() {/& alloc(8)/"


class Faults(unittest.TestCase):
    def report(self, option: str, change: str, *builds: str) -> str:
        with tempfile.TemporaryDirectory() as name:
            sdk = Path(name)
            (sdk / "targets").symlink_to(SDK / "targets")
            compiler = sdk / "bin/refract"
            compiler.parent.mkdir()
            script = FAULTY_COMPILER.format(option=option, change=change, sdk=SDK)
            compiler.write_text(script)
            compiler.chmod(0o755)
            command = [Path(__file__).with_name("run"), "--sdk", sdk, "--count=1"]
            result = subprocess.run([*command, *builds], capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (1, ""))
        return result.stdout

    def test_wrong_output_when_optimised(self) -> None:
        self.assertRegex(
            self.report("-O3", WRONG_TEXT), r"FAIL .*:O3\]: output line 1 "
        )

    def test_a_leak(self) -> None:
        self.assertRegex(self.report("--verify", LEAK), r"FAIL .*:verify\].* 1 leaked")


class Shrinking(unittest.TestCase):
    def test_only_what_the_failure_needs_is_left(self) -> None:
        program = generate(1)
        deepest = max(
            re.findall(r"^ +show.*", text_of(program, "prismio"), re.MULTILINE),
            key=lambda line: line.index("show"),
        )
        shrink(program, lambda: deepest in text_of(program, "prismio").splitlines())
        left = text_of(program, "prismio").splitlines()
        self.assertEqual(len(program), 1)
        self.assertEqual([line for line in left if "show(" in line], [deepest])


if __name__ == "__main__":
    unittest.main()
