"""Compares number text and searching with Python's. asking.py says how to run it.

answers.psm is built once and asked many questions, so the failures that stop a
program are tested here too: as programs of their own, each would cost a build.
"""

import math
import os
import struct
import subprocess
import sys
import time
from collections.abc import Iterator
from decimal import Decimal, localcontext

from asking import IS_FULL, Case, Comparison, command_of, main
from binary_floats import F32
from float_texts import general_text, shortest_text

SAMPLES = 500_000 if IS_FULL else 10_000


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


class Numbers(Comparison):
    source = "answers.psm"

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
        self.compare((f"single\t{bits_of(x)}", shortest_text(x, F32)) for x in values)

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


class Searching(Comparison):
    source = "answers.psm"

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


def bad_index(index: int, length: int, kind: str = "a Vec") -> str:
    return f"runtime error: index {index} is out of range for {kind} of length {length}"


def bad_range(count: int, offset: int) -> str:
    place = f"{count} byte(s) at offset {offset}"
    return f"runtime error: {place} are out of range for a Buffer of 4"


def negative(what: str, number: int) -> str:
    return f"panic: {what} must not be negative, found {number}"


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
    "Buffer": negative("a Buffer's length", -1),
    "resize": negative("a Buffer's length", -2),
    "withCapacity": negative("a Buffer's capacity", -3),
    "Buffer slice": negative("a slice's count", -4),
    "byte": bad_range(1, 4),
    "wide write": bad_range(4, 1),
    "Buffer fill": bad_range(2**31 - 1, 1),
    "copyFrom": bad_range(2, 3),
    "Arena": negative("a Buffer's length", -5),
    "align": "panic: Arena.alloc: align must be a power of two, found 12",
    "size": negative("Arena.alloc's size", -6),
    "padding": "panic: Arena.alloc: 17 bytes do not fit; 31 of 32 remain",
    "allocOf": negative("allocOf's count", -7),
    "allocZeroedOf": negative("allocZeroedOf's count", -8),
    "reallocOf": negative("reallocOf's count", -9),
}


class Process(Comparison):
    source = "answers.psm"

    def test_failures(self) -> None:
        for name, message in FAILURES.items():
            with self.subTest(name):
                result = self.ask([name])
                self.assertEqual(result.stderr.partition("\n")[0], message)
                self.assertEqual(result.status, 101 if "panic" in message else 1)

    def test_printing_into_a_slow_non_blocking_pipe(self) -> None:
        command = command_of(self.source)
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        with (
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=writer) as child,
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


if __name__ == "__main__":
    sys.exit(main("--overflow-checks"))
