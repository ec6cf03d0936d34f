"""Compares each operation of `std.simd` with a model, bit for bit.

asking.py says how to run it.
"""

import math
import operator
import struct
import sys

from asking import IS_FULL, Comparison, main

SAMPLES = 1000 if IS_FULL else 60
ALL_BITS = 2**128 - 1
COMPARISONS = {
    f"lanes{name.title()}": getattr(operator, name)
    for name in ("eq", "ne", "lt", "le", "gt", "ge")
}
ARITHMETIC = {"plus": operator.add, "minus": operator.sub, "times": operator.mul}


class Vector:
    """A vector is one number, and a lane is given by its bits or by its value."""

    def __init__(self, letter, width):
        self.letter, self.width, self.count = letter, width, 128 // width
        self.name = f"{letter}{width}x{self.count}"
        self.mask, self.top = 2**width - 1, 2 ** (width - 1)

    def bits(self, vector):
        return [vector >> (self.width * at) & self.mask for at in range(self.count)]

    def values(self, vector):
        return list(map(self.value, self.bits(vector)))

    def from_bits(self, lanes):
        return sum(
            (lane & self.mask) << (self.width * at) for at, lane in enumerate(lanes)
        )

    def from_values(self, values):
        return self.from_bits(map(self.encode, values))

    def map(self, function, *vectors):
        return self.from_values(map(function, *map(self.values, vectors)))

    def results(self, a, b, c, n):
        """By the name of each operation. `n` is a lane's number."""
        first, second = self.bits(a), self.bits(b)
        pairs = list(zip(self.values(a), self.values(b), strict=True))
        return {
            **{name: self.map(f, a, b) for name, f in ARITHMETIC.items()},
            **{
                name: self.from_bits(-f(x, y) for x, y in pairs)
                for name, f in COMPARISONS.items()
            },
            "bitAnd": a & b,
            "bitOr": a | b,
            "bitXor": a ^ b,
            "bitNot": a ^ ALL_BITS,
            "select": a & b | ~a & c,
            "splat": self.from_bits([first[n]] * self.count),
            "withLane": self.from_bits([*first[:n], second[0], *first[n + 1 :]]),
            "bitmask": sum((lane >= self.top) << at for at, lane in enumerate(first)),
            "anyTrue": int(a != 0),
            "allTrue": int(all(first)),
        }


