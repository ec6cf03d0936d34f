"""Seeded files for the programs that read one."""

import random
import string
from collections.abc import Callable
from pathlib import Path

MEGABYTE = 10**6


def prose(generator: random.Random) -> str:
    letters = string.ascii_lowercase + " " * 5
    return "".join(generator.choices(letters, k=generator.randrange(100)))


def integer(generator: random.Random) -> str:
    limit = 10 ** generator.randint(1, 18)
    return str(generator.randrange(-limit, limit))


def decimal(generator: random.Random) -> str:
    """Half are short, as prices are, and half have every digit of a float."""
    value = generator.uniform(-1, 1) * 10 ** generator.randint(-6, 6)
    return generator.choice([f"{value:.2f}", repr(value)])


def write_input(
    folder: Path, line: Callable[[random.Random], str], megabytes: int
) -> Path:
    """One megabyte of whole lines, so many times over."""
    generator = random.Random(1)
    block = bytearray()
    while len(block) < MEGABYTE:
        block += f"{line(generator)}\n".encode()
    path = folder / f"{line.__name__}-{megabytes}.txt"
    with path.open("wb") as file:
        file.writelines([block] * megabytes)
    return path
