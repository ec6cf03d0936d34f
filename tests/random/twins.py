"""A program's text, written twice: in Prismio, and in Python for the model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Twin:
    prismio: str
    python: str

    def fill(self, *operands: "Twin") -> "Twin":
        """Puts the operands in place of each `{}`."""
        return Twin(
            self.prismio.format(*(each.prismio for each in operands)),
            self.python.format(*(each.python for each in operands)),
        )


def alike(text: object) -> Twin:
    return Twin(str(text), str(text))


def listed(twins: Iterable[Twin]) -> Twin:
    pairs = list(twins)
    return Twin(
        ", ".join(each.prismio for each in pairs),
        ", ".join(each.python for each in pairs),
    )


# A statement is lines with blocks between them, and a block is statements. Any
# statement can be left out of its block, which is how a program is shrunk.
Block = list["Statement"]
Statement = list[Twin | Block]

CLOSE = Twin("}", "")


def lines(block: Block, language: str) -> Iterator[str]:
    for statement in block:
        for piece in statement:
            if isinstance(piece, Twin):
                yield from getattr(piece, language).splitlines()
                continue
            inner = list(lines(piece, language))
            if not inner and language == "python":
                inner = ["pass"]
            yield from (f"    {line}" for line in inner)


def text_of(block: Block, language: str) -> str:
    """`language` is "prismio" or "python"."""
    return "".join(f"{line}\n" for line in lines(block, language))
