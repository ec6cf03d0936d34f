"""Which version the launcher starts, and what it says when it cannot."""

import unittest

from releases import InstallTest


class Launcher(InstallTest):
    def setUp(self):
        super().setUp()
        self.site.add("3.0.0-rc.1")
        self.site.add("4.0.0+build.5")
        for release in self.site.index["releases"]:
            self.refract(*self.install(release["version"]))
        self.pin = self.folder / ".refract-version"

    def test_the_order_of_choices(self):
        below = self.folder / "a/b"
        below.mkdir(parents=True)

        def started(*arguments):
            return self.launch(*arguments, cwd=below).stdout

        self.assertEqual(started("two words", "+x"), "1.0.0 two words +x\n")
        self.pin.write_bytes(b"\xef\xbb\xbf 2.0.0\r\n")
        self.assertEqual(started(), "2.0.0\n")
        (below.parent / self.pin.name).write_text("1.0.0")
        self.assertEqual(started(), "1.0.0\n")
        self.env["REFRACT_VERSION"] = "3.0.0-rc.1"
        self.assertEqual(started(), "3.0.0-rc.1\n")
        self.assertEqual(started("+4.0.0+build.5", "build"), "4.0.0+build.5 build\n")

    def test_a_missing_version_names_its_command_which_any_version_runs(self):
        self.pin.write_text("9.0.0\n")
        errors = self.launch("build", status=1).stderr
        self.assertIn(f"which `{self.pin}` asks for", errors)
        self.assertIn("run `refract sdk install 9.0.0`", errors)
        self.assertIn(
            " sdk install 9.0.0", self.launch("sdk", "install", "9.0.0").stdout
        )

    def test_a_choice_is_never_a_path(self):
        for text in ["../versions/2.0.0", "2.0.0/../1.0.0", "", "\x1b[2J"]:
            self.pin.write_text(text)
            errors = self.launch(status=1).stderr
            self.assertIn("does not name a version", errors)
            self.assertNotIn("\x1b", errors)

    def test_it_finds_a_home_that_was_moved_through_a_link(self):
        moved = self.home.rename(self.folder / "moved")
        link = self.folder / "link"
        link.symlink_to(moved / "bin/refract")
        del self.env["REFRACT_HOME"]
        self.assertEqual(self.call(link).stdout, "1.0.0\n")

    def test_a_version_that_cannot_start(self):
        (self.home / "versions/1.0.0/bin/refract").unlink()
        errors = self.launch(status=1).stderr
        self.assertIn("to repair it, run `refract sdk install 1.0.0`", errors)
        (self.home / "default").unlink()
        self.assertIn("run `refract sdk use ", self.launch(status=1).stderr)


if __name__ == "__main__":
    unittest.main()
