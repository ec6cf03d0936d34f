"""Measures an SDK against its goals, and prints the table of docs/benchmarks.md.

The status is 1 if a goal is missed or something fails to work. ci/bench
installs the tools and calls this.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from os import cpu_count, uname
from pathlib import Path
from statistics import geometric_mean

from c_compiler import CCompiler
from large_program import generate
from library import PIPELINE, Library
from measure import BenchmarkError, Command, run, side_by_side, typical
from rows import Row, ratio
from shipping import Shipping
from twins import PROGRAMS, build_twins, race

HOST = f"{uname().machine}-linux-musl"
# One for each object format. Zig spells them as Refract does.
BUILD_TARGETS = [HOST, "x86_64-windows-gnu", "aarch64-macos", "wasm32-wasi"]
LARGE_PROGRAM_LINES = 10_000

# A build is over so soon that it takes more runs to give a steady figure.
BUILD_RUNS_FACTOR = 4


class Benchmarks:
    """Each public method is one group of rows."""

    def __init__(self, sdk: Path, zig: Path | None, runs: int, scratch: Path) -> None:
        self._sdk = sdk
        self._zig = zig
        self._runs = runs
        self._scratch = scratch
        self._output = scratch / "program"
        self.left_out: list[str] = []

    def _build(self, source: Path, *options: str, sdk: Path | None = None) -> Command:
        refract = (sdk or self._sdk) / "bin/refract"
        return [refract, "build", source, "-o", self._output, *options]

    def build_time(self) -> Iterator[Row]:
        if not self._zig:
            self.left_out.append("build times, for want of zig")
            return
        listed = json.loads(run([self._sdk / "bin/refract", "targets", "--json"])[1])
        installed = [target["name"] for target in listed if target["installed"]]
        for target in BUILD_TARGETS:
            if target not in installed:
                self.left_out.append(f"build time for {target}, which the SDK lacks")
                continue
            ours = self._build(PROGRAMS / "hello.psm", "--target", target)
            theirs: Command = [
                *(self._zig, "cc", "-O2", "-target", target),
                *(PROGRAMS / "hello.c", "-o", self._scratch / "twin"),
            ]
            side_by_side(ours, theirs, 2)  # Zig builds its C library at first.
            a, b = side_by_side(ours, theirs, self._runs * BUILD_RUNS_FACTOR)
            row = ratio(f"Build a hello for `{target}`", a.wall, b.wall, 0.8)
            yield row._replace(detail=f"{row.detail}; CPU time {a.cpu / b.cpu:.2f} ×")

    def first_build(self) -> Iterator[Row]:
        firsts, seconds = [], []
        for _ in range(self._runs):
            with tempfile.TemporaryDirectory(dir=self._scratch) as home:
                sdk = Path(home) / "sdk"
                shutil.copytree(self._sdk, sdk, symlinks=True)
                build = self._build(PROGRAMS / "hello.psm", sdk=sdk)
                command: Command = ["env", "-i", f"HOME={home}", *build]
                firsts.append(run(command)[0])
                seconds.append(run(command)[0])
        first, second = typical(firsts), typical(seconds)
        yield ratio("First build against the second", first.wall, second.wall, 1.5)

    def c_compiler(self) -> Iterator[Row]:
        compiler = CCompiler(self._sdk, self._runs, self._scratch)
        if self._zig:
            yield compiler.hello(self._zig, self._runs * BUILD_RUNS_FACTOR)
            yield compiler.first_cxx(self._zig)
        else:
            self.left_out.append("`cc` against zig, for want of it")
        if (self._sdk / f"sysroots/{uname().machine}-linux-gnu").is_dir():
            yield from compiler.lua()
        else:
            self.left_out.append("Lua, for want of the glibc target")

    def run_time(self) -> Iterator[Row]:
        ratios = []
        for source in sorted(PROGRAMS.glob("*.cpp")):
            if source == PIPELINE:
                continue
            twins = build_twins(self._sdk, source, self._scratch)
            ours, theirs = race(twins, self._runs)
            ratios.append(ours.cpu / theirs.cpu)
            yield ratio(f"Run `{source.stem}`", ours.cpu, theirs.cpu)
        yield Row(
            "Run time against C++", "geometric mean", geometric_mean(ratios), "×", 1.5
        )

    def library(self) -> Iterator[Row]:
        yield from Library(self._sdk, self._runs, self._scratch).rows()

    def size(self) -> Iterator[Row]:
        run(self._build(PROGRAMS / "hello.psm", "--target", HOST))
        size = self._output.stat().st_size
        yield Row("Size of a static hello", f"{size:,} bytes", size / 1e3, "KB", 15.68)

    def memory(self) -> Iterator[Row]:
        source = self._scratch / "large.psm"
        source.write_text(generate(LARGE_PROGRAM_LINES))
        cost, _ = run(self._build(source, "-O0"))
        run([self._output])
        measure = f"Peak memory, {LARGE_PROGRAM_LINES:,} lines at `-O0`"
        detail = f"in {cost.cpu:.2f} s of CPU time"
        yield Row(measure, detail, cost.peak_bytes / 1e6, "MB", 200)

    def shipping(self) -> Iterator[Row]:
        listed = json.loads(run([self._sdk / "bin/refract", "targets", "--json"])[1])
        if not all(target["installed"] for target in listed if target["inAll"]):
            self.left_out.append("shipping, for want of some targets")
            return
        runs = self._runs * BUILD_RUNS_FACTOR
        yield from Shipping(self._sdk, runs, self._scratch).rows()


GROUPS = {
    "build-time": Benchmarks.build_time,
    "first-build": Benchmarks.first_build,
    "cc": Benchmarks.c_compiler,
    "run-time": Benchmarks.run_time,
    "library": Benchmarks.library,
    "size": Benchmarks.size,
    "memory": Benchmarks.memory,
    "shipping": Benchmarks.shipping,
}


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else uname().machine}, {cpu_count()} cores"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--sdk", type=Path, required=True, metavar="DIR")
    add("--zig", type=Path, metavar="FILE", help="without it, no build times")
    add("--runs", type=int, default=7, metavar="N", help="of each program")
    add("--only", action="append", choices=GROUPS, help="may be repeated")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not (options.sdk / "bin/refract").is_file():
        parser.error(f"there is no {options.sdk}/bin/refract")
    return options


def main() -> int:
    options = parse_options()
    missed = False
    print("| Measure | Readings | Result | Goal |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory(prefix="refract-bench-") as scratch:
        benchmarks = Benchmarks(options.sdk, options.zig, options.runs, Path(scratch))
        for group in options.only or GROUPS:
            for row in GROUPS[group](benchmarks):
                print(row, flush=True)
                missed |= row.is_missed()
    print(f"\nMeasured on {describe_machine()}.")
    for what in benchmarks.left_out:
        print(f"Left out: {what}.")
    return 1 if missed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BenchmarkError, OSError) as error:
        sys.exit(f"error: {error}")
