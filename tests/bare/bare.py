"""Builds a freestanding program for some machine, and runs it as a Linux process."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SDK = Path(os.environ.get("SDK", HERE.parents[1] / "build/dev/sdk"))
SKIPPED = 77


class Machine(NamedTuple):
    cpu: str
    emulator: str
    options: str


# Each processor with and without its registers for floats.
MACHINES = [
    Machine("x86_64", "qemu-x86_64", "-O3"),
    Machine(
        "x86_64",
        "qemu-x86_64",
        "-O0 --target-features -sse,-sse2,-mmx,+soft-float --code-model kernel "
        "--no-red-zone",
    ),
    Machine("aarch64", "qemu-aarch64", "-O0 --code-model large"),
    Machine("aarch64", "qemu-aarch64", "-O3 --target-features -neon,-fp-armv8"),
    Machine("i686", "qemu-i386", "-O0"),
    Machine("i686", "qemu-i386", "-O3 --target-features +soft-float"),
]


def run(machine, source, *options):
    """The status and the output of a program that may import `modules/`."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(HERE / "modules", folder, dirs_exist_ok=True)
        shutil.copy(HERE / f"machines/{machine.cpu}.psm", f"{folder}/machine.psm")
        Path(folder, "app.psm").write_text(source)
        build = [SDK / "bin/refract", "build", "app.psm", *machine.options.split()]
        build += ["--freestanding", "--target", f"{machine.cpu}-unknown-none-elf"]
        subprocess.run(
            [*build, *options], cwd=folder, check=True, stdout=subprocess.PIPE
        )
        command = [machine.emulator, f"{folder}/app"]
        result = subprocess.run(command, stdout=subprocess.PIPE, timeout=60)
        return result.returncode, result.stdout.decode(errors="replace")


def main():
    built = os.environ.get("TARGETS")
    for machine in MACHINES:
        if built and f"{machine.cpu}-none" not in built.split(","):
            print(f"Skipped: the SDK was configured without {machine.cpu}-none")
            sys.exit(SKIPPED)
        if not shutil.which(machine.emulator):
            print(f"Skipped: {machine.emulator} is not on PATH")
            sys.exit(SKIPPED)
    unittest.main()
