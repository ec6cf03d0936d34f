"""Kills the installer, or fills its disk, at every step that changes a file."""

import re
import shutil
import subprocess
import unittest
from collections import Counter

from releases import OTHER, SDK, InstallTest
from sdk import HOST
from server import Server

CREATIONS = ["write", "mkdir", "rename", "symlink", "link", "fsync", "syncfs"]
REMOVALS = ["unlink", "unlinkat", "rmdir"]
KILL = "signal=KILL"
FULL_DISK = "error=ENOSPC"


class EveryStep(InstallTest):
    def trace(self, arguments, *options):
        command = ["strace", "-o", self.folder / "trace", *options]
        return self.call(*command, SDK / "bin/refract", *arguments, status=None)

    def interrupt(self, arguments, fault, after, rerun_status=0):
        """After each fault the versions are as before or as `after`, and work."""
        before = self.listed()
        start = self.folder / "start"
        self.home.mkdir(exist_ok=True)
        shutil.copytree(self.home, start, symlinks=True)
        calls = CREATIONS + (REMOVALS if fault == KILL else [])
        self.trace(arguments, "-e", f"trace={','.join(calls)}")
        trace = (self.folder / "trace").read_text()
        counts = Counter(re.findall(r"^(\w+)\(", trace, re.MULTILINE))

        outcomes = []
        for call, number in [(c, n + 1) for c in counts for n in range(counts[c])]:
            with self.subTest(call=call, number=number):
                shutil.rmtree(self.home)
                shutil.copytree(start, self.home, symlinks=True)
                inject = f"inject={call}:{fault}:when={number}"
                ended = self.trace(arguments, "-e", f"trace={call}", "-e", inject)
                self.check_ending(ended, fault)
                listed = self.listed()
                outcomes.append(listed)
                self.assertIn(listed, [before, after])
                if listed:
                    self.assertIn(self.launch().stdout.strip(), listed)
                    self.refract("sdk", "verify")
                status = rerun_status if listed == after else 0
                self.call(SDK / "bin/refract", *arguments, status=status)
                self.assertEqual(self.listed(), after)
                self.refract("sdk", "verify")
                self.assert_tidy()
        self.assertIn(before, outcomes)
        self.assertIn(after, outcomes)

    def check_ending(self, ended, fault):
        if fault == KILL:
            self.assertEqual(ended.returncode, -9)
        elif ended.returncode != 0:
            self.assertEqual(ended.returncode, 1)
            self.assertIn("No space left on device", ended.stderr)

    def test_first_install_killed(self):
        self.interrupt(self.install("1.0.0"), KILL, {"1.0.0": [HOST]})

    def upgrade(self, fault):
        self.refract(*self.install("1.0.0"))
        after = {"1.0.0": [HOST], "2.0.0": [HOST]}
        self.interrupt(self.install("2.0.0"), fault, after)

    def test_upgrade_killed(self):
        self.upgrade(KILL)

    def test_upgrade_on_a_full_disk(self):
        self.upgrade(FULL_DISK)

    def test_new_target_killed(self):
        self.refract(*self.install("1.0.0"))
        arguments = ["sdk", "install", "1.0.0", "--target", OTHER]
        self.interrupt(arguments, KILL, {"1.0.0": sorted([HOST, OTHER])})

    def test_removal_of_the_default_killed(self):
        self.refract(*self.install("2.0.0"))
        self.refract(*self.install("1.0.0"))
        arguments = ["sdk", "remove", "2.0.0"]
        self.interrupt(arguments, KILL, {"1.0.0": [HOST]}, rerun_status=1)


class Downloads(InstallTest):
    FILE = "2.0.0-host.tar.zst"

    def setUp(self):
        super().setUp()
        self.server = Server(self.site.folder).start()
        self.addCleanup(self.server.stop)
        self.refract(*self.install("1.0.0", self.server.url))
        self.upgrade = ["sdk", "install", "2.0.0"]

    def cut(self):
        self.server.cut[self.FILE] = 5000
        self.refuses("the same command goes on from there", *self.upgrade)
        self.assertEqual(list(self.listed()), ["1.0.0"])
        self.assertEqual(self.launch().stdout, "1.0.0\n")
        self.server.cut.clear()

    def offsets_of_a_rerun(self):
        self.server.requests.clear()
        self.refract(*self.upgrade)
        self.refract("sdk", "verify", "2.0.0")
        self.assertFalse((self.home / "downloads").exists())
        return [offset for name, offset in self.server.requests if name == self.FILE]

    def test_resumes(self):
        self.cut()
        self.assertEqual(self.offsets_of_a_rerun(), [5000])

    def test_starts_again_if_the_server_cannot_resume(self):
        self.cut()
        self.server.takes_ranges = False
        self.assertEqual(self.offsets_of_a_rerun(), [5000, 0])

    def test_starts_again_if_the_first_part_was_wrong(self):
        self.cut()
        next(self.home.glob("downloads/*")).write_bytes(bytes(5000))
        self.assertEqual(self.offsets_of_a_rerun(), [5000, 0])

    def test_stops_a_server_that_never_ends(self):
        self.server.endless = {self.FILE}
        self.refuses("has more bytes", *self.upgrade)
        self.server.endless = {"index.json"}
        self.refuses("is over the limit", *self.upgrade)

    def test_shows_a_bar_only_on_a_terminal(self):
        command = f"{SDK}/bin/refract sdk install 2.0.0"
        shown = self.call("script", "--quiet", "--command", command, "/dev/null").stdout
        self.assertIn("[##########] 100%", shown)
        errors = self.call(SDK / "bin/refract", *self.upgrade, "--target", OTHER).stderr
        self.assertEqual(errors, f"Fetching 2.0.0-{OTHER}.tar.zst (0.1 MB)\n")

    def test_tells_three_failures_apart(self):
        self.refuses(
            "has no version 3.0.0; it has 1.0.0, 2.0.0", "sdk", "install", "3.0.0"
        )
        (self.site.folder / self.FILE).unlink()
        self.refuses("the index is stale", *self.upgrade)
        self.server.stop()
        self.refuses("cannot reach the server", *self.upgrade)
        self.assertEqual(self.launch().stdout, "1.0.0\n")
        self.env["PATH"] = ""
        self.refuses("needs `curl`", *self.upgrade)


class AtOnce(InstallTest):
    def test_installs_all_end_well(self):
        requests = [self.install(version) for version in ["1.0.0", "2.0.0"] * 2]
        requests[0] += ["--target", OTHER]
        processes = [
            subprocess.Popen([SDK / "bin/refract", *request], env=self.env)
            for request in requests
        ]
        self.assertEqual([process.wait() for process in processes], [0] * 4)
        expected = {"1.0.0": sorted([HOST, OTHER]), "2.0.0": [HOST]}
        self.assertEqual(self.listed(), expected)
        self.refract("sdk", "verify")
        self.assert_tidy()

    def test_a_running_version_outlasts_a_change_and_its_removal(self):
        self.refract(*self.install("1.0.0"))
        self.refract(*self.install("2.0.0"))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [self.home / "bin/refract", "wait"]
        with subprocess.Popen(command, env=self.env, **pipes) as running:
            self.assertEqual(running.stdout.readline(), "1.0.0 wait\n")
            self.refract("sdk", "install", "1.0.0", "--target", OTHER)
            self.refract("sdk", "remove", "1.0.0")
            self.assertEqual(running.communicate("\n")[0], "data")
        self.refract("sdk", "use", "2.0.0")
        self.assert_tidy()


if __name__ == "__main__":
    unittest.main()
