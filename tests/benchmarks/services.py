"""Measures the HTTP server against Node's, and SHA-256 against OpenSSL's."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from inputs import MEGABYTE, prose, write_input
from measure import BenchmarkError, Command, run, side_by_side
from rows import Row, ratio
from twins import PROGRAMS, build, compare_outputs

SERVICES = PROGRAMS / "services"
WARM_SECONDS, LOAD_SECONDS = 3, 30


class Load(NamedTuple):
    rate: float  # Requests a second.
    warm_bytes: int
    peak_bytes: int


def requests_a_second(port: int, seconds: int) -> float:
    report = run(["wrk", "-t1", "-c200", f"-d{seconds}s", f"http://127.0.0.1:{port}/"])[
        1
    ].decode()
    rate = re.search(r"Requests/sec:\s*(\S+)", report)
    if not rate or re.search("Socket errors|Non-2xx", report):
        raise BenchmarkError(f"wrk met errors:\n{report}")
    return float(rate[1])


def peak_bytes(process: int) -> int:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def under_load(command: Command) -> Load:
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            port = int(server.stdout.readline())
            requests_a_second(port, WARM_SECONDS)
            warm = peak_bytes(server.pid)
            rate = requests_a_second(port, LOAD_SECONDS)
            return Load(rate, warm, peak_bytes(server.pid))
        finally:
            server.kill()


def server_rows(sdk: Path, scratch: Path) -> Iterator[Row]:
    ours = under_load([build(sdk, SERVICES / "hello_server", scratch)])
    node = under_load(["node", SERVICES / "hello_server.js"])
    detail = f"{ours.rate:,.0f} a second against {node.rate:,.0f}"
    yield Row(
        "Time for an HTTP request, against Node",
        detail,
        node.rate / ours.rate,
        "×",
        0.66,
    )
    detail = (
        f"{ours.peak_bytes / MEGABYTE:.1f} MB against {node.peak_bytes / MEGABYTE:.1f}"
    )
    yield Row(
        "That server's peak memory",
        detail,
        ours.peak_bytes / node.peak_bytes,
        "×",
        0.25,
    )
    detail = f"after {LOAD_SECONDS} s more, against after {WARM_SECONDS} s"
    yield Row(
        "Its growth under load", detail, ours.peak_bytes / ours.warm_bytes, "×", 1.1
    )


def digest_row(sdk: Path, runs: int, scratch: Path) -> Row:
    path = write_input(scratch, prose, 300)
    commands = [
        [build(sdk, SERVICES / "digest", scratch), path],
        ["openssl", "dgst", "-sha256", "-r", path],
    ]
    compare_outputs(commands)
    ours, theirs = side_by_side(*commands, runs)
    return ratio("SHA-256 of 300 MB, against `openssl dgst`", ours.cpu, theirs.cpu, 1.2)
