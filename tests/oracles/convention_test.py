#!/usr/bin/env python3
"""Compares Refract's C convention with Clang's, on every target.

Usage: convention_test.py SDK

Both compile the same prototypes to LLVM IR, from which one back end makes the
machine code. So the two agree if the types are equal, Refract extends whatever
Clang's side may rely on, and Refract relies on no more than Clang's side extends.
"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SDK = Path(sys.argv.pop()).resolve()
REFRACT = SDK / "bin/refract"

TYPES = {
    "Bool": "_Bool",
    "Char": "unsigned char",
    "I8": "signed char",
    "U8": "unsigned char",
    "I16": "short",
    "U16": "unsigned short",
    "Int": "int",
    "U32": "unsigned",
    "I64": "long long",
    "U64": "unsigned long long",
    "Isize": "__PTRDIFF_TYPE__",
    "Usize": "__SIZE_TYPE__",
    "F32": "float",
    "Float": "double",
    "Ptr": "void *",
    "Ptr?": "void *",
    "Ptr<mut U8>": "unsigned char *",
    "Mode": "short",
    "Pair": "struct Pair *",
    "Pair?": "struct Pair *",
}
NOT_VARIADIC = ["Mode", "Pair", "Pair?"]
EXTENSIONS = {"signext", "zeroext"}


def sources():
    """For each type, a call out, a variadic call out and a function for C to call."""
    prismio = [
        "enum Mode: I16 { Off, On }",
        "repr(C) struct Pair { a: Int, b: Int }",
        "extern fn variadic(count: Int, ...)",
    ]
    c = ["struct Pair;", "void variadic(int, ...);"]
    for n, (ours, theirs) in enumerate(TYPES.items()):
        extra = "" if ours in NOT_VARIADIC else "variadic(1, x)"
        prismio += [
            f"extern fn out{n}(x: {ours}) -> {ours}",
            f"export fn in{n}(x: {ours}) -> {ours} {{\n{extra}\nreturn out{n}(x) }}",
        ]
        c += [
            f"{theirs} out{n}({theirs});",
            f"{theirs} in{n}({theirs} x) {{ {extra}; return out{n}(x); }}",
        ]
    return "\n".join(prismio), "\n".join(c)


def describe(text):
    """The type of a parameter or a result, and its extension if it has one."""
    words = text.split()
    kind = next(w for w in words if re.fullmatch(r"i\d+|ptr|float|double|void", w))
    return kind, EXTENSIONS.intersection(words)


def signatures(ir, keyword, name):
    """The result and the parameters at each `define` or `call` of the names."""
    pattern = rf"\b{keyword} ([^@\n]*)@({name})\(([^)]*)\)"
    return [
        (found, describe(result), [describe(each) for each in params.split(",")])
        for result, found, params in re.findall(pattern, ir)
    ]


def output(*command, **options):
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


class ConventionTest(unittest.TestCase):
    def compare(self, ours, theirs, *, we_give):
        self.assertEqual(ours[0], theirs[0])
        giver, taker = (ours, theirs) if we_give else (theirs, ours)
        self.assertLessEqual(taker[1], giver[1], "an extension is relied on")

    def compare_all(self, our_ir, their_ir, keyword, name, count):
        ours = sorted(signatures(our_ir, keyword, name), key=lambda each: each[0])
        theirs = sorted(signatures(their_ir, keyword, name), key=lambda each: each[0])
        self.assertEqual((len(ours), len(theirs)), (count, count))
        is_call = keyword == "call"
        for mine, other in zip(ours, theirs, strict=True):
            with self.subTest(function=mine[0]):
                self.compare(mine[1], other[1], we_give=not is_call)
                for pair in zip(mine[2], other[2], strict=True):
                    self.compare(*pair, we_give=is_call)

    def test_every_target(self):
        prismio, c = sources()
        targets = json.loads(output(REFRACT, "targets", "--json"))
        self.assertGreaterEqual(len(targets), 9)
        for target in targets:
            with self.subTest(target["name"]), tempfile.TemporaryDirectory() as folder:
                source = Path(folder, "both.psm")
                source.write_text(prismio)
                options = ["-O0", "--dump=llvm", "--target", target["name"]]
                ours = output(REFRACT, "build", source, *options)
                clang = ["clang-22", f"--target={target['triple']}", "-S", "-emit-llvm"]
                theirs = output(*clang, "-xc", "-", "-o-", input=c)

                self.compare_all(ours, theirs, "call", r"out\d+", len(TYPES))
                self.compare_all(ours, theirs, "define", r"in\d+", len(TYPES))
                count = len(TYPES) - len(NOT_VARIADIC)
                self.compare_all(ours, theirs, "call", "variadic", count)
                # The back end places extras by this type, on Apple's stack too.
                self.assertEqual(ours.count("call void (i32, ...) @variadic"), count)


if __name__ == "__main__":
    unittest.main()
