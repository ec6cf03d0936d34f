#!/usr/bin/env python3
"""Compares the standard library with Python and with Unicode's test files.

Usage: library_test.py SDK [unittest's arguments]

answers.psm is built once and asked many questions, so the failures that stop a
program are tested here too: as programs of their own, each would cost a build.
"""

import bz2
import math
import os
import random
import struct
import subprocess
import sys
import tempfile
import time
import unicodedata
import unittest
from collections.abc import Iterable, Iterator
from decimal import Decimal, localcontext
from pathlib import Path

DATABASE = Path("/usr/share/unicode")
SAMPLES = 500_000 if os.environ.get("REFRACT_FULL_MATRIX", "0") != "0" else 10_000
SKIPPED = 77

# A question, and its right answer.
Case = tuple[str, object]

sdk = Path()
program = Path()


def setUpModule() -> None:  # noqa: N802 - unittest's name
    global program
    folder = unittest.enterModuleContext(tempfile.TemporaryDirectory())
    program = Path(folder) / "answers"
    source = Path(__file__).with_name("answers.psm")
    options = ["--overflow-checks", "-o", str(program)]
    subprocess.run(
        [str(sdk / "bin/refract"), "build", str(source), *options], check=True
    )


def ask(questions: Iterable[str]) -> subprocess.CompletedProcess[str]:
    text = "".join(f"{question}\n" for question in questions)
    return subprocess.run([program], input=text, capture_output=True, text=True)


class Comparison(unittest.TestCase):
    def setUp(self) -> None:
        self.random = random.Random(1)

    def compare(self, cases: Iterable[Case]) -> None:
        questions, expected = zip(*cases, strict=True)
        result = ask(questions)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        rows = zip(questions, expected, result.stdout.splitlines(), strict=True)
        wrong = [row for row in rows if str(row[1]) != row[2]]
        self.assertFalse(wrong[:5], f"{len(wrong)} of (question, expected, answer)")


def bits_of(value: float) -> int:
    return int.from_bytes(struct.pack(">d", value))


def float_of(bits: int) -> float:
    return float(struct.unpack(">d", bits.to_bytes(8))[0])


def narrowed(value: float) -> float:
    """The nearest F32."""
    try:
        return float(struct.unpack("f", struct.pack("f", value))[0])
    except OverflowError:
        return math.inf


def general_text(value: float) -> str:
    """`%.15g`, or for a subnormal the fewest digits that read back."""
    texts = [f"{value:.{digits}g}" for digits in range(1, 16)]
    if abs(value) >= sys.float_info.min:
        return texts[-1]
    return next((text for text in texts if float(text) == value), texts[-1])


def single_text(value: float) -> str:
    """The fewest digits that read back, or more if that avoids an exponent."""
    texts = [f"{value:.{digits}g}" for digits in range(1, 16)]
    first = next(at for at, text in enumerate(texts) if narrowed(float(text)) == value)
    return next((text for text in texts[first:] if "e" not in text), texts[first])


class Numbers(Comparison):
    def floats(self) -> Iterator[float]:
        """Each power of two or ten with its neighbours, and then random values."""
        powers = [2.0**n for n in range(-1074, 1024)]
        powers += [float(f"1e{n}") for n in range(-323, 309)]
        for power in powers:
            yield from (float_of(bits_of(power) + step) for step in (-1, 0, 1))
        for _ in range(SAMPLES):
            yield float_of(self.random.randrange(bits_of(math.inf)))
            yield float_of(self.random.getrandbits(self.random.randint(1, 52)))
            yield self.random.uniform(-1, 1) * 10 ** self.random.randint(-15, 22)
            yield self.random.randrange(10**6) / self.random.choice([8, 1000, 1024])

    def test_general_form(self) -> None:
        self.compare((f"general\t{bits_of(x)}", general_text(x)) for x in self.floats())

    def test_fixed_form(self) -> None:
        pairs = ((x, self.random.randint(0, 30)) for x in self.floats())
        self.compare((f"fixed\t{bits_of(x)}\t{n}", f"{x:.{n}f}") for x, n in pairs)

    def test_single_precision(self) -> None:
        values = filter(math.isfinite, map(narrowed, self.floats()))
        self.compare((f"single\t{bits_of(x)}", single_text(x)) for x in values)

    def numerals(self) -> Iterator[tuple[str, float]]:
        for value in self.floats():
            yield value.hex(), value
            with localcontext(prec=1200):
                tie = (Decimal(value) + Decimal(math.nextafter(value, math.inf))) / 2
                near = [tie, tie.next_plus(), tie.next_minus(), f"{tie:.24e}"]
            short = f"{value:.{self.random.randint(0, 18)}e}"
            for text in (repr(value), short, str(self.random.choice(near))):
                yield text, float(text)

    def test_parsing(self) -> None:
        self.compare((f"parse\t{t}\t{bits_of(x)}", "true") for t, x in self.numerals())

    def test_wide_integers(self) -> None:
        def case() -> Case:
            a = self.random.getrandbits(self.random.randint(1, 63))
            a *= self.random.choice([-1, 1])
            b = self.random.getrandbits(self.random.randint(1, 64))
            return f"product\t{a}\t{b}", f"{a * b << 70} {a * b:x}"

        self.compare(case() for _ in range(SAMPLES))


