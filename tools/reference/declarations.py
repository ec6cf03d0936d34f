"""Reads the declarations of a Prismio file, with their `///` comments.

The compiler's lexer supplies the tokens, so no string or comment is taken for code.
Its syntax tree would not do, since that has neither positions nor spellings.
"""

import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

PLATFORMS = {"linux", "macos", "windows"}
KINDS = PLATFORMS | {
    "asm", "codeset", "const", "enum", "fn", "impl", "import", "let", "prop", "struct",
    "trait", "type", "typelist", "unsafe",
}  # fmt: skip
# Markers that change nothing for a caller.
UNSHOWN = {"public", "inline", "noinline", "cold", "hot", "tracked", "extern"}


@dataclass
class Token:
    """A token, or an opening bracket with all that it holds."""

    line: int
    column: int
    text: str
    follows_space: bool
    inside: list["Token"] = field(default_factory=list)
    closer: "Token | None" = None

    @property
    def last_line(self) -> int:
        return (self.closer or self).line


@dataclass
class Declaration:
    kind: str  # Its keyword, or "member" for a field, a variant or a list's entry.
    is_marked_public: bool
    signature: str
    comment: str
    line: int
    # Whether the line above it ends the declaration before.
    is_adjacent: bool
    members: list["Declaration"]

    @property
    def name(self) -> str:
        return re.split(rf"\b{self.kind} (?:mut )?(\w+)", self.signature)[1]


def spell(tokens: Sequence[Token]) -> str:
    """The tokens on one line."""
    text = ""
    for token in tokens:
        text += " " * token.follows_space + token.text
        if token.closer:
            padding = " " * (token.text == "{" and bool(token.inside))
            text += padding + spell(token.inside).rstrip(",") + padding
            text += token.closer.text
    return text.strip()


def split_at_commas(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    member: list[Token] = []
    open_angles = 0
    for token in tokens:
        open_angles += {"<": 1, ">": -1, ">>": -2}.get(token.text, 0)
        if token.text == "," and open_angles == 0:
            yield member
            member = []
        else:
            member.append(token)
    if member:
        yield member


def split_at_margin(tokens: Sequence[Token]) -> list[list[Token]]:
    """A declaration starts with a word that is indented no more than the first."""
    members: list[list[Token]] = []
    for token in tokens:
        if not members or (token.column <= tokens[0].column and token.text.isalpha()):
            members.append([])
        members[-1].append(token)
    return members


class SourceFile:
    def __init__(self, refract: Path, path: Path) -> None:
        self.path = path
        self._lines = path.read_bytes().split(b"\n")
        dump = subprocess.check_output([refract, "check", path, "--dump=tokens"])
        self.declarations = self._read_all(split_at_margin(self._nest(dump.decode())))

    @property
    def introduction(self) -> str:
        """The `///` lines that start the file, unless they describe a declaration."""
        lines = list(takewhile(lambda line: line.startswith(b"///"), self._lines))
        if self._lines[len(lines)] not in (b"", b"unsafe module"):
            return ""
        return self._comment_above(len(lines) + 1)

    def _nest(self, dump: str) -> list[Token]:
        stack = [Token(0, 0, "", follows_space=False)]
        for line, column, kind, text in re.findall(
            r"(?m)^(\d+):(\d+) (\w+) (.*)", dump
        ):
            before = self._lines[int(line) - 1][: int(column) - 1]
            token = Token(int(line), int(column), text, not before[-1:].strip())
            if kind == "Int":  # The dump gives its value, which is not how it is spelt.
                rest = self._lines[token.line - 1][token.column - 1 :]
                token.text = re.findall(r"\w+", rest.decode())[0]
            if text in (")", "]", "}"):
                stack.pop().closer = token
                continue
            stack[-1].inside.append(token)
            if text in ("(", "[", "{"):
                stack.append(token)
        return stack[0].inside

    def _comment_above(self, line: int) -> str:
        above = (text.decode().strip() for text in reversed(self._lines[: line - 1]))
        comment = list(takewhile(lambda text: text.startswith("///"), above))
        return "\n".join(text[len("/// ") :] for text in reversed(comment))

    def _read_all(self, members: list[list[Token]]) -> list[Declaration]:
        ends = [0] + [tokens[-1].last_line for tokens in members]
        return [self._read(*pair) for pair in zip(members, ends, strict=False)]

    def _read(self, tokens: list[Token], previous_end: int) -> Declaration:
        first = tokens[0]
        kinds = [token.text for token in tokens if token.text in KINDS]
        kind = "fn" if "fn" in kinds else kinds[0] if kinds else "member"
        members: list[list[Token]] = []
        if tokens[-1].text == "{" and kind not in ("let", "const", "member"):
            *tokens, body = tokens
            if kind in {"impl", "trait"} | PLATFORMS:
                members = split_at_margin(body.inside)
            elif kind != "fn" and kind != "prop":
                members = list(split_at_commas(body.inside))
        while tokens[0].text in UNSHOWN or tokens[0].text == "(":
            tokens = tokens[1:]
        starts_line = not self._lines[first.line - 1][: first.column - 1].strip()
        return Declaration(
            kind,
            is_marked_public=first.text == "public",
            signature=spell(tokens),
            comment=self._comment_above(first.line) if starts_line else "",
            line=first.line,
            is_adjacent=first.line == previous_end + 1,
            members=self._read_all(members),
        )
