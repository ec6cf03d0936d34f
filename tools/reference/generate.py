#!/usr/bin/env python3
"""Writes the library reference, a page for each module, from its `///` comments.

Such a comment at the top of a file introduces the file, and one above a declaration
describes it, with those that follow it with no blank line between. A module or a
public declaration that has none is an error.
"""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from declarations import PLATFORMS, Declaration, SourceFile

CHECKOUT = Path(__file__).resolve().parents[2]
NOTICE = "<!-- Generated from std/ by tools/reference/generate.py. -->"
INDEX = """\
# Library reference

[The standard library](../library.md) says which modules need an import, and what
holds for them all. A free function may be called as a method of its first argument.
In a bound, `A | B` is either type, and `AnyInteger`, `AnyFloat`, `AnyScalar` and
`AnyPlainEnum` are the kinds that they name.

| Module | Subject |
|---|---|"""
TYPES = ("struct", "enum", "codeset", "typelist")


@dataclass
class Entry:
    signatures: list[str]
    text: str


def is_public(declaration: Declaration) -> bool:
    """Whether every program may name it."""
    is_unmarked = declaration.signature.startswith(declaration.kind)
    return declaration.is_marked_public or (
        is_unmarked
        and declaration.kind in ("const", "let", "trait", "type", "typelist")
    )


def open_platform_blocks(declarations: list[Declaration]) -> Iterator[Declaration]:
    for declaration in declarations:
        if declaration.kind in PLATFORMS:
            yield from (
                replace(
                    member, signature=f"{member.signature} /* {declaration.kind} */"
                )
                for member in declaration.members
            )
        else:
            yield declaration


def entry_of(declaration: Declaration) -> Entry:
    signature, text = declaration.signature, declaration.comment
    if declaration.kind == "let" and declaration.is_marked_public:
        signature = signature.partition(" = ")[0]
    if declaration.kind in TYPES:
        shown = [
            member
            for member in declaration.members
            if member.is_marked_public or declaration.kind != "struct"
        ]
        if shown:
            signature += " { " + ", ".join(member.signature for member in shown) + " }"
        for member in shown:
            if member.comment:
                name = re.findall(r"\w+", member.signature)[0]
                text += f"\n\n`{name}`: {member.comment}"
    return Entry([signature], text)


def cell(text: str) -> str:
    return text.replace("\n\n", "<br>").replace("\n", " ").replace("|", r"\|")


