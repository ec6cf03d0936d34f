"""Programs that were written for an operating system print the same without one.

Each takes one machine, or every one with REFRACT_FULL_MATRIX=1.
"""

import os
import re
import unittest
import zlib

import bare

IS_FULL = os.environ.get("REFRACT_FULL_MATRIX", "0") not in ("", "0")
FOLDERS = ["conformance/std_values"]
if IS_FULL:
    FOLDERS += [f"conformance/{area}" for area in ["core", "data", "abstraction"]]
    FOLDERS += ["language", "memory"]
# What the stand-in for `std.io` does not cover.
HOSTED = re.compile(
    r"^// (exit|stderr|flags|needs):|\beprint|\bextern |std\.io\b.|\bio,|separator\(",
    re.MULTILINE,
)
# These print floats that the x87's extra precision changes.
X87 = bare.Machine("i686", "qemu-i386", "-O0")
NOT_FOR_X87 = ["integer_widths", "values"]


def programs():
    for folder in FOLDERS:
        for output in sorted((bare.HERE.parent / folder).glob("*.out")):
            source = output.with_suffix(".psm").read_text()
            if not HOSTED.search(source):
                yield output, source.replace("import std.io", "import console")


class Programs(unittest.TestCase):
    def test_output_is_the_same(self):
        cases = list(programs())
        self.assertGreater(len(cases), 10)
        for output, source in cases:
            chosen = zlib.crc32(output.stem.encode()) % len(bare.MACHINES)
            for machine in bare.MACHINES if IS_FULL else [bare.MACHINES[chosen]]:
                if machine == X87 and output.stem in NOT_FOR_X87:
                    continue
                with self.subTest(program=output.stem, machine=machine):
                    self.assertEqual(bare.run(machine, source), (0, output.read_text()))


if __name__ == "__main__":
    bare.main()
