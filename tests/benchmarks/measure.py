"""Runs a command and reports what it cost."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

Command = Sequence[str | Path]


class BenchmarkError(Exception):
    """Something that was to be measured did not work."""


class Cost(NamedTuple):
    """Of a process, with the children that it waited for."""

    wall: float  # Seconds.
    cpu: float  # Seconds, user and system.
    peak_bytes: int  # Of the largest process.


def run(command: Command) -> tuple[Cost, bytes]:
    """The cost and the standard output of a command that must succeed."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=stdout, stderr=stderr)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            stderr.seek(0)
            raise BenchmarkError(
                f"`{shlex.join(map(str, command))}` ended with {process.returncode}\n"
                + stderr.read().decode(errors="replace")
            )
        stdout.seek(0)
        cpu = usage.ru_utime + usage.ru_stime
        return Cost(wall, cpu, usage.ru_maxrss * 1024), stdout.read()


def typical(costs: Sequence[Cost]) -> Cost:
    return Cost(
        median(cost.wall for cost in costs),
        median(cost.cpu for cost in costs),
        max(cost.peak_bytes for cost in costs),
    )


def in_turns(commands: Sequence[Command], runs: int) -> list[Cost]:
    """They take turns, so that a busy spell of the machine slows them all."""
    rounds = [[run(command)[0] for command in commands] for _ in range(runs)]
    return [typical(costs) for costs in zip(*rounds, strict=True)]


def side_by_side(ours: Command, theirs: Command, runs: int) -> tuple[Cost, Cost]:
    first, second = in_turns([ours, theirs], runs)
    return first, second


def own_peak_bytes(command: Command) -> int:
    """`wait4` would never report less than this script's own memory."""
    with tempfile.NamedTemporaryFile("r") as report:
        run(["/usr/bin/time", "--format=%M", f"--output={report.name}", *command])
        return int(report.read()) * 1024
