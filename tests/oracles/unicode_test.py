"""Compares case, width, clusters and normalisation with Unicode's own files.

asking.py says how to run it. The files are read here afresh, with none of the code
that makes the library's tables.
"""

import bz2
import functools
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path

from asking import IS_FULL, Comparison, main

DATABASE = Path("/usr/share/unicode")
SAMPLES = 500_000 if IS_FULL else 10_000


def encoded(*texts: str) -> str:
    return ";".join(" ".join(f"{ord(c):x}" for c in text) for text in texts)


def decoded(codes: str) -> str:
    return "".join(chr(int(code, 16)) for code in codes.split())


def rows(name: str) -> Iterator[list[str]]:
    path = DATABASE / name
    data = path.read_bytes()
    for line in (bz2.decompress(data) if path.suffix == ".bz2" else data).splitlines():
        if fields := line.decode().partition("#")[0].strip():
            yield [field.strip() for field in fields.split(";")]


def having(name: str, *values: str) -> set[str]:
    """The characters to which a file of ranges gives one of the values."""
    ranges = (row[0].split("..") for row in rows(name) if row[1] in values)
    return {chr(n) for r in ranges for n in range(int(r[0], 16), int(r[-1], 16) + 1)}


@functools.cache
def characters() -> list[str]:
    """All that UnicodeData.txt lists, and a sample of the rest or all of it."""
    listed = {int(row[0], 16) for row in rows("UnicodeData.txt")}
    numbers = listed | set(range(0, 0x110000, 1 if IS_FULL else 101))
    return [chr(n) for n in sorted(numbers) if n and not 0xD800 <= n < 0xE000]


def case_mappings() -> dict[str, list[str]]:
    """The upper, lower and title case of each character that is listed."""
    mappings = {}
    for row in rows("UnicodeData.txt"):
        upper, lower, title = row[12:15]
        codes = [upper or row[0], lower or row[0], title or upper or row[0]]
        mappings[decoded(row[0])] = [decoded(each) for each in codes]
    for code, lower, title, upper, condition, *_ in rows("SpecialCasing.txt"):
        if not condition:
            mappings[decoded(code)] = [decoded(each) for each in (upper, lower, title)]
    return mappings


@unittest.skipUnless(DATABASE.exists(), "the package unicode-data is not installed")
class Unicode(Comparison):
    source = "unicode.psm"

    def test_case_mapping(self) -> None:
        mappings = case_mappings()
        self.compare(
            (f"cases\t{encoded(c)}", encoded(*mappings.get(c, [c, c, c])))
            for c in characters()
        )

    def test_final_sigma(self) -> None:
        """The rule is no table, so Python's is the reference."""
        texts = (
            "".join(self.random.choices("ΣΣa.' \u0345\u02b0", k=5))
            for _ in range(SAMPLES)
        )
        self.compare(
            (
                f"cases\t{encoded(t)}",
                encoded(t.upper(), t.lower(), t[0].title() + t[1:]),
            )
            for t in texts
        )

    def test_case_folding(self) -> None:
        mappings = case_mappings()
        table = {
            int(code, 16): decoded(folded)
            for code, status, folded, _ in rows("CaseFolding.txt")
            if status in "CF"
        }
        self.compare(
            (
                f"fold\t{encoded(c)}\t{encoded(d)}",
                str(c.translate(table) == d.translate(table)).lower(),
            )
            for c in characters()
            for d in sorted({c.translate(table), *mappings.get(c, []), "i"})
        )

    def test_widths(self) -> None:
        categories = "Mn", "Me", "Cc", "Zl", "Zp", "Cf"
        unseen = having("extracted/DerivedGeneralCategory.txt", *categories) - {"\xad"}
        unseen |= having("HangulSyllableType.txt", "V", "T")
        wide = having("EastAsianWidth.txt", "W", "F")
        self.compare(
            (f"width\t{encoded(c)}", 0 if c in unseen else 2 if c in wide else 1)
            for c in characters()
        )

    def test_clusters(self) -> None:
        cases = (
            [decoded(cluster) for cluster in row[0].replace("×", "").split("÷")[1:-1]]
            for row in rows("auxiliary/GraphemeBreakTest.txt")
        )
        self.compare((f"clusters\t{encoded(''.join(c))}", encoded(*c)) for c in cases)

    def test_normalization(self) -> None:
        expected = {}
        for row in rows("NormalizationTest.txt.bz2"):
            # The source, its NFC and NFD, and its NFKC and NFKD.
            forms = [] if row[0].startswith("@") else list(map(decoded, row[:5]))
            for at, form in enumerate(forms):
                expected[form] = forms[1:3] if at < 3 else forms[3:5]
        # The file lists every character that normalising changes.
        expected = {c: [c, c] for c in characters()} | expected
        self.compare(
            (f"normal\t{encoded(text)}", encoded(*forms))
            for text, forms in expected.items()
        )


if __name__ == "__main__":
    sys.exit(main("--overflow-checks"))
