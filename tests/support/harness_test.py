"""Shows that the harness fails each kind of wrong result."""

import json
import tempfile
import unittest
from pathlib import Path

from program import Program, TestError, find_entries
from sdk import Skipped, Target
from verdict import Outcome, judge_build, judge_run

LEDGER = "aif-verify: 2 allocated, 2 released, {} leaked, {} violation(s)\n"


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path


class BuildTest(Case):
    def judge(self, source: str, *found: tuple[str, int, str]) -> None:
        entry = self.write("a.psm", source)
        common = {"kind": "diagnostic", "code": "P4001", "file": str(entry)}
        records = [
            json.dumps(common | {"severity": severity, "line": line, "message": text})
            for severity, line, text in found
        ]
        status = int(any(severity == "error" for severity, _, _ in found))
        report = "\n".join([*records, '{"kind": "summary"}'])
        judge_build(Program(entry), Outcome(status, b"", report))

    def test_a_marker_needs_its_line_text_and_severity(self) -> None:
        source = "a\nb // error: unknown\n"
        self.judge(source, ("error", 2, "an unknown name"))
        self.judge(source, ("error", 2, "no"), ("note", 0, "it is unknown"))
        for wrong in ("error", 1, "unknown"), ("error", 2, "x"), ("warning", 2, "x"):
            with self.subTest(wrong), self.assertRaises(TestError):
                self.judge(source, wrong)

    def test_each_marker_of_a_line_counts(self) -> None:
        with self.assertRaisesRegex(TestError, "no error `two`"):
            self.judge("a // error: one // error: two\n", ("error", 1, "one"))

    def test_a_diagnostic_needs_a_marker(self) -> None:
        with self.assertRaisesRegex(TestError, "unexpected warning"):
            self.judge("a\n", ("warning", 1, "odd"))
        with self.assertRaisesRegex(TestError, "unexpected error a.psm:2"):
            self.judge("a // error: x\nb\n", ("error", 1, "x"), ("error", 2, "x"))

    def test_a_bare_marker_is_for_the_first_error(self) -> None:
        errors = ("error", 1, "x"), ("error", 2, "y")
        self.judge("a // error\nb\n", *errors)
        with self.assertRaises(TestError):
            self.judge("a\nb // error\n", *errors)

    def test_a_crash_is_not_a_refusal(self) -> None:
        program = Program(self.write("a.psm", "a // error\n"))
        for crash in Outcome(-11, b"", ""), Outcome(1, b"", "error: internal error"):
            with self.subTest(crash), self.assertRaisesRegex(TestError, "the compiler"):
                judge_build(program, crash)


class RunTest(Case):
    def judge(self, source: str, run: Outcome, check_ledger: bool = False) -> None:
        self.write("a.out", "one\n")
        judge_run(Program(self.write("a.psm", source)), run, check_ledger)

    def test_output_is_exact(self) -> None:
        self.judge("", Outcome(0, b"one\n", ""))
        for wrong in b"", b"one", b"one\r\n", b"one\n\n":
            with self.subTest(wrong), self.assertRaisesRegex(TestError, "output line"):
                self.judge("", Outcome(0, wrong, ""))

    def test_status(self) -> None:
        self.judge("// exit: nonzero", Outcome(3, b"one\n", ""))
        for source, status in ("", 1), ("// exit: 7", 8), ("// exit: nonzero", 0):
            with self.subTest(source), self.assertRaisesRegex(TestError, "should exit"):
                self.judge(source, Outcome(status, b"one\n", ""))

    def test_standard_error(self) -> None:
        self.judge("// stderr: by zero", Outcome(0, b"one\n", "division by zero"))
        with self.assertRaisesRegex(TestError, "lacks `by zero`"):
            self.judge("// stderr: by zero", Outcome(0, b"one\n", "overflow"))

    def test_the_ledger_is_there_and_clean(self) -> None:
        self.judge("", Outcome(0, b"one\n", LEDGER.format(0, 0)), check_ledger=True)
        for wrong in "", LEDGER.format(10, 0), LEDGER.format(0, 1):
            with self.subTest(wrong), self.assertRaises(TestError):
                self.judge("", Outcome(0, b"one\n", wrong), check_ledger=True)

    def test_only_a_clean_ledger_of_a_child_is_passed_over(self) -> None:
        source = "// needs: processes\nexecutablePath()"
        clean, leaky = LEDGER.format(0, 0), LEDGER.format(10, 0)
        self.judge(source, Outcome(0, f"one{clean}\n".encode(), clean), True)
        for text, child in (source, leaky), ("", clean):
            with self.subTest(child), self.assertRaises(TestError):
                self.judge(text, Outcome(0, f"one{child}\n".encode(), clean), True)

    def test_a_program_must_expect_something(self) -> None:
        with self.assertRaisesRegex(TestError, "nothing is expected"):
            judge_run(Program(self.write("b.psm", "")), Outcome(0, b"", ""), False)


class DiscoveryTest(Case):
    def test_the_modules_of_a_program_are_not_programs(self) -> None:
        entries = [self.write("a/b.psm", ""), self.write("c/main.psm", "")]
        self.write("c/parts/module.psm", "x // error\n")
        self.assertEqual(list(find_entries(self.folder)), entries)
        self.assertTrue(Program(entries[1]).is_refused)

    def test_a_missing_runner_is_a_skip(self) -> None:
        runner = '[runner]\ncommand = ["refract-absent-runner"]\npackage = "p"'
        self.write("targets/base/b.toml", runner)
        self.write("targets/t.toml", 'inherits = ["base/b"]\ntriple = "z80-none"')
        with self.assertRaisesRegex(Skipped, "refract-absent-runner"):
            Target(self.folder, "t").launcher()


if __name__ == "__main__":
    unittest.main()
