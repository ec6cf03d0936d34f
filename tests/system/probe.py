"""Builds the program beside a test, whose first argument says what it is to do.

Usage: NAME_test.py SDK TARGET [unittest's arguments]
"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from run import ALL_SKIPPED
from sdk import Skipped, Target

SDK = Path(sys.argv.pop(1)).resolve()
TARGET = Target(SDK, sys.argv.pop(1))
SYSTEM = TARGET.name.split("-")[1]
SECONDS = 120  # Only so that a hang ends.


def only_on(*systems):
    """Elsewhere the test does not exist, which is not the same as being skipped."""
    return lambda test: test if SYSTEM in systems else None


def in_namespace(*kinds):
    """The words that run a command with its own mounts or process ids."""
    words = ["unshare", "--map-root-user", *kinds]
    if subprocess.run([*words, "true"], capture_output=True).returncode != 0:
        raise unittest.SkipTest("this machine allows no private namespaces")
    return words


class ProbeTest(unittest.TestCase):
    """Each test has an empty folder."""

    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.program = folder / f"probe{TARGET.suffix}"
        source = sys.argv[0].replace("_test.py", ".psm")
        options = ["--target", TARGET.name, "-o", cls.program]
        subprocess.run([SDK / "bin/refract", "build", source, *options], check=True)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *arguments, before=(), **options):
        command = [*before, *TARGET.launcher(), self.program, *arguments]
        child = self.enterContext(subprocess.Popen(command, cwd=self.folder, **options))
        self.addCleanup(child.kill)
        return child

    def call(self, *arguments, status=0, errors="", input=None, **options):
        """Returns what it prints. Its standard error must match `errors`."""
        # Files, since Wine's services inherit a pipe and would keep it open.
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            streams = {"stdin": subprocess.PIPE, "stdout": stdout, "stderr": stderr}
            child = self.start(*arguments, **streams | options)
            child.communicate(input, SECONDS)
            stdout.seek(0)
            stderr.seek(0)
            complaint = stderr.read().decode(errors="replace")
            self.assertEqual(child.returncode, status, complaint)
            self.assertRegex(complaint, errors or r"\A\Z")
            return stdout.read().decode(errors="surrogateescape")


def main():
    try:
        TARGET.launcher()
    except Skipped as reason:
        print(reason)
        sys.exit(ALL_SKIPPED)
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else ALL_SKIPPED if result.skipped else 0)
