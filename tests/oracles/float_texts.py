"""The text that printing a float must give, from Python's `%g`."""

import math
import sys

from binary_floats import Format


def general_text(value: float) -> str:
    """`%.15g`, or for a subnormal the fewest digits that read back."""
    if abs(value) >= sys.float_info.min:
        return f"{value:.15g}"
    texts = [f"{value:.{digits}g}" for digits in range(1, 16)]
    return next((text for text in texts if float(text) == value), texts[-1])


def shortest_text(value: float, format: Format) -> str:
    """The fewest digits that read back, or more if that avoids an exponent."""
    if not math.isfinite(value):
        return general_text(value)
    bits = format.bits_of(value)
    texts = [f"{value:.{digits}g}" for digits in range(1, 16)]
    first = next(at for at, t in enumerate(texts) if format.bits_of(float(t)) == bits)
    return next((text for text in texts[first:] if "e" not in text), texts[first])
