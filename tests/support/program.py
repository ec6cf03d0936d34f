"""Finds test programs, and reads what their comments expect of them."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HEADER = re.compile(r"^// (exit|flags|needs|stderr):(.*)$")
MARKER = re.compile(r"// (error|warning)(?:$|:(.*?)(?=// error:|// warning:|$))")


class TestError(Exception):
    """A program did not do what was expected, or its expectations are unsound."""


class Marker(NamedTuple):
    """A diagnostic that a program must draw."""

    severity: str
    file: Path
    line: int | None  # None if the diagnostic may be anywhere, or have no place.
    text: str


class Program:
    """A lone NAME.psm, or a NAME/main.psm with the modules beside it."""

    def __init__(self, entry: Path) -> None:
        self.entry = entry.resolve()
        self.flags: list[str] = []
        self.needs: list[str] = []
        self.stderr: list[str] = []
        self.exit = "0"
        self.markers = read_markers(self.entry)
        self.is_refused = is_refused(self.markers)

        for line in read_lines(self.entry):
            if header := HEADER.match(line):
                self._add_header(header[1], header[2].strip())
        self.starts_itself = "processes" in self.needs and any(
            "executablePath()" in line for line in read_lines(self.entry)
        )
        if self.entry.name == "main.psm":
            for source in sorted(self.entry.parent.glob("*.c")):
                self.flags += ["--native", str(source)]

    def _add_header(self, key: str, value: str) -> None:
        if not value:
            raise TestError(f"`// {key}:` has no value")
        if key == "flags":
            self.flags += shlex.split(value)
        elif key == "needs":
            self.needs += [need.strip() for need in value.split(",")]
        elif key == "stderr":
            self.stderr.append(value)
        else:
            self.exit = value

    def input(self) -> bytes:
        path = self.entry.with_suffix(".in")
        return path.read_bytes() if path.exists() else b""

    def expected_output(self) -> bytes:
        path = self.entry.with_suffix(".out")
        if path.exists():
            return path.read_bytes()
        if self.exit == "0" and not self.stderr and not self.markers:
            raise TestError(f"nothing is expected of it: add {path.name} or a marker")
        return b""


def read_lines(path: Path) -> list[str]:
    """Lines as the compiler counts them. A test may be badly encoded on purpose."""
    text = path.read_bytes().decode("utf-8-sig", errors="replace")
    return [line.rstrip() for line in text.split("\n")]


def read_markers(entry: Path) -> list[Marker]:
    """The markers in all the modules of a program."""
    is_folder = entry.name == "main.psm"
    markers = []
    for path in sorted(entry.parent.rglob("*.psm")) if is_folder else [entry]:
        for number, line in enumerate(read_lines(path), start=1):
            place = None if line.lstrip().startswith("//") else number
            for match in MARKER.finditer(line):
                markers.append(Marker(match[1], path, place, (match[2] or "").strip()))
    return markers


def is_refused(markers: list[Marker]) -> bool:
    return any(marker.severity == "error" for marker in markers)


def find_entries(path: Path) -> Iterator[Path]:
    """The entry file of each program at or under `path`."""
    if not path.is_dir():
        yield path
    elif (path / "main.psm").exists():
        yield path / "main.psm"
    elif not (path / "build.ums").exists():  # A project has a test of its own.
        for child in sorted(path.iterdir()):
            if child.is_dir() or child.suffix == ".psm":
                yield from find_entries(child)
