"""Runs test programs under AddressSanitizer or ThreadSanitizer.

`refract build -o NAME.ll` gives a program's optimised code with all that it uses of
`std`. Clang instruments that and the runtime's sources, so no access goes unseen.
A program must do what its comments expect, and draw no report that they do not.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]
sys.path.insert(0, str(HERE.parent / "support"))

from program import Program, TestError, find_entries  # noqa: E402
from run import execute  # noqa: E402
from sdk import HOST  # noqa: E402
from verdict import describe_ending, judge_build, judge_run  # noqa: E402

# The sanitizers need the machine's own C library.
TARGET = HOST.replace("musl", "gnu")
SECONDS = 120
ENVIRONMENT = {
    # Leaks are the ledger's business.
    "ASAN_OPTIONS": "detect_leaks=0:exitcode=66",
    "TSAN_OPTIONS": "halt_on_error=1:exitcode=66:atexit_sleep_ms=0",
}


def runtime_sources(sdk: Path, sanitizer: str) -> list[Path]:
    """Those of the SDK's runtime for threads. Free lists would blind `address`."""
    archive = sdk / "lib" / HOST / "librefract-threads.a"
    members = subprocess.check_output(["llvm-ar-22", "t", archive], text=True).split()
    stems = {member.split(".")[0] for member in members if "musl" not in member}
    if sanitizer == "address":
        stems = stems - {"heap_threads"} | {"heap_malloc"}
    files = [*CHECKOUT.glob("runtime/*.c"), *CHECKOUT.glob("runtime/os/*.c")]
    files.append(HERE / "heap_malloc.c")
    return [file for file in files if file.stem in stems]


def call(command: list[object], folder: Path) -> None:
    outcome = execute([str(word) for word in command], folder, SECONDS)
    if outcome.status != 0:
        raise TestError(f"{command[0]} {describe_ending(outcome)}")


class Sanitizer:
    def __init__(self, name: str, sdk: Path, folder: Path) -> None:
        self._name = name
        self._refract = str(sdk / "bin/refract")
        self._clang = ["clang-22", f"-fsanitize={name}", "-w"]
        flags = ["-c", "-D_GNU_SOURCE", "-DREFRACT_THREADS", f"-I{CHECKOUT}"]
        call([*self._clang, *flags, *runtime_sources(sdk, name)], folder)
        self._runtime = sorted(folder.glob("*.o"))

    def test(self, program: Program, folder: Path) -> None:
        natives = [flag for flag in program.flags if flag.endswith(".c")]
        flags = [flag for flag in program.flags if flag not in ["--native", *natives]]
        # With `--verify` the code calls the allocator, and inlines no free list.
        build = [self._refract, "build", str(program.entry), "-O3", "--verify", *flags]
        build += ["--target", TARGET, "-o", "code.ll", "--diagnostic-format", "json"]
        judge_build(program, execute(build, folder, SECONDS))

        mark = ["-passes=forceattrs", f"-force-attribute=sanitize_{self._name}"]
        call(["opt-22", *mark, "code.ll", "-o", "code.bc"], folder)
        inputs = ["code.bc", *natives, *self._runtime]
        call([*self._clang, "-fuse-ld=lld", *inputs, "-o", "program"], folder)

        run = execute([str(folder / "program")], folder, SECONDS, program.input())
        if "Sanitizer" in run.stderr and "Sanitizer" not in "".join(program.stderr):
            raise TestError(run.stderr)
        judge_run(program, run, check_ledger=False)


def fits(program: Program) -> bool:
    """Whether it runs, and does so without the ledger."""
    return not program.is_refused and "--verify" not in program.flags


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sanitizer", choices=["address", "thread"])
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("--sdk", type=Path, default=CHECKOUT / "build/dev/sdk")
    options = parser.parse_args()
    os.environ.update(ENVIRONMENT)

    entries = [entry for path in options.paths for entry in find_entries(path)]
    programs = list(filter(fits, map(Program, entries)))
    failed = 0
    with tempfile.TemporaryDirectory(prefix="refract-test-") as scratch:
        sanitizer = Sanitizer(options.sanitizer, options.sdk.resolve(), Path(scratch))
        for program in programs:
            try:
                sanitizer.test(program, Path(tempfile.mkdtemp(dir=scratch)))
            except TestError as error:
                print(f"FAIL {program.entry}: {error}", flush=True)
                failed += 1
    print(f"{len(programs) - failed} passed, {failed} failed")
    return 1 if failed or not programs else 0


if __name__ == "__main__":
    sys.exit(main())
