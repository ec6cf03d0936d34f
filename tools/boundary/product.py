"""What the rules read of a checkout, and of the SDK that was built from it."""

import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

# A character literal is matched only so that a quote in it starts no string.
TOKEN = re.compile(r"""//[^\n]*|'(?:\\.|[^'\\\n])'|"((?:\\.|[^"\\\n])*)\"""")
PLATFORM_BLOCK = re.compile(
    r"^(linux|macos|windows) \{$.*?^\}", re.MULTILINE | re.DOTALL
)
EXTERN = re.compile(r"extern fn (\w+)\(([^)]*)\)(?: -> ([^\n]+))?")


class Extern(NamedTuple):
    # Of the platform block that it stands in, or empty.
    system: str
    name: str
    # As `text: String borrow`.
    params: list[str]
    result: str


def without_comments(text: str) -> str:
    return TOKEN.sub(lambda token: "" if token[0].startswith("//") else token[0], text)


@dataclass
class Product:
    checkout: Path
    sdk: Path

    def text(self, path: str) -> str:
        return (self.checkout / path).read_text()

    def library(self) -> dict[Path, str]:
        files = sorted((self.checkout / "std").glob("*.psm"))
        return {file: without_comments(file.read_text()) for file in files}

    def externs(self) -> Iterator[Extern]:
        whole = "\n".join(self.library().values())
        blocks = [(block[1], block[0]) for block in PLATFORM_BLOCK.finditer(whole)]
        for system, text in [("", PLATFORM_BLOCK.sub("", whole)), *blocks]:
            for name, params, result in EXTERN.findall(text):
                listed = [param.strip() for param in params.split(",") if param.strip()]
                yield Extern(system, name, listed, result)

    def literals(self, *folders: str) -> Iterator[tuple[Path, str]]:
        """The string literals of the C++ under these folders."""
        for folder in folders:
            for file in sorted((self.checkout / folder).rglob("*")):
                if file.suffix in (".cpp", ".h"):
                    for token in TOKEN.finditer(file.read_text()):
                        if token[1]:
                            yield file.relative_to(self.checkout), token[1]

    def refract(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [self.sdk / "bin/refract", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    def targets(self) -> list[dict[str, Any]]:
        return list(json.loads(self.refract("targets", "--json").stdout))
