"""Makes releases with tarfile, zstd and minisign, and so none of Refract's code."""

import hashlib
import io
import json
import os
import random
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from sdk import HOST

SDK = Path(os.environ["SDK"])
OTHER = "wasm32-wasi"


def entry(name, data=b"", mode=0o644, kind=tarfile.REGTYPE, link=""):
    info = tarfile.TarInfo(name)
    info.size, info.mode, info.type, info.linkname = len(data), mode, kind, link
    return info, data


def host_entries(version):
    """Its compiler prints its version, its arguments, and a line of its input."""
    script = f"""#!/bin/sh
echo {version} "$@"
[ "$1" != wait ] || {{ read -r _ && cat "${{0%/*}}/../share/data"; }}
"""
    launcher = (SDK / "libexec/refract-launcher").read_bytes() + version.encode()
    return [
        entry("bin/refract", script.encode(), 0o755),
        entry("libexec/refract-launcher", launcher, 0o755),
        entry("share/data", b"data"),
        entry("share/link", kind=tarfile.SYMTYPE, link="../share/data"),
    ]


def target_entries(target):
    return [entry(f"lib/{target}/std.section", random.Random(0).randbytes(100_000))]


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.key = folder.with_suffix(".pub")
        self._secret = folder.with_suffix(".key")
        self.index = {"formatVersion": 1, "releases": []}
        folder.mkdir()
        self._minisign("-G", "-W", "-p", self.key)

    def _minisign(self, *arguments):
        command = ["minisign", "-s", self._secret, *arguments]
        subprocess.run(command, check=True, capture_output=True)

    def add(self, version, more=()):
        """`more` goes into the host's component."""
        parts = {"host": [*host_entries(version), *more]}
        parts |= {target: target_entries(target) for target in [HOST, OTHER]}
        components = [self._component(version, *part) for part in parts.items()]
        release = {"version": version, "host": HOST, "otherFiles": []}
        self.index["releases"].append(release | {"components": components})
        self.sign()
        return self.index["releases"][-1]

    def _component(self, version, name, entries):
        tar = io.BytesIO()
        with tarfile.open(fileobj=tar, mode="w", format=tarfile.GNU_FORMAT) as file:
            for info, data in entries:
                file.addfile(info, io.BytesIO(data))
        packed = subprocess.check_output(["zstd", "-1"], input=tar.getvalue())
        path = self.folder / f"{version}-{name}.tar.zst"
        path.write_bytes(packed)
        digest = hashlib.sha256(packed).hexdigest()
        return {
            "name": name,
            "aliases": [],
            "inAll": name != "host",
            "archive": {"name": path.name, "size": len(packed), "sha256": digest},
            "unpackedSize": sum(len(data) for _, data in entries),
        }

    def sign(self):
        (self.folder / "index.json").write_text(json.dumps(self.index))
        self._minisign("-S", "-m", self.folder / "index.json")


class InstallTest(unittest.TestCase):
    """Has a site with two versions, and a home that does not exist yet."""

    def setUp(self):
        name = self.enterContext(tempfile.TemporaryDirectory(prefix="refract-test-"))
        self.folder = Path(name).resolve()
        self.home = self.folder / "a home"
        self.env = {"PATH": os.environ["PATH"], "REFRACT_HOME": str(self.home)}
        self.site = Site(self.folder / "site")
        self.site.add("1.0.0")
        self.site.add("2.0.0")

    def call(self, *command, status=0, cwd=None):
        ended = subprocess.run(
            command,
            env=self.env,
            cwd=cwd or self.folder,
            capture_output=True,
            text=True,
            timeout=60,
        )
        if status is not None:
            self.assertEqual(ended.returncode, status, ended.stderr)
        return ended

    def refract(self, *arguments):
        return self.call(SDK / "bin/refract", *arguments).stdout

    def refuses(self, message, *arguments):
        errors = self.call(SDK / "bin/refract", *arguments, status=1).stderr
        self.assertIn(message, errors)
        return errors

    def launch(self, *arguments, **options):
        return self.call(self.home / "bin/refract", *arguments, **options)

    def install(self, version, source=None):
        """The arguments that do so."""
        origin = ["--from", source or self.site.folder, "--public-key", self.site.key]
        return ["sdk", "install", version, *origin]

    def listed(self):
        found = json.loads(self.refract("sdk", "list", "--json"))
        return {each["version"]: each["targets"] for each in found}

    def assert_tidy(self):
        """Nothing is left but the versions that are listed."""
        self.assertEqual(len(list(self.home.glob("store/*"))), len(self.listed()))
        self.assertFalse(os.path.lexists(self.home / "pending"))
