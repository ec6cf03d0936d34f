"""Names each public function of `std` that no test program calls.

The compiler says which declarations a program's own code calls, at the end of
`--dump=types`, so each overload counts alone, and a call inside `std` does not count.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from program import Program, find_entries
from run import CHECKOUT
from sdk import HOST

CALL = re.compile(r"^calls (\w+) of std\.(\w+):(\d+)$", re.MULTILINE)
FUNCTION = re.compile(r"\s*(public )?(?:[\w()]+ )*?(?:fn|prop) (\w+)")
TRAIT_IMPL = re.compile(r"impl\b.* for (\w+)")
HIDDEN_TYPE = re.compile(r"^(?:private |internal )?(?:struct|enum) (\w+)", re.MULTILINE)
# The compiler answers a function that has a result and no code where it is called.
NO_CODE = re.compile(r"-> \S+ \{\}$")
# It does so for all of this module, which tests/commands/assembly.test covers.
EXPANDED = "asm.psm"


class Declaration(NamedTuple):
    module: str
    line: int
    name: str


def public_functions(path: Path) -> Iterator[Declaration]:
    """Those that are marked so, and the trait methods of types that are not hidden."""
    text = path.read_text()
    hidden_types = HIDDEN_TYPE.findall(text)
    in_public_impl = False
    for number, line in enumerate(text.splitlines(), start=1):
        if line[:1].strip():
            impl = TRAIT_IMPL.match(line)
            in_public_impl = bool(impl) and impl[1] not in hidden_types
        function = FUNCTION.match(line)
        if function and (function[1] or in_public_impl) and not NO_CODE.search(line):
            yield Declaration(path.stem, number, function[2])


def calls_of(program: Program, target: str, sdk: Path) -> set[Declaration]:
    """Empty if the program is not for that target."""
    command = [sdk / "bin/refract", "build", program.entry, *program.flags]
    command += ["--target", target, "--allow-unsafe-modules", "--dump=types"]
    dump = subprocess.run(command, capture_output=True, text=True).stdout
    return {Declaration(each[1], int(each[2]), each[0]) for each in CALL.findall(dump)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a program or a folder")
    add("--sdk", type=Path, default=CHECKOUT / "build/dev/sdk", metavar="DIR")
    add("--library", type=Path, default=CHECKOUT / "std", help="the SDK's sources")
    add("--target", default=HOST, metavar="A,B", help="each is tried if any is left")
    options = parser.parse_args()

    sources = sorted(set(options.library.glob("*.psm")) - {options.library / EXPANDED})
    declared = {each for path in sources for each in public_functions(path)}
    programs = [Program(each) for path in options.paths for each in find_entries(path)]
    uncalled = set(declared)
    for target in options.target.split(","):
        for program in programs:
            if uncalled and not program.is_refused:
                uncalled -= calls_of(program, target, options.sdk)

    for module, line, name in sorted(uncalled):
        print(f"{options.library / module}.psm:{line}: no test calls `{name}`")
    print(f"{len(declared) - len(uncalled)} of {len(declared)} functions are called")
    return 1 if uncalled or not declared else 0


if __name__ == "__main__":
    sys.exit(main())
