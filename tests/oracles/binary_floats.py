"""IEEE 754 binary formats in exact fractions, independent of any hardware."""

import math
from fractions import Fraction
from typing import NamedTuple

# Zeros, infinities and NaN are Python's floats, which gives them their rules.
Value = Fraction | float


def is_negative(value: Value | int) -> bool:
    return value < 0 or (value == 0 and math.copysign(1, value) < 0)


class Format(NamedTuple):
    name: str
    exponent_bits: int
    fraction_bits: int

    @property
    def sign_bit(self) -> int:
        return 1 << self.exponent_bits + self.fraction_bits

    @property
    def infinity(self) -> int:
        return self.sign_bit - (1 << self.fraction_bits)

    @property
    def least_exponent(self) -> int:
        """The power of two that the least subnormal number is."""
        return 2 - (1 << self.exponent_bits - 1) - self.fraction_bits

    def value_of(self, bits: int) -> Value:
        sign = -1 if bits & self.sign_bit else 1
        magnitude = bits % self.sign_bit
        if magnitude == 0:
            return sign * 0.0
        if magnitude >= self.infinity:
            return sign * math.inf if magnitude == self.infinity else math.nan
        shift = max((magnitude >> self.fraction_bits) - 1, 0)
        significand = magnitude - (shift << self.fraction_bits)
        return sign * significand * Fraction(2) ** (shift + self.least_exponent)

    def bits_of(self, value: Value | int) -> int:
        """Of the nearest number, ties to even. Every NaN gives the same."""
        if value != value:
            return self.infinity | 1 << self.fraction_bits - 1
        sign = self.sign_bit if is_negative(value) else 0
        if value == 0 or abs(value) == math.inf:
            return sign | (self.infinity if value else 0)
        units = abs(Fraction(value)) * (1 << -self.least_exponent)
        shift = max(int(units).bit_length() - 1 - self.fraction_bits, 0)
        significand = round(units / (1 << shift))
        return sign | min((shift << self.fraction_bits) + significand, self.infinity)

    def nearest(self, value: Value | int) -> Value:
        return self.value_of(self.bits_of(value))


F16 = Format("F16", 5, 10)
BF16 = Format("BF16", 8, 7)
F32 = Format("F32", 8, 23)
FLOAT = Format("Float", 11, 52)
F128 = Format("F128", 15, 112)
FORMATS = [F16, BF16, F32, FLOAT, F128]
