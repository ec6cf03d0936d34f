"""Builds a Prismio file for libFuzzer, under AddressSanitizer, and runs it.

Usage: fuzz_prismio.py SDK FILE.psm [libFuzzer's arguments]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.append(str(TESTS / "sanitizers"))

from sanitize import TARGET, runtime_sources  # noqa: E402 - it needs that path.


def main():
    sdk, source, *arguments = sys.argv[1:]
    sdk, source = Path(sdk).resolve(), Path(source).resolve()
    runtime = [file for file in runtime_sources(sdk, "address") if file.stem != "main"]
    build = [sdk / "bin/refract", "build", source, "--verify", "--target", TARGET]
    mark = ["-passes=forceattrs", "-force-attribute=sanitize_address"]
    clang = ["clang-22", "-w", "-fuse-ld=lld", "-fsanitize=fuzzer,address"]
    clang += [
        "-D_GNU_SOURCE",
        "-DREFRACT_THREADS",
        f"-I{TESTS.parent}",
        "-Wl,--gc-sections",
        "-ffunction-sections",
    ]
    with tempfile.TemporaryDirectory(prefix="refract-fuzz-") as folder:
        for command in [
            [*build, "-o", "code.ll"],
            ["opt-22", *mark, "code.ll", "-o", "code.bc"],
            [*clang, "code.bc", *runtime, "-o", "fuzzer"],
        ]:
            subprocess.run(command, cwd=folder, check=True)
        return subprocess.run([f"{folder}/fuzzer", *arguments]).returncode


if __name__ == "__main__":
    sys.exit(main())