class Searching(Comparison):
    def test_repetitive_text(self) -> None:
        """Near matches everywhere, which drive a search to its linear method."""

        def case() -> Case:
            weights = [self.random.choice([1, 10, 100]), 1]
            text, needle = (
                "".join(self.random.choices("ab", weights, k=self.random.randint(1, n)))
                for n in (400, self.random.choice([4, 80]))
            )
            found = f"{text.find(needle)} {text.rfind(needle)} {text.count(needle)}"
            return f"search\t{text}\t{needle}", f"{found} {text.replace(needle, '-')}"

        self.compare(case() for _ in range(SAMPLES))


def encoded(*texts: str) -> str:
    return ";".join(" ".join(f"{ord(c):x}" for c in text) for text in texts)


def decoded(codes: str) -> str:
    return "".join(chr(int(code, 16)) for code in codes.split())


def data_lines(text: str) -> list[str]:
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    return [line for line in lines if line and not line.startswith("@")]


def width_of(character: str) -> int:
    is_jamo = unicodedata.name(character, "").startswith(
        ("HANGUL JUNGSEONG", "HANGUL JONGSEONG")
    )
    is_mark = unicodedata.category(character) in ("Mn", "Me", "Cc", "Zl", "Zp", "Cf")
    if is_jamo or (is_mark and character != "\xad"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


@unittest.skipUnless(DATABASE.exists(), "the package unicode-data is not installed")
class Unicode(Comparison):
    def characters(self) -> list[str]:
        """Those that Python's version of Unicode and the library's both have."""
        lines = data_lines((DATABASE / "UnicodeData.txt").read_text("utf-8"))
        listed = (decoded(line.partition(";")[0]) for line in lines[1:])
        return [c for c in listed if unicodedata.category(c) not in ("Cn", "Cs")]

    def test_case_mapping(self) -> None:
        texts = self.characters()
        for _ in range(SAMPLES):
            texts.append("".join(self.random.choices("ΣΣa.' \u0345\u02b0", k=5)))
        self.compare(
            (
                f"cases\t{encoded(t)}",
                encoded(t.upper(), t.lower(), t[0].title() + t[1:]),
            )
            for t in texts
        )

    def test_case_folding(self) -> None:
        self.compare(
            (
                f"fold\t{encoded(c)}\t{encoded(d)}",
                str(c.casefold() == d.casefold()).lower(),
            )
            for c in self.characters()
            for d in sorted({c.casefold(), c.upper(), "i"})
        )

    def test_widths(self) -> None:
        self.compare((f"width\t{encoded(c)}", width_of(c)) for c in self.characters())

    def test_clusters(self) -> None:
        text = (DATABASE / "auxiliary/GraphemeBreakTest.txt").read_text("utf-8")
        rows = (
            [decoded(cluster) for cluster in line.replace("×", "").split("÷")[1:-1]]
            for line in data_lines(text)
        )
        self.compare((f"clusters\t{encoded(''.join(r))}", encoded(*r)) for r in rows)

    def test_normalization(self) -> None:
        text = bz2.decompress((DATABASE / "NormalizationTest.txt.bz2").read_bytes())
        cases = []
        for line in data_lines(text.decode()):
            # The source, its NFC and NFD, and its NFKC and NFKD.
            forms = [decoded(field) for field in line.split(";")[:5]]
            for at, form in enumerate(forms):
                expected = forms[1:3] if at < 3 else forms[3:5]
                cases.append((f"normal\t{encoded(form)}", encoded(*expected)))
        self.compare(cases)


def bad_index(index: int, length: int, kind: str = "a Vec") -> str:
    return f"runtime error: index {index} is out of range for {kind} of length {length}"


FAILURES = {
    "first": bad_index(0, 0),
    "last": bad_index(-1, 0),
    "insert": bad_index(3, 2),
    "set": bad_index(-1, 2),
    "swap": bad_index(2, 2),
    "removeAt": bad_index(2, 2),
    "swapRemove": bad_index(-1, 2),
    "filled scalars": "runtime error: Vec.filled count must not be negative, found -3",
    "filled strings": "panic: Vec.filled count must not be negative",
    "slice swap": "panic: slice swap index out of range",
    "array swap": "panic: array swap index out of range",
    "array count": bad_index(2, 2, "an array"),
    "shrink in sort": bad_index(0, 0),
    "at": "panic: key not in map",
    "keyAt": bad_index(0, 0),
    "huge map": "runtime error: a hash table cannot hold more than 536870912 entries",
    "huge string": "runtime error: a String cannot hold more than 2147483647 bytes",
    "optional": "panic: no entry",
    "result": "panic: no entry",
    "floorDiv": "runtime error: division by zero",
    "floorMod": "runtime error: division by zero",
}


class Process(unittest.TestCase):
    def test_failures(self) -> None:
        for name, message in FAILURES.items():
            with self.subTest(name):
                result = ask([name])
                self.assertEqual(result.stderr.partition("\n")[0], message)
                self.assertEqual(result.returncode, 101 if "panic" in message else 1)

    def test_printing_into_a_slow_non_blocking_pipe(self) -> None:
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        with (
            subprocess.Popen([program], stdin=subprocess.PIPE, stdout=writer) as child,
            os.fdopen(reader, "rb") as output,
        ):
            os.close(writer)
            assert child.stdin
            child.stdin.write(b"repeat\t0123456\t600000\n")
            child.stdin.close()
            received = b""
            while piece := output.read(1 << 18):
                received += piece
                time.sleep(0.01)
        self.assertTrue(received == b"0123456" * 600_000 + b"\n", len(received))


def main() -> int:
    global sdk
    sdk = Path(sys.argv.pop(1))
    result = unittest.main(exit=False).result
    if not result.wasSuccessful():
        return 1
    return SKIPPED if result.skipped else 0


if __name__ == "__main__":
    sys.exit(main())
