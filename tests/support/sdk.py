"""What the harness needs to know of an SDK: its compiler and its descriptors."""

import os
import shutil
import tomllib
from pathlib import Path
from typing import Any

HOST = f"{os.uname().machine}-linux-musl"

# Every target has these, so no descriptor lists them.
UNIVERSAL_CAPABILITIES = ["files", "clock"]
CAPABILITIES = ["threads", "processes", "sockets", "dynamic-libraries"]


class Skipped(Exception):  # noqa: N818 - a skip is not an error
    """A test cannot be carried out here."""


class Target:
    def __init__(self, sdk: Path, name: str) -> None:
        self.name = name
        self._sdk = sdk
        self._keys: dict[str, Any] = {}
        self._apply(name)
        self.capabilities = UNIVERSAL_CAPABILITIES + self._keys.get("capabilities", [])
        self.suffix: str = self._keys.get("executable_suffix", "")
        self.in_all: bool = self._keys.get("in_all", False)
        self.runner: list[str] = self._keys.get("runner", {}).get("command", [])
        self.is_native = (
            self._keys["triple"].startswith(f"{os.uname().machine}-")
            and self._keys["system"] == "linux"
        )

    def _apply(self, name: str) -> None:
        keys = tomllib.loads((self._sdk / "targets" / f"{name}.toml").read_text())
        for base in keys.pop("inherits", []):
            self._apply(base)
        merge(self._keys, keys)

    def can_run(self) -> bool:
        """Whether there is a way to run its programs, installed or not."""
        return self.is_native or bool(self.runner)

    def launcher(self) -> list[str]:
        """The words that go before a program's path."""
        if self.is_native:
            return []
        if not shutil.which(self.runner[0]):
            package = self._keys["runner"]["package"]
            raise Skipped(f"built, but `{self.runner[0]}` ({package}) is not on PATH")
        sysroot = self._sdk / "sysroots" / self._keys["sysroot"]
        return [
            word.replace("{sdk}", str(self._sdk)).replace("{sysroot}", str(sysroot))
            for word in self.runner
        ]


def merge(into: dict[str, Any], keys: dict[str, Any]) -> None:
    """Applies a descriptor over its bases, by the rule in targets/descriptor.h."""
    for key, value in keys.items():
        if isinstance(value, dict):
            merge(into.setdefault(key, {}), value)
        elif isinstance(value, list):
            into.setdefault(key, []).extend(value)
        else:
            into[key] = value


def target_names(sdk: Path) -> list[str]:
    """Of the targets that have an operating system."""
    names = sorted(path.stem for path in (sdk / "targets").glob("*.toml"))
    return [name for name in names if not name.endswith("-none")]
