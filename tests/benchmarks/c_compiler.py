"""Measures `refract cc` against `zig cc` and against Debian's Clang."""

import shutil
import tempfile
from collections.abc import Iterator
from os import cpu_count, uname
from pathlib import Path

from measure import Command, run, side_by_side, typical
from rows import Row, ratio
from twins import PROGRAMS

ROOT = Path(__file__).resolve().parents[2]
MUSL = f"{uname().machine}-linux-musl"


class CCompiler:
    def __init__(self, sdk: Path, runs: int, scratch: Path) -> None:
        self._sdk = sdk.resolve()
        self._runs = runs
        self._scratch = scratch

    def hello(self, zig: Path, runs: int) -> Row:
        words: Command = ["cc", "-O2", "-target", MUSL, PROGRAMS / "hello.c", "-o"]
        ours: Command = [self._sdk / "bin/refract", *words, self._scratch / "ours"]
        theirs: Command = [zig, *words, self._scratch / "theirs"]
        side_by_side(ours, theirs, 2)  # Zig builds its C library at first.
        a, b = side_by_side(ours, theirs, runs)
        return ratio("`cc`: a C hello for musl", a.wall, b.wall, 0.5)

    def first_cxx(self, zig: Path) -> Row:
        """Once only, since Zig takes a minute."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as home:
            sdk = Path(home) / "sdk"
            shutil.copytree(self._sdk, sdk, symlinks=True)
            caches = [
                f"ZIG_{kind}_CACHE_DIR={home}/zig" for kind in ("GLOBAL", "LOCAL")
            ]
            env = ["env", f"HOME={home}", *caches]
            words: Command = ["c++", "-O2", "-target", MUSL, PROGRAMS / "hello.cc"]
            ours, _ = run([*env, sdk / "bin/refract", *words, "-o", f"{home}/ours"])
            theirs, _ = run([*env, zig, *words, "-o", f"{home}/theirs"])
        return ratio("`c++`: the first build for a target", ours.wall, theirs.wall, 0.1)

    def lua(self) -> Iterator[Row]:
        lock = ROOT / "tests/projects/inputs.lock"
        source = run([ROOT / "sysroots/input", "--lock", lock, "lua", "."])[1]
        folder = self._scratch / "lua"
        shutil.copytree(source.decode().strip(), folder)

        make: Command = ["make", "-B", f"-j{cpu_count()}", "-C", folder, "linux"]
        launcher = self._sdk / f"bin/{uname().machine}-linux-gnu-cc"
        pairs = [
            [run([*make, f"CC={cc} -std=gnu99"])[0] for cc in (launcher, "clang-22")]
            for _ in range(self._runs)
        ]
        ours, theirs = (typical(costs) for costs in zip(*pairs, strict=True))
        row = ratio("`cc`: all of Lua, against `clang-22`", ours.wall, theirs.wall, 1)
        yield row._replace(
            detail=f"{row.detail}; CPU time {ours.cpu / theirs.cpu:.2f} ×"
        )
        yield Row(
            "Peak memory in that build",
            f"{ours.peak_bytes / 1e6:.0f} MB against {theirs.peak_bytes / 1e6:.0f} MB",
            ours.peak_bytes / theirs.peak_bytes,
            "×",
            1,
        )
