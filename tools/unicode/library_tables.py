#!/usr/bin/env python3
"""Writes the standard library's tables from the Unicode Character Database.

Each table is a sorted array of numbers that starts with 0, so one binary search
serves them all. An entry's fields are groups of hexadecimal digits, the key
first. The database's files are those of Debian's unicode-data package.
"""

import argparse
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from identifier_tables import having, records, steps

STD = Path(__file__).resolve().parents[2] / "std"
CODE_POINTS = range(0x110000)

# Grapheme_Cluster_Break, with the classes that rules GB9c and GB11 tell apart.
CLUSTER_CLASSES = [
    "Other", "CR", "LF", "Control", "Extend", "ZWJ", "Regional_Indicator",
    "Prepend", "SpacingMark", "L", "V", "T", "LV", "LVT", "Pictographic",
    "Consonant", "Linker", "ConjunctExtend",
]  # fmt: skip
CONJUNCT_SCRIPTS = ["Bengali", "Devanagari", "Gujarati", "Malayalam", "Oriya", "Telugu"]

CaseMap = dict[int, list[int]]


def scalars(field: str) -> list[int]:
    return [int(part, 16) for part in field.split()]


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.characters = {
            int(fields[0], 16): fields for fields in self.records("UnicodeData")
        }
        core = (folder / "DerivedCoreProperties.txt").read_text(encoding="utf-8")
        self.version = re.findall(r"\d+\.\d+\.\d+", core)[0]
        self.notice = re.findall(r"©.*", core)[0]

    def records(self, file: str) -> Iterator[list[str]]:
        return records(self.folder / f"{file}.txt")

    def having(self, file: str, *values: str) -> set[int]:
        path = self.folder / f"{file}.txt"
        return set().union(*(having(path, value) for value in values))

    def column(self, index: int) -> dict[int, str]:
        """A field of UnicodeData.txt, where it is not empty."""
        return {code: row[index] for code, row in self.characters.items() if row[index]}

    def combining_classes(self) -> dict[int, int]:
        return {code: int(value) for code, value in self.column(3).items()}


def case_maps(database: Database) -> dict[str, CaseMap]:
    """The full mappings that depend on neither context nor language."""

    def simple(index: int) -> CaseMap:
        return {code: scalars(text) for code, text in database.column(index).items()}

    maps = {"lower": simple(13), "title": simple(12) | simple(14), "upper": simple(12)}
    for code, *mappings, condition in (
        r[:5] for r in database.records("SpecialCasing")
    ):
        if not condition:
            for target, mapping in zip(maps.values(), mappings, strict=True):
                target[int(code, 16)] = scalars(mapping)
    maps["fold"] = {
        int(row[0], 16): scalars(row[2])
        for row in database.records("CaseFolding")
        if row[1] in ("C", "F")
    }
    return maps


def case_runs(mapping: CaseMap) -> Iterator[list[int]]:
    """The one-to-one mappings as [first, its mapping, span, stride]."""
    run: list[int] = []
    for code, (mapped, *rest) in sorted(mapping.items()):
        if rest or mapped == code:
            continue
        if run:
            first, first_mapped, span, stride = run
            gap = code - first - span
            is_regular = gap == stride if span else gap <= 2
            if is_regular and mapped - code == first_mapped - first:
                run[2:] = [span + gap, gap]
                continue
            yield run
        run = [code, mapped, 0, 1]
    yield run


def case_expansions(mapping: CaseMap) -> Iterator[list[int]]:
    for code, mapped in mapping.items():
        if len(mapped) > 1:
            yield [code, *mapped, *[0] * (3 - len(mapped))]


def widths(database: Database) -> dict[int, int]:
    result = dict.fromkeys(CODE_POINTS, 1)
    result |= dict.fromkeys(database.having("EastAsianWidth", "W", "F"), 2)
    result |= dict.fromkeys(database.having("HangulSyllableType", "V", "T"), 0)
    for code, category in database.column(2).items():
        if category in ("Mn", "Me", "Cc", "Zl", "Zp", "Cf") and code != 0xAD:
            result[code] = 0
    return result


