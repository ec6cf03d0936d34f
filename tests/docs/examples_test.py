#!/usr/bin/env python3
"""Builds the programs that the documentation shows, and compares what they print.

    examples_test.py SDK PAGE...

tests/README.md says which blocks of a page are programs.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

BLOCK = re.compile(r"^```(\w*)(.*)\n((?s:.*?))^```$", re.MULTILINE)
FILE_NAME = re.compile(r"// ([\w/]+\.(?:psm|c))\n")


class Example(NamedTuple):
    line: int
    files: dict[str, str]
    options: list[str]
    output: str | None


def read_examples(page: str) -> Iterator[Example]:
    files = {}
    for block in BLOCK.finditer(page):
        language, options, code = block.groups()
        if language == "prismio" and re.search(r"\bfn main\(", code):
            after = BLOCK.match(page, block.end() + len("\n\n"))
            yield Example(
                line=page.count("\n", 0, block.start()) + 1,
                files=files | {"main.psm": code},
                options=shlex.split(options),
                output=after[3] if after and after[1] == "text" else None,
            )
            files = {}
        elif name := FILE_NAME.match(code):
            files[name[1]] = code


def find_fault(refract: Path, example: Example) -> str | None:
    verb = "build" if example.output is None else "run"
    command = [refract, verb, "main.psm", "-O0", *example.options]
    with tempfile.TemporaryDirectory() as folder:
        for name, code in example.files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(code, "utf-8")
            if path.suffix == ".c":
                command += ["--native", name]
        ended = subprocess.run(
            command, cwd=folder, input="", capture_output=True, encoding="utf-8"
        )
    if ended.returncode != 0 or "warning[" in ended.stderr:
        return f"ended with status {ended.returncode}:\n{ended.stderr}"
    if example.output is not None and ended.stdout != example.output:
        return f"printed:\n{ended.stdout}"
    return None


def main() -> int:
    refract = Path(sys.argv[1]).resolve() / "bin/refract"
    count = failed = 0
    for page in sys.argv[2:]:
        for example in read_examples(Path(page).read_text("utf-8")):
            count += 1
            if fault := find_fault(refract, example):
                failed += 1
                print(f"{page}:{example.line}: {fault}")
    print(f"{count} examples, {failed} failed")
    return 0 if count and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
