"""Turns a test program into a package, and a program that only calls it.

Its `main` becomes generic, and so is compiled outside the package, while all its
plain functions and globals are prebuilt. Every call that `main` makes then crosses
the boundary, with whatever the test passes.
"""

import re
import shutil
from pathlib import Path

from program import Program

MAIN = re.compile(rb"^(?:public )?(async )?fn main\(\)( -> Int)?", re.MULTILINE)
# These show that a file which is not imported is not read. A package reads all.
HAVE_BROKEN_MODULES = ["import_forms", "modules"]


def fits(program: Program) -> bool:
    """A package's arithmetic is never checked, and its paths start with its name."""
    return not (
        program.markers
        or program.entry.parent.name in HAVE_BROKEN_MODULES
        or "--overflow-checks" in program.flags
        or any(".psm" in text for text in program.stderr)
    )


def split(program: Program, folder: Path) -> tuple[Path, Path]:
    """Gives the package's folder, and the new program."""
    library = folder / "lib"
    if program.entry.name == "main.psm":
        shutil.copytree(program.entry.parent, library)
    (library / "native").mkdir(parents=True, exist_ok=True)
    for source in library.glob("*.[ch]"):
        source.rename(library / "native" / source.name)

    text = program.entry.read_bytes()
    is_async, has_result = MAIN.search(text).groups()
    call = f"{'return ' if has_result else ''}{'join ' if is_async else ''}enter(0)"
    generic = MAIN.sub(rb"public \1fn enter<Unused>(_: Unused)\2", text, count=1)
    (library / "main.psm").write_bytes(generic)
    caller = folder / "caller.psm"
    result = " -> Int" if has_result else ""
    caller.write_text(f"import lib.main\nfn main(){result} {{ {call} }}\n")
    return library, caller