def cluster_classes(database: Database) -> dict[int, str]:
    breaks = "auxiliary/GraphemeBreakProperty"
    members = {name: database.having(breaks, name) for name in CLUSTER_CLASSES[:14]}
    # LV and LVT alternate by a simple rule, which the library applies itself.
    members["LVT"] |= members.pop("LV")
    members["Pictographic"] = database.having(
        "emoji/emoji-data", "Extended_Pictographic"
    )
    # This version has no Indic_Conjunct_Break, so its classes are derived. The
    # later ones here are parts of the earlier, and replace them.
    marks = {code for code, value in database.combining_classes().items() if value}
    scripts = database.having("Scripts", *CONJUNCT_SCRIPTS)
    syllabic = "IndicSyllabicCategory"
    members["ConjunctExtend"] = members["Extend"] & marks
    members["Linker"] = scripts & database.having(syllabic, "Virama")
    members["Consonant"] = scripts & database.having(syllabic, "Consonant")
    return {code: name for name, codes in members.items() for code in codes}


def table(
    name: str, about: str, digits: list[int], rows: Iterable[Iterable[int]]
) -> str:
    """Declares an array, with `digits` hexadecimal digits for each field."""
    entries = {0}
    for row in rows:
        entry = 0
        for field, count in zip(row, digits, strict=True):
            if field >= 16**count:
                raise ValueError(f"{field:#x} does not fit a field of {name}")
            entry = entry * 16**count + field
        entries.add(entry)
    body = " ".join(f"0x{entry:X}," for entry in sorted(entries))
    element = "U32" if sum(digits) <= 8 else "U64"
    return (
        fill(about, "/// ")
        + f"internal let {name}: Array<{element}, {len(entries)}> = [\n"
        + fill(body, "    ")
        + "]\n"
    )


def fill(text: str, indent: str) -> str:
    lines = textwrap.wrap(text, 80, initial_indent=indent, subsequent_indent=indent)
    return "".join(f"{line}\n" for line in lines)


def step_table(name: str, about: str, values: Mapping[int, int]) -> str:
    return table(name, f"For `stepValue`: {about}", [6, 2], steps(values))


def case_module(database: Database) -> Iterator[str]:
    core = "DerivedCoreProperties"
    roles = dict.fromkeys(database.having(core, "Cased"), 1)
    roles |= dict.fromkeys(database.having(core, "Case_Ignorable"), 2)
    yield step_table("caseRoles", "2 if Case_Ignorable, or else 1 if Cased.", roles)
    for name, mapping in case_maps(database).items():
        about = "For `mappedScalar`."
        yield table(f"{name}Runs", about, [6, 6, 3, 1], case_runs(mapping))
        yield table(f"{name}Expansions", about, [4] * 4, case_expansions(mapping))


def tables_module(database: Database) -> Iterator[str]:
    yield (
        "/// Returns the version of Unicode that the library follows.\n"
        f'public fn unicodeVersion() -> String {{ return "{database.version}" }}\n'
    )
    variants = ", ".join(name.replace("_", "") for name in CLUSTER_CLASSES)
    yield f"internal enum ClusterClass {{\n{fill(variants, '    ')}}}\n"
    classes = cluster_classes(database)
    layouts = {
        code: CLUSTER_CLASSES.index(classes.get(code, "Other")) * 4 + width
        for code, width in widths(database).items()
    }
    yield step_table("layouts", "four times the ClusterClass, plus the width.", layouts)
    yield step_table(
        "combiningClasses", "the combining class.", database.combining_classes()
    )

    pairs = [
        (code, *(scalars(text) + [0])[:2])
        for code, text in database.column(5).items()
        if not text.startswith("<")
    ]
    about = "20 bits each: a scalar, its first part, and its second part or 0."
    yield table("decompositions", about, [5] * 3, pairs)
    excluded = database.having(
        "DerivedNormalizationProps", "Full_Composition_Exclusion"
    )
    about = "20 bits each: two scalars, and the one that they compose."
    composed = ((a, b, code) for code, a, b in pairs if code not in excluded)
    yield table("compositions", about, [5] * 3, composed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", type=Path, default=Path("/usr/share/unicode"))
    parser.add_argument(
        "--check", action="store_true", help="fail if the tables are out of date"
    )
    options = parser.parse_args()
    database = Database(options.database)
    heading = (
        "// Generated by tools/unicode/library_tables.py from Unicode "
        f"{database.version}.\n"
        f"// The data is {database.notice}; see tools/unicode/LICENSE for its terms.\n"
    )
    for name, module in (
        ("unicode_case", case_module),
        ("unicode_tables", tables_module),
    ):
        path = STD / f"{name}.psm"
        text = "\n".join([heading, *module(database)])
        if not options.check:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            print(f"{path} is out of date; run {sys.argv[0]}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