class Integers(Vector):
    def edges(self):
        near = [0, self.top, 2 ** (self.width // 2), 2 ** (self.width // 2 - 1), 16]
        return [
            sign * x + step for x in near for sign in (1, -1) for step in (-1, 0, 1)
        ]

    def value(self, bits):
        return bits - 2 * (bits & self.top) if self.letter == "I" else bits

    def encode(self, value):
        return value

    def clamp(self, value):
        least = -self.top if self.letter == "I" else 0
        return max(least, min(value, least + self.mask))

    def results(self, a, b, c, n):
        found = super().results(a, b, c, n) | {
            "negate": self.map(operator.neg, a),
            "abs": self.map(abs, a),
            "min": self.map(min, a, b),
            "max": self.map(max, a, b),
            "plusSaturating": self.map(lambda x, y: self.clamp(x + y), a, b),
            "minusSaturating": self.map(lambda x, y: self.clamp(x - y), a, b),
        }
        values = self.values(a)
        if self.width < 64:
            wide = Integers(self.letter, self.width * 2)
            found["widenLow"] = wide.from_values(values[: wide.count])
            found["widenHigh"] = wide.from_values(values[wide.count :])
        if self.width > 8:
            narrow = Integers(self.letter, self.width // 2)
            found["narrow"] = narrow.from_values(
                map(narrow.clamp, values + self.values(b))
            )
        if self.name == "U8x16":
            found["swizzle"] = self.map(lambda at: values[at] if at < 16 else 0, b)
        if self.name == "I32x4":
            found["toF32x4"] = Floats("F", 32).from_values(values)
        return found


def quotient(x, y):
    return x / y if y else x * math.copysign(math.inf, y)


def rounded(function):
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


def chosen(function):
    def signed(x):
        return x, math.copysign(1, x)

    return lambda x, y: (
        math.nan if math.isnan(x) or math.isnan(y) else function(x, y, key=signed)
    )


class Floats(Vector):
    """A double has enough bits that rounding it again gives the right single."""

    def edges(self):
        sizes = [
            0,
            0.25,
            0.5,
            1,
            1.5,
            2.5,
            2**23 - 0.5,
            2**31,
            2**52 - 0.5,
            2**52 + 1,
            math.inf,
        ]
        infinity = self.encode(math.inf)
        positive = [
            *map(self.encode, sizes),
            1,
            infinity - 1,
            infinity + 1,
            self.top - 1,
        ]
        return positive + [bits | self.top for bits in positive]

    def value(self, bits):
        return struct.unpack(
            ">f" if self.width == 32 else ">d", bits.to_bytes(self.width // 8)
        )[0]

    def encode(self, value):
        if math.isnan(value):
            return 0x7FC << 20 if self.width == 32 else 0x7FF8 << 48
        try:
            return int.from_bytes(
                struct.pack(">f" if self.width == 32 else ">d", value)
            )
        except OverflowError:
            return self.encode(math.copysign(math.inf, value))

    def results(self, a, b, c, n):
        signs = self.from_bits([self.top] * self.count)
        found = super().results(a, b, c, n) | {
            "negate": a ^ signs,
            "abs": a & ~signs,
            "min": self.map(chosen(min), a, b),
            "max": self.map(chosen(max), a, b),
            "divide": self.map(quotient, a, b),
            "sqrt": self.map(lambda x: math.sqrt(x) if x >= 0 else math.nan, a),
            "floor": self.map(rounded(math.floor), a),
            "ceil": self.map(rounded(math.ceil), a),
            "trunc": self.map(rounded(math.trunc), a),
            "nearest": self.map(rounded(round), a),
        }
        if self.width == 32:
            whole = Integers("I", 32)
            values = [
                0 if math.isnan(x) else int(whole.clamp(x)) for x in self.values(a)
            ]
            found["toI32x4"] = whole.from_values(values)
        return found


INTEGERS = [Integers(letter, width) for letter in "IU" for width in (8, 16, 32, 64)]
FLOATS = [Floats("F", 32), Floats("F", 64)]


def asked(vector, name, operands, n):
    return "\t".join([vector.name, name, *(f"{x:032x}" for x in operands), str(n)])


class Simd(Comparison):
    source = "simd.psm"

    def operands(self, vector):
        def lane():
            if self.random.random() < 0.7:
                return self.random.choice(edges)
            return self.random.getrandbits(vector.width)

        edges = vector.edges()
        return [vector.from_bits(lane() for _ in range(vector.count)) for _ in "abc"]

    def cases(self, vector):
        for _ in range(SAMPLES * (10 if vector in FLOATS else 1)):
            operands, n = self.operands(vector), self.random.randrange(vector.count)
            for name, result in vector.results(*operands, n).items():
                yield asked(vector, name, operands, n), result
        yield asked(vector, "anyTrue", [0, 0, 0], 0), 0

    def shifts(self, vector):
        for count in range(-2, 2 * vector.width):
            operands, by = self.operands(vector), count % vector.width
            for name, shift in [
                ("shiftLeft", operator.lshift),
                ("shiftRight", operator.rshift),
            ]:
                result = vector.from_values(
                    shift(x, by) for x in vector.values(operands[0])
                )
                yield asked(vector, name, operands, count), result

    def test_operations(self):
        self.compare(
            case for vector in INTEGERS + FLOATS for case in self.cases(vector)
        )

    def test_shifts(self):
        self.compare(case for vector in INTEGERS for case in self.shifts(vector))


if __name__ == "__main__":
    sys.exit(main())
