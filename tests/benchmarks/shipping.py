"""Measures a release, its installation, the launcher, projects and packages."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from measure import Command, run, side_by_side
from rows import Row, ratio, readings

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
VERSION = "1.0.0"


class Shipping:
    def __init__(self, sdk: Path, runs: int, scratch: Path) -> None:
        self._runs = runs
        self._scratch = scratch
        self._home = scratch / "home"
        self._refract = sdk.resolve() / "bin/refract"

    def _command(self, *words: str | Path, folder: Path | None = None) -> Command:
        where = ["-C", folder or self._scratch, f"REFRACT_HOME={self._home}"]
        return ["env", *where, self._refract, *words]

    def rows(self) -> Iterator[Row]:
        yield from self._release()
        yield self._launcher()
        yield self._project()
        yield self._sections()

    def _release(self) -> Iterator[Row]:
        run(self._command("release", "keygen", "--key", "key"))
        create = ["release", "create", "--key", "key", "--out-dir", "site"]
        cost, _ = run(self._command(*create, "--version", VERSION))
        site = self._scratch / "site"
        size = (site / f"refract-{VERSION}-host.tar.zst").stat().st_size
        whole = sum(path.stat().st_size for path in site.iterdir())
        detail = f"the release is {whole / 1e6:.0f} MB, made in {cost.wall:.0f} s"
        yield Row("Size of the host component", detail, size / 1e6, "MB", 60)

        install = ["sdk", "install", VERSION, "--from", "site", "--target", "all"]
        cost, _ = run(self._command(*install, "--public-key", "key.pub"))
        measure = "Peak memory, installing nine targets"
        yield Row(measure, f"in {cost.wall:.1f} s", cost.peak_bytes / 1e6, "MB", 150)

    def _launcher(self) -> Row:
        launched, direct = side_by_side(
            ["env", "-i", self._home / "bin/refract", "--version"],
            ["env", "-i", self._home / f"versions/{VERSION}/bin/refract", "--version"],
            self._runs * 4,
        )
        added = (launched.wall - direct.wall) * 1000
        detail = readings(launched.wall, direct.wall)
        return Row("Time that the launcher adds", detail, added, "ms", 3)

    def _project(self) -> Row:
        project = self._scratch / "project"
        shutil.copytree(FIXTURES / "geo", project / "geo")
        shutil.copy(FIXTURES / "uses_geo.psm", project)
        (project / "c.c").write_text("#include <stdio.h>\n#include <stdlib.h>\n")
        (project / "build.ums").write_text(
            """project { name = "app" version = "1.0.0" prismio = "0.3" }
            dependencies { implementation("geo", "1", "geo.plib") }
            targets {
                executable("app") { entry = "uses_geo.psm" native { source("c.c") } }
            }"""
        )
        create = ["package", "create", "geo", "--name", "geo", "--version", VERSION]
        run(self._command(*create, folder=project))
        build = self._command("build", folder=project)
        run(build)
        ours, floor = side_by_side(build, self._command("--version"), self._runs)
        goal = round(1.5 * floor.wall * 1000 + 10, 1)
        detail = readings(ours.wall, floor.wall)
        return Row(
            "Build a project with no change", detail, ours.wall * 1000, "ms", goal
        )

    def _sections(self) -> Row:
        builds = []
        for name, targets in [("nine.plib", ["--target", "all"]), ("one.plib", [])]:
            create: Command = ["package", "create", FIXTURES / "geo", "-o", name]
            run(self._command(*create, "--name", "geo", "--version", VERSION, *targets))
            program = FIXTURES / "uses_geo.psm"
            builds.append(self._command("build", program, "-O0", "--package", name))
        nine, one = side_by_side(builds[0], builds[1], self._runs)
        return ratio(
            "Use a package of nine sections, against one", nine.wall, one.wall, 1.1
        )
