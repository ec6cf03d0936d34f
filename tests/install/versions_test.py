"""Listing, switching, removing, verifying and repairing."""

import shutil
import unittest

from releases import OTHER, InstallTest
from sdk import HOST


class Versions(InstallTest):
    def test_there_is_no_default_server(self):
        self.refuses("there is no default server", "sdk", "install", "1.0.0")
        self.refuses("no version of Refract is installed", "sdk", "verify")
        self.refuses("offers no releases", *self.install("1.0.0", self.folder))
        self.refuses("has no target `z80`", *self.install("1.0.0"), "--target", "z80")
        self.refuses("was not installed from a release", "target", "add", OTHER)
        self.assertEqual(self.listed(), {})

    def test_the_first_is_the_default_until_it_is_removed(self):
        self.site.add("10.0.0")
        for version in ["2.0.0", "10.0.0", "1.0.0"]:
            self.refract(*self.install(version))
        lines = [f"{each}: {HOST}" for each in ["1.0.0", "2.0.0 (default)", "10.0.0"]]
        self.assertEqual(self.refract("sdk", "list").splitlines(), lines)
        self.refuses("`refract sdk install 3.0.0` adds it", "sdk", "use", "3.0.0")
        self.refract("sdk", "remove", "2.0.0")
        self.assertEqual(self.launch().stdout, "10.0.0\n")

    def test_the_launcher_is_that_of_the_newest_version(self):
        launcher = self.home / "bin/refract"
        self.refract(*self.install("2.0.0"))
        self.refract(*self.install("1.0.0"))
        self.assertTrue(launcher.read_bytes().endswith(b"2.0.0"))
        self.refract("sdk", "remove", "2.0.0")
        self.assertTrue(launcher.read_bytes().endswith(b"1.0.0"))

    def test_each_kind_of_damage_is_found_and_repaired(self):
        self.refract(*self.install("1.0.0"), "--target", "all")
        again = ["sdk", "install", "1.0.0"]
        self.assertIn("is installed and undamaged", self.refract(*again))
        sdk = self.home / "versions/1.0.0"
        for name, damage, message in [
            ("share/data", lambda path: path.write_text("date"), "has changed"),
            ("share/link", lambda path: path.unlink(), "is missing"),
            ("bin/refract", lambda path: path.chmod(0o644), "has changed"),
            (f"lib/{OTHER}", shutil.rmtree, "is missing"),
            ("share/new.h", lambda path: path.touch(), "`share/new.h` was added"),
            (".install/components/host", lambda path: path.write_text("["), "record"),
            (".install", shutil.rmtree, "record"),
            ("../../bin/refract", lambda path: path.write_text(""), "the launcher"),
        ]:
            with self.subTest(name=name):
                damage(sdk / name)
                self.assertIn(" ".join(again), self.refuses(message, "sdk", "verify"))
                self.refract(*again)
                self.refract("sdk", "verify")
                self.assertEqual(self.listed(), {"1.0.0": sorted([HOST, OTHER])})
                self.assert_tidy()

    def test_dangling_links_are_replaced(self):
        self.refract(*self.install("1.0.0"))
        shutil.rmtree(self.home / "store")
        (self.home / "default").unlink()
        (self.home / "default").symlink_to("nowhere")
        self.assertEqual(self.listed(), {})
        self.refract(*self.install("1.0.0"))
        self.assertEqual(self.launch().stdout, "1.0.0\n")


if __name__ == "__main__":
    unittest.main()
