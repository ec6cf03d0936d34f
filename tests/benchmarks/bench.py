"""Measures an SDK against its goals, and prints the tables of docs/performance.md.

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

import chart
import services
import workloads
from builds import HELLO_GOALS, Builds
from c_compiler import CCompiler
from large_program import generate
from library import Library
from measure import BenchmarkError, Command, run, typical
from rows import Row, ratio
from shipping import Shipping
from twins import PROGRAMS

HOST = f"{uname().machine}-linux-musl"
LARGE_PROGRAM_LINES = 10_000

# A build is over so soon that it takes more runs to give a steady figure.
BUILD_RUNS_FACTOR = 4


class Benchmarks:
    """Each public method is one group of rows."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self._sdk = options.sdk
        self._zig = options.zig
        self._runs = options.runs
        self._workloads = options.workload or sorted(workloads.SOURCES)
        self._chart = options.chart
        listed = json.loads(run([self._sdk / "bin/refract", "targets", "--json"])[1])
        self._missing = {target["name"] for target in listed if not target["installed"]}
        self._has_all = all(target["installed"] for target in listed if target["inAll"])
        self._scratch = scratch
        self._output = scratch / "program"
        self.left_out: list[str] = []

    def _build(self, source: Path, *options: str, sdk: Path | None = None) -> Command:
        refract = (sdk or self._sdk) / "bin/refract"
        return [refract, "build", source, "-o", self._output, *options]

    def hello(self) -> Iterator[Row]:
        builds = Builds(self._sdk, self._scratch)
        runs = self._runs * BUILD_RUNS_FACTOR
        for target in HELLO_GOALS:
            if self._zig and target not in self._missing:
                yield from builds.hello(target, self._zig, runs)
            else:
                self.left_out.append(f"a hello for {target}, for want of it or of zig")
        if self._has_all:
            yield builds.all_targets(runs)
        else:
            self.left_out.append("a hello for all nine, for want of some targets")

    def long_program(self) -> Iterator[Row]:
        yield from Builds(self._sdk, self._scratch).long_program(self._runs)

    def scaling(self) -> Iterator[Row]:
        yield from Builds(self._sdk, self._scratch).scaling(min(self._runs, 3))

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
        results = []
        for name in self._workloads:
            results.append(
                workloads.measure(self._sdk, name, self._runs, self._scratch)
            )
            yield results[-1].row()
        yield from workloads.means(results)
        if self._chart:
            self._chart.write_text(chart.draw(results))

    def library(self) -> Iterator[Row]:
        yield from Library(self._sdk, self._runs, self._scratch).rows()

    def services(self) -> Iterator[Row]:
        yield from services.server_rows(self._sdk, self._scratch)
        yield services.digest_row(self._sdk, self._runs, self._scratch)

    def size(self) -> Iterator[Row]:
        run(self._build(PROGRAMS / "hello.psm", "--target", HOST))
        size = self._output.stat().st_size
        yield Row("Size of a static hello", f"{size:,} bytes", size / 1e3, "KB", 12)

    def memory(self) -> Iterator[Row]:
        source = self._scratch / "large.psm"
        source.write_text(generate(LARGE_PROGRAM_LINES))
        cost, _ = run(self._build(source, "-O0"))
        run([self._output])
        measure = f"Peak memory, {LARGE_PROGRAM_LINES:,} lines at `-O0`"
        detail = f"in {cost.cpu:.2f} s of CPU time"
        yield Row(measure, detail, cost.peak_bytes / 1e6, "MB", 200)

    def shipping(self) -> Iterator[Row]:
        if not self._has_all:
            self.left_out.append("shipping, for want of some targets")
            return
        runs = self._runs * BUILD_RUNS_FACTOR
        yield from Shipping(self._sdk, runs, self._scratch).rows()


GROUPS = {
    "run-time": Benchmarks.run_time,
    "hello": Benchmarks.hello,
    "first-build": Benchmarks.first_build,
    "long-program": Benchmarks.long_program,
    "scaling": Benchmarks.scaling,
    "cc": Benchmarks.c_compiler,
    "library": Benchmarks.library,
    "services": Benchmarks.services,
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
    add(
        "--workload",
        action="append",
        choices=sorted(workloads.SOURCES),
        metavar="NAME",
        help="leave out the other programs of `run-time`; may be repeated",
    )
    add("--chart", type=Path, metavar="FILE", help="draw the run times, as SVG")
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
        benchmarks = Benchmarks(options, Path(scratch))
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
