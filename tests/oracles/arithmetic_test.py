"""Compares one target's arithmetic with exact integers and fractions, and its
`std.math` with this machine's C library. asking.py says how to run it.
"""

import ctypes
import itertools
import math
import operator
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from asking import IS_FULL, Case, Comparison, main, options
from binary_floats import BF16, F16, F32, FLOAT, FORMATS, Format, Value
from float_texts import general_text, shortest_text
from sdk import HOST

SAMPLES = 20_000 if IS_FULL else 300


class Width(NamedTuple):
    bits: int
    is_signed: bool

    @property
    def name(self) -> str:
        return f"{'Int' if self.is_signed else 'UInt'}<{self.bits}>"

    @property
    def least(self) -> int:
        return -(self.is_signed << self.bits - 1)

    def wrap(self, number: int) -> int:
        return (number - self.least) % (1 << self.bits) + self.least

    def saturate(self, value: Value) -> int:
        if value != value:
            return 0
        return int(min(max(value, self.least), self.least + (1 << self.bits) - 1))

    def exact(self, value: Value | int) -> int | None:
        return self.saturate(value) if self.saturate(value) == value else None


def widths(*sizes: int) -> list[Width]:
    """A negative size stands for a signed type."""
    return [Width(abs(size), size < 0) for size in sizes]


WIDTHS = widths(1, -7, 24, -33, -64, 64, -65, -128, 128, -200, 521)
CONVERTED = widths(-8, -32, 32, -64, 64, -128, 200)
CONVERTED_EXACTLY = widths(-32, 65)


def line(*results: object) -> str:
    return " ".join(str(each).lower() for each in results)


def hex_of(format: Format, value: Value | int) -> str:
    return "nan" if value != value else f"{format.bits_of(value):x}"


def order(a: Value | int, b: Value | int) -> list[bool]:
    return [a < b, a <= b, a == b, a != b, a >= b, a > b]


def integer_answer(width: Width, a: int, b: int) -> str:
    count, pattern = b % width.bits, a % (1 << width.bits)
    wrapped = [a + b, a - b, a * b, -a, a & b, a | b, a ^ b, a << count, a >> count]
    if b:
        quotient = int(Fraction(a, b))
        wrapped += [quotient, a - quotient * b]
    return line(
        *map(width.wrap, wrapped),
        *([] if b else [None]),
        *order(a, b),
        f"{a:x}",
        pattern.bit_count(),
        width.bits - pattern.bit_length(),
        *(each.wrap(a) for each in CONVERTED),
        *(each.exact(a) for each in CONVERTED_EXACTLY),
        *(hex_of(each, a) for each in FORMATS),
    )


def unit(value: Value) -> float:
    """Stands for a finite number beside a zero, an infinity or NaN."""
    return value if isinstance(value, float) else -1.0 if value < 0 else 1.0


def add(a: Value, b: Value) -> Value:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return a + b
    if (a == 0) != (b == 0):
        return a or b
    return unit(a) + unit(b)


def multiply(a: Value, b: Value) -> Value:
    is_finite = isinstance(a, Fraction) and isinstance(b, Fraction)
    return a * b if is_finite else unit(a) * unit(b)


def divide(a: Value, b: Value) -> Value:
    return multiply(a, math.copysign(math.inf, b) if b == 0 else 1 / b)


def remainder(a: Value, b: Value) -> Value:
    if b == 0 or b != b or abs(a) == math.inf:
        return math.nan
    if isinstance(a, float) or isinstance(b, float):
        return a
    return a - int(a / b) * b or 0.0 * unit(a)


def text_of(format: Format, value: Value) -> str:
    wide = float(FLOAT.nearest(value))
    if format not in (F16, BF16, F32):
        return general_text(wide)
    return shortest_text(wide, format)


def float_answer(format: Format, a: Value, b: Value) -> str:
    results = [add(a, b), add(a, -b), multiply(a, b), divide(a, b), remainder(a, b), -a]
    return line(
        *(hex_of(format, each) for each in results),
        *order(a, b),
        *(each.saturate(a) for each in CONVERTED),
        *(each.exact(a) for each in CONVERTED_EXACTLY),
        *(hex_of(each, a) for each in FORMATS),
        text_of(format, a),
    )


