"""Each rule of the boundary check must report a fault that is planted in a copy.

Usage: planted_test.py SDK
"""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
SDK = Path(sys.argv.pop(1)).resolve()


class Planted(unittest.TestCase):
    def setUp(self):
        self.copy = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.sdk = SDK
        for folder in ("docs", "std", "targets", "toolchain"):
            shutil.copytree(CHECKOUT / folder, self.copy / folder)

    def add(self, path, text):
        with (self.copy / path).open("a") as file:
            file.write(f"{text}\n")

    def replace(self, path, old, new):
        file = self.copy / path
        file.write_text(file.read_text().replace(old, new))

    def assert_finds(self, rule, *faults):
        check = [sys.executable, "-B", CHECKOUT / "tools/boundary/check.py", self.sdk]
        check += ["--checkout", self.copy, "--rule", rule]
        result = subprocess.run(check, capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (1, ""))
        for fault in faults:
            self.assertIn(fault, result.stdout)

    def test_table_and_document_differ(self):
        self.replace("toolchain/check/builtins.def", "fence()", "fence(order: Int)")
        self.add("toolchain/check/calls/queries.def", 'REFRACT_QUERY("std.a", "b", B)')
        self.assert_finds(
            "documented",
            "`fence(order: Int)` is in the compiler",
            "`fence()` is in docs/builtins.md",
            "`std.a.b` is in the compiler",
        )

    def test_late_phase_compares_a_name(self):
        self.add("toolchain/lower/calls.cpp", 'bool a = name == "__builtin_fence";')
        self.add("toolchain/mir/build.cpp", 'bool b = name == "sizeOf";')
        self.assert_finds("unnamed", "calls.cpp has the name", "build.cpp has the name")

    def test_builtin_without_the_marker(self):
        self.add("std/queue.psm", "fn planted() { __builtin_fence() }")
        self.assert_finds("marked", "queue.psm uses a builtin")

    def test_compiler_that_trusts_every_file(self):
        self.sdk = self.copy / "sdk"
        (self.sdk / "bin").mkdir(parents=True)
        self.add(
            "sdk/bin/refract",
            f'#!/bin/sh\nexec "{SDK}/bin/refract" "$@" --allow-unsafe-modules',
        )
        (self.sdk / "bin/refract").chmod(0o755)
        self.assert_finds("refused", "a copy of vec.psm is not refused")

    def test_pointer_without_a_contract(self):
        self.add(
            "std/fs.psm",
            "extern fn planted(path: String, facts: RawMetadata) -> String",
        )
        self.assert_finds(
            "contracts",
            "`path: String` of",
            "`facts: RawMetadata` of",
            "`result: String` of",
        )

    def test_prelude_differs(self):
        self.replace("toolchain/check/library_names.cpp", '"std.tuple"', '"std.triple"')
        self.assert_finds(
            "prelude",
            "`std.triple` is in kPrelude, and is no file",
            "`std.tuple` is in docs",
        )

    def test_target_by_name(self):
        self.add("toolchain/link/link.cpp", 'bool a = target.name == "wasm32-wasi";')
        self.assert_finds("targets", "link.cpp names the target `wasm32-wasi`")

    def test_extern_that_nothing_defines(self):
        self.add("std/fs.psm", "extern fn refract_planted()")
        self.assert_finds("resolved", "refract_planted")

    def test_symbol_that_nothing_calls(self):
        self.replace(
            "std/time_text.psm", "Duration.fromNanos(refract_uptime())", "default"
        )
        self.assert_finds("alive", "nothing uses `refract_uptime`")


if __name__ == "__main__":
    unittest.main()