class Page:
    """The page of one module, whose first file is the one that bears its name."""

    def __init__(self, files: list[SourceFile]) -> None:
        self.name = files[0].path.stem
        self.introduction = files[0].introduction
        self.faults: list[str] = []
        self._hidden = {
            declaration.name: declaration
            for file in files
            for declaration in file.declarations
            if declaration.kind in TYPES and not is_public(declaration)
        }
        self._impls: list[str] = []
        self._blocks: list[str] = []
        for file in files:
            self._add_file(file)
        if not self.is_empty and not self.introduction:
            self.faults.append(f"{files[0].path}:1: the module has no `///` comment")

    @property
    def is_empty(self) -> bool:
        return not self._blocks and not self._impls

    def text(self) -> str:
        blocks = [NOTICE, f"# `std.{self.name}`", *self._blocks]
        if self._impls:
            listing = "\n".join(["```prismio", *self._impls, "```"])
            blocks += ["## Implementations of traits", listing]
        return "\n\n".join(blocks) + "\n"

    def _add_file(self, file: SourceFile) -> None:
        declarations = list(open_platform_blocks(file.declarations))
        sections: dict[str, list[Entry]] = defaultdict(list)
        sections[""] = self._entries(file, declarations)
        for declaration in declarations:
            header = declaration.signature
            if declaration.kind == "trait":
                members = [
                    replace(m, is_marked_public=True) for m in declaration.members
                ]
                sections[header] += self._entries(file, members)
            elif declaration.kind != "impl" or self._is_for_hidden_type(header):
                continue
            elif " for " in header:
                chosen = [m.signature for m in declaration.members if m.kind == "type"]
                body = f" {{ {' '.join(chosen)} }}" if chosen else ""
                self._impls.append(self._expand(header) + body)
            else:
                sections[header] += self._entries(file, declaration.members)

        tables = [self._table(*each) for each in sections.items() if each[1]]
        if tables and self._blocks:
            self._blocks.append(f"## {file.path.stem.partition('_')[2].capitalize()}")
        if tables and file.introduction:
            self._blocks.append(file.introduction)
        self._blocks += tables

    def _entries(
        self, file: SourceFile, declarations: list[Declaration]
    ) -> list[Entry]:
        entries: list[Entry] = []
        follows_entry = False
        for declaration in declarations:
            if not is_public(declaration):
                follows_entry = False
                continue
            if declaration.comment:
                entries.append(entry_of(declaration))
            elif follows_entry and declaration.is_adjacent:
                entries[-1].signatures += entry_of(declaration).signatures
            else:
                entries.append(entry_of(declaration))
                self.faults.append(
                    f"{file.path}:{declaration.line}: "
                    f"`{declaration.name}` has no `///` comment"
                )
            follows_entry = True
        return entries

    def _table(self, header: str, entries: Iterable[Entry]) -> str:
        title = f"`{cell(self._expand(header))}`" if header else "Declaration"
        rows = [f"| {title} | Description |", "|---|---|"]
        for entry in entries:
            shown = (f"`{cell(self._expand(each))}`" for each in entry.signatures)
            rows.append(f"| {'<br>'.join(shown)} | {cell(entry.text)} |")
        return "\n".join(rows)

    def _is_for_hidden_type(self, header: str) -> bool:
        words = re.findall(r"\w+", header)
        return any(
            self._hidden[w].kind != "typelist" for w in words if w in self._hidden
        )

    def _expand(self, signature: str) -> str:
        """Spells out the bounds that a program cannot name."""

        def expand_word(match: re.Match[str]) -> str:
            hidden = self._hidden.get(match[0])
            if hidden and hidden.kind == "typelist":
                return " | ".join(self._expand(m.signature) for m in hidden.members)
            return match[0].replace("__builtin_", "Any")

        return re.sub(r"\w+", expand_word, signature)


def read_pages(refract: Path, library: Path) -> list[Page]:
    """`vec_slice.psm` is a part of `vec.psm`, if there is such a file."""
    modules: dict[str, list[SourceFile]] = defaultdict(list)
    for path in sorted(library.glob("*.psm")):
        whole = path.stem.partition("_")[0]
        name = whole if whole in modules else path.stem
        modules[name].append(SourceFile(refract, path))
    return [page for page in map(Page, modules.values()) if not page.is_empty]


def index_of(pages: list[Page]) -> str:
    rows = [NOTICE, "", INDEX]
    for page in pages:
        subject = re.split(r"\.(?:\s|$)", page.introduction)[0]
        rows.append(f"| [`std.{page.name}`]({page.name}.md) | {cell(subject)} |")
    return "\n".join(rows) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sdk", type=Path, help="the SDK whose lexer reads the sources")
    parser.add_argument("--library", type=Path, default=CHECKOUT / "std")
    parser.add_argument("--output", type=Path, default=CHECKOUT / "docs/reference")
    parser.add_argument(
        "--check", action="store_true", help="fail if the pages are out of date"
    )
    options = parser.parse_args()

    pages = read_pages(options.sdk / "bin/refract", options.library)
    faults = [fault for page in pages for fault in page.faults]
    wanted = {options.output / f"{page.name}.md": page.text() for page in pages}
    wanted[options.output / "README.md"] = index_of(pages)
    found = {path: path.read_text("utf-8") for path in options.output.glob("*.md")}
    for path in sorted(wanted.keys() | found.keys()):
        if wanted.get(path) == found.get(path):
            continue
        if options.check:
            faults.append(f"{path} is out of date; run {sys.argv[0]} {options.sdk}")
        elif path in wanted:
            path.parent.mkdir(exist_ok=True)
            path.write_text(wanted[path], "utf-8")
        elif found[path].startswith(NOTICE):
            path.unlink()
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
