"""The rules about sources and documents. Each yields its faults."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from product import Product

DOCUMENT = "docs/builtins.md"
MARKER = re.compile(r"^unsafe module$", re.MULTILINE)
LATE_PHASES = ["check/body", "check/calls", "mir", "lower", "link"]
CONTRACT = re.compile(
    r" (borrow|bytes|out|retain|retain_in\(\d+\)|consume|alias|produce\(\w+\))$"
)
# These are copied, and the language lets them have no contract.
WORD = re.compile(r"([IUF]\d+|[IU]size|Int|Float|Bool|Char|Ptr(<.*>)?)\??")


def differences(
    first: set[str], second: set[str], names: tuple[str, str]
) -> Iterator[str]:
    for only, (here, there) in [(first - second, names), (second - first, names[::-1])]:
        yield from (
            f"`{each}` is in {here}, and not in {there}" for each in sorted(only)
        )


def queries(product: Product) -> list[tuple[str, str]]:
    table = product.text("toolchain/check/calls/queries.def")
    return re.findall(r'^REFRACT_QUERY\("(\S+)", "(\w+)"', table, re.MULTILINE)


def builtins_are_documented(product: Product) -> Iterator[str]:
    table = product.text("toolchain/check/builtins.def")
    known = set(
        re.findall(r'^REFRACT_BUILTIN.*?fn __builtin_(.*)"\)$', table, re.MULTILINE)
    )
    known |= {f"{module}.{name}" for module, name in queries(product)}
    tables = product.text(DOCUMENT).partition("## The boundary check")[0]
    cells = re.findall(r"^\| (`.*?`) \|", tables, re.MULTILINE)
    listed = {each for cell in cells for each in re.findall(r"`(.*?)`", cell)}
    yield from differences(known, listed, ("the compiler", DOCUMENT))


def no_late_phase_names_a_builtin(product: Product) -> Iterator[str]:
    """The checker's messages may quote a query, but no literal may be one's name."""
    names = {name for _, name in queries(product)}
    for file, literal in product.literals(
        *(f"toolchain/{each}" for each in LATE_PHASES)
    ):
        if "__builtin_" in literal or literal in names:
            yield f"{file} has the name `{literal}`"


def builtins_need_the_marker(product: Product) -> Iterator[str]:
    for file, text in product.library().items():
        if "__builtin_" in text and not MARKER.search(text):
            yield f"{file.name} uses a builtin, and is no `unsafe module`"


def marker_needs_the_flag(product: Product) -> Iterator[str]:
    """One program imports a copy of each such file."""
    marked = [file for file, text in product.library().items() if MARKER.search(text)]
    with tempfile.TemporaryDirectory() as folder:
        for file in marked:
            shutil.copy(file, Path(folder, f"copy_{file.name}"))
        entry = Path(folder, "main.psm")
        entry.write_text("".join(f"import copy_{file.stem}\n" for file in marked))
        errors = product.refract("check", entry, "--diagnostic-format=json").stderr
    refusals = [
        line for line in errors.splitlines() if "`unsafe module` is not allowed" in line
    ]
    for file in marked:
        if not any(f"copy_{file.name}" in line for line in refusals):
            yield f"a copy of {file.name} is not refused outside the SDK"


def pointers_have_contracts(product: Product) -> Iterator[str]:
    text = "\n".join(product.library().values())
    plain_enums = re.findall(r"\benum (\w+) \{[^(){}]*\}", text)
    for extern in product.externs():
        for typed in [*extern.params, f"result: {extern.result or 'Int'}"]:
            written = typed.partition(": ")[2]
            if not (
                WORD.fullmatch(written)
                or written in plain_enums
                or CONTRACT.search(written)
            ):
                yield f"`{typed}` of `{extern.name}` has no contract"


def module_lists_match(product: Product) -> Iterator[str]:
    source = product.text("toolchain/check/library_names.cpp")
    lists = {
        name: set(re.findall(r'"(std\.\w+)"', items))
        for name, items in re.findall(r"auto (k\w+) = [^;{]*(\{[^;]*);", source)
    }
    files = {f"std.{file.stem}" for file in product.library()}
    for name, modules in lists.items():
        yield from (
            f"`{each}` is in {name}, and is no file" for each in sorted(modules - files)
        )

    section = (
        product.text("docs/library.md")
        .partition("### The prelude")[2]
        .partition("\n#")[0]
    )
    cells = re.findall(r"^\| (.*?) \|", section, re.MULTILINE)
    listed = {each for cell in cells for each in re.findall(r"`(std\.\w+)`", cell)}
    yield from differences(lists["kPrelude"], listed, ("kPrelude", "docs/library.md"))


def no_target_is_named(product: Product) -> Iterator[str]:
    """A message may give one as an example. The binary tools translate GNU's names."""
    names = {
        name for each in product.targets() for name in [each["name"], *each["aliases"]]
    }
    for file, literal in product.literals("toolchain"):
        if literal in names and file.parts[1] != "binutils":
            yield f"{file} names the target `{literal}`"