class Arithmetic(Comparison):
    source = "arithmetic.psm"

    def pattern(self, bits: int) -> int:
        """Often with long runs of equal bits, where carries and ties happen."""
        if self.random.random() < 0.4:
            return self.random.getrandbits(self.random.randint(1, bits))
        ends = [self.random.randint(0, bits) for _ in range(self.random.randint(1, 4))]
        return sum(self.random.choice([1, -1]) << end for end in ends) % (1 << bits)

    def test_integers(self) -> None:
        def cases(width: Width) -> Iterator[Case]:
            top = 1 << width.bits - 1
            edges = itertools.product([0, 1, top - 1, top, 2 * top - 1], repeat=2)
            drawn = [[self.pattern(width.bits) for _ in "ab"] for _ in range(SAMPLES)]
            for a, b in [*edges, *drawn]:
                answer = integer_answer(width, width.wrap(a), width.wrap(b))
                yield f"{width.name}\t{a:x}\t{b:x}", answer

        for width in WIDTHS:
            with self.subTest(width.name):
                self.compare(cases(width))

    def float_pair(self, format: Format) -> list[int]:
        """Of like size, and often of one that an integer or another float has."""
        top = (1 << format.exponent_bits) - 1
        spread = self.random.choice([20, 140, top])
        first = top // 2 + self.random.randint(-spread, spread)
        second = first + self.random.randint(-1, 1) * self.random.randrange(spread)
        return [
            self.random.choice([0, format.sign_bit])
            | min(max(exponent, 0), top - 1) << format.fraction_bits
            | self.pattern(format.fraction_bits)
            for exponent in (first, second)
        ]

    def test_floats(self) -> None:
        def cases(format: Format) -> Iterator[Case]:
            edges = [0, 1, 1 << format.fraction_bits, format.bits_of(1)]
            edges += [format.infinity - 1, format.infinity, format.bits_of(math.nan)]
            edges += [each | format.sign_bit for each in edges]
            drawn = [self.float_pair(format) for _ in range(SAMPLES * 3)]
            for a, b in [*itertools.product(edges, repeat=2), *drawn]:
                answer = float_answer(format, format.value_of(a), format.value_of(b))
                yield f"{format.name}\t{a:x}\t{b:x}", answer

        for format in FORMATS:
            with self.subTest(format.name):
                self.compare(cases(format))

    def test_text_of_every_short_float(self) -> None:
        """Other targets take a sample: the code is the same, and has no sign."""
        stride = 1 if IS_FULL or (options.target, options.mode) == (HOST, "O3") else 61
        self.compare(
            (f"{format.name} text\t{bits:x}", text_of(format, format.value_of(bits)))
            for format in (F16, BF16)
            for bits in range(0, format.sign_bit, stride)
        )


# The names are C's. Each is followed by its number of operands.
EXACT = {"ceil": 1, "floor": 1, "trunc": 1, "round": 1, "rint": 1, "sqrt": 1}
EXACT |= {"fabs": 1, "copysign": 2, "fma": 3}
APPROXIMATE = {"atan2": 2, "hypot": 2, "pow": 2} | dict.fromkeys(
    [
        "acos",
        "acosh",
        "asin",
        "asinh",
        "atan",
        "atanh",
        "cbrt",
        "cos",
        "cosh",
        "exp",
        "exp2",
        "expm1",
        "log",
        "log10",
        "log1p",
        "log2",
        "sin",
        "sinh",
        "tan",
        "tanh",
    ],
    1,
)
# In units of the last place, for the errors of two libraries together.
TOLERANCE = 4
MAGNITUDES = [0.0, 5e-324, 1e-20, 0.49999999999999994, 0.5, 1.0, 2.0, 2.5, 3.0, math.pi]
MAGNITUDES += [710.0, 2.0**52 + 1, 1e22, sys.float_info.max, math.inf]
SPECIAL = [*MAGNITUDES, *map(operator.neg, MAGNITUDES), math.nan]


def near(value: float) -> Callable[[str], bool] | str:
    """A zero, an infinity and NaN are special values, which must be exact."""
    if value == 0 or not math.isfinite(value):
        return hex_of(FLOAT, value)
    bits = FLOAT.bits_of(value)
    return lambda answer: answer != "nan" and abs(int(answer, 16) - bits) <= TOLERANCE


class Functions(Comparison):
    source = "arithmetic.psm"

    def cases(self, name: str, arity: int) -> Iterator[Case]:
        function = getattr(ctypes.CDLL("libm.so.6"), name)
        function.argtypes, function.restype = [ctypes.c_double] * arity, ctypes.c_double
        special = SPECIAL if arity < 3 else SPECIAL[::4] + SPECIAL[-2:]
        drawn = [
            [
                self.random.uniform(-1, 1) * 2.0 ** self.random.randint(-spread, spread)
                for _ in range(arity)
            ]
            for spread in self.random.choices([2, 10, 1000], k=SAMPLES // 2)
        ]
        for operands in [*itertools.product(special, repeat=arity), *drawn]:
            question = "\t".join([name, *(f"{FLOAT.bits_of(x):x}" for x in operands)])
            result = function(*operands)
            yield question, hex_of(FLOAT, result) if name in EXACT else near(result)

    def test_functions(self) -> None:
        for name, arity in (EXACT | APPROXIMATE).items():
            with self.subTest(name):
                self.compare(self.cases(name, arity))


if __name__ == "__main__":
    sys.exit(main())
