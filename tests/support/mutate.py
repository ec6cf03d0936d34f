"""Damages programs at random, and fails if the compiler crashes or hangs on one.

A mutant is built, never run. It may be accepted or refused, but a refusal must
be an error in the program: not a fault that LLVM or the linker has found.
"""

import argparse
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from program import TestError, find_entries
from run import CHECKOUT, execute
from verdict import read_diagnostics

# Near enough to the lexer's tokens. Odd pieces of a split are tokens, and even
# ones the text between them.
TOKEN = re.compile(
    rb"""(//.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|\d+\.\d+|\w+"""
    rb"""|\.\.[.<]?|[-=]>|[-+*/%&|^<>=!]=|<<|\?\?|\S)"""
)
KEYWORD = re.compile(
    rb"and|as|else|enum|fn|for|if|impl|import|in|let|loop|match|mut|or|return"
    rb"|struct|trait|where|while"
)
TYPES = b"Int U8 I64 Float Bool Char String Self Vec<Int> Int? [Int] (Int,Int)".split()
VALUES = b'0 -1 1.5 99999999999999999999999 true none default "s" [] {} self'.split()
OPERATORS = b"+ - * / % & | ^ << == != < <= > >= ?? and or".split()

# What the driver gives to a failure after the program has been accepted.
BUILD_FAILED = "P1011"

Mutation = Callable[[bytes, random.Random], bytes]


def truncate(text: bytes, dice: random.Random) -> bytes:
    return text[: dice.randrange(len(text))]


def corrupt_byte(text: bytes, dice: random.Random) -> bytes:
    at = dice.randrange(len(text))
    return text[:at] + dice.randbytes(1) + text[at + 1 :]


def change_line(text: bytes, dice: random.Random) -> bytes:
    """Drops, copies or moves a line, leaving the braces paired if it can."""
    lines = text.splitlines(keepends=True)
    whole = [i for i, line in enumerate(lines) if is_whole(line)] or [0]
    source, destination = dice.choice(whole), dice.choice(whole)
    line = lines[source]
    drops, adds = dice.choice([(True, False), (False, True), (True, True)])
    if drops:
        lines[source] = b""
    if adds:
        lines.insert(destination, line)
    return b"".join(lines)


def is_whole(line: bytes) -> bool:
    is_code = line.strip() != b"" and not line.lstrip().startswith(b"//")
    return is_code and line.count(b"{") == line.count(b"}")


def replace_token(
    is_wanted: Callable[[bytes], object], extras: list[bytes]
) -> Mutation:
    """Replaces a wanted token with another of the program, or with an extra."""

    def mutate(text: bytes, dice: random.Random) -> bytes:
        pieces = TOKEN.split(text)
        places = [i for i in range(1, len(pieces), 2) if is_wanted(pieces[i])]
        if not places:
            return text
        choices = [pieces[i] for i in places]
        use_extra = extras and dice.random() < 0.5
        pieces[dice.choice(places)] = dice.choice(extras if use_extra else choices)
        return b"".join(pieces)

    return mutate


def is_variable(token: bytes) -> bool:
    return token[:1].islower() and not KEYWORD.fullmatch(token)


# Most leave the syntax whole, so that the phases after the parser are reached.
MUTATIONS: list[Mutation] = [
    truncate,
    corrupt_byte,
    replace_token(lambda token: not token.startswith(b"//"), [b""]),
    *[change_line] * 2,
    *[replace_token(is_variable, [])] * 2,
    *[replace_token(lambda token: token[:1].isupper(), TYPES)] * 2,
    *[replace_token(re.compile(rb"""[\d"']|true$|false$""").match, VALUES)] * 2,
    replace_token(lambda token: token in OPERATORS, OPERATORS),
]


def write_mutant(entries: list[Path], seed: int, folder: Path) -> Path:
    """Copies a program into `folder`, damages it, and returns its entry file."""
    dice = random.Random(seed)
    entry = dice.choice(entries)
    if entry.name == "main.psm":
        shutil.copytree(entry.parent, folder)
    else:
        folder.mkdir()
        shutil.copy(entry, folder)
    victim = dice.choice(sorted(folder.rglob("*.psm")))
    victim.write_bytes(dice.choice(MUTATIONS)(victim.read_bytes(), dice))
    return folder / entry.name


def build(entry: Path, options: argparse.Namespace) -> bool:
    """Whether the compiler accepts the program."""
    command = [str(options.sdk.resolve() / "bin/refract"), "build", entry.name]
    command += ["-O0", "-o", "mutant", "--diagnostic-format", "json"]
    natives = sorted(source.name for source in entry.parent.glob("*.c"))
    command += [f"--native={name}" for name in natives]
    outcome = execute(command, entry.parent, options.timeout)
    errors = [each for each in read_diagnostics(outcome) if each.severity == "error"]
    if bool(errors) != (outcome.status == 1):
        raise TestError(f"status {outcome.status} with {len(errors)} errors")
    for error in errors:
        # Only the linker can tell that the program and its C do not agree.
        is_mismatch = "nothing defines the foreign symbol `fx_" in str(error)
        if error.code == BUILD_FAILED and not is_mismatch:
            raise TestError(str(error))
    return not errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a program or a folder")
    add("--sdk", type=Path, default=CHECKOUT / "build/dev/sdk", metavar="DIR")
    add("--seed", type=int, default=0, help="that of the first mutant")
    add("--count", type=int, default=100)
    add("--timeout", type=float, default=30, metavar="SECONDS")
    add("--keep", type=Path, metavar="DIR", help="copy failing mutants here")
    options = parser.parse_args()

    entries = [each for path in options.paths for each in find_entries(path)]
    accepted = failed = 0
    for seed in range(options.seed, options.seed + options.count):
        with tempfile.TemporaryDirectory(prefix="refract-mutant-") as scratch:
            entry = write_mutant(entries, seed, Path(scratch) / "source")
            try:
                accepted += build(entry, options)
            except TestError as error:
                failed += 1
                print(f"FAIL seed {seed}, {entry.name}: {error}", flush=True)
                if options.keep:
                    kept = options.keep / str(seed)
                    shutil.copytree(entry.parent, kept, dirs_exist_ok=True)
    refused = options.count - accepted - failed
    print(f"{accepted} accepted, {refused} refused, {failed} failed")
    # An SDK that can build nothing also crashes on nothing.
    return 1 if failed or (options.count >= 50 and not accepted) else 0


if __name__ == "__main__":
    sys.exit(main())
