#!/usr/bin/env python3
"""Runs the generator of the library reference on a made-up library.

generator_test.py SDK
"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

GENERATOR = Path(__file__).resolve().parents[2] / "tools/reference/generate.py"

SHAPES = """\
/// Shapes.
unsafe module

private typelist Number { __builtin_Integer, Float }

/// A box.
public struct Box { public sides: HashMap<Int, Int>, secret: Int }

/// Doubles, or `a | b`.
public inline(always) fn twice<T: Number>(
    value: T,  // A remark.
) -> T {
    let text = "} public fn decoy()"
    return value + value
}
public fn twice(text: String) -> String { return text + text }

impl Box {
    /// The greatest side.
    let MAX: Int = 0xFF

    fn helper(self) {}
}

linux {
    /// Only here.
    public fn native() {}
}
"""

ROWS = [
    "| `struct Box { sides: HashMap<Int, Int> }` | A box. |",
    r"| `fn twice<T: AnyInteger \| Float>(value: T) -> T`"
    r"<br>`fn twice(text: String) -> String` | Doubles, or `a \| b`. |",
    "| `fn native() /* linux */` | Only here. |",
    "| `let MAX: Int = 0xFF` | The greatest side. |",
    "| `fn unit() -> Int` | One. |",
]


class GeneratorTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("shapes", SHAPES)
        self.write("shapes_more", "/// One.\npublic fn unit() -> Int { return 1 }\n")
        self.write("helpers", "internal fn help() {}\n")
        self.generate(status=0)

    def write(self, module, text):
        (self.folder / f"{module}.psm").write_text(text)

    def generate(self, *options, status):
        command = [sys.executable, "-B", GENERATOR, sys.argv[1], *options]
        command += ["--library", self.folder, "--output", self.folder]
        ended = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(ended.returncode, status, ended.stderr)
        return ended.stderr

    def test_shows_what_is_public(self):
        pages = sorted(path.name for path in self.folder.glob("*.md"))
        self.assertEqual(pages, ["README.md", "shapes.md"])
        lines = (self.folder / "shapes.md").read_text().splitlines()
        self.assertEqual([line for line in lines if line.endswith(". |")], ROWS)

    def test_finds_a_stale_page(self):
        self.generate("--check", status=0)
        self.write("shapes", SHAPES.replace("A box.", "A crate."))
        self.assertIn("shapes.md is out of date", self.generate("--check", status=1))

    def test_finds_missing_comments(self):
        self.write("shapes", SHAPES.replace("/// Shapes", "//") + "\nconst BARE = 1\n")
        faults = self.generate(status=1)
        self.assertIn("shapes.psm:1: the module has no `///` comment", faults)
        self.assertIn("shapes.psm:30: `BARE` has no `///` comment", faults)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
