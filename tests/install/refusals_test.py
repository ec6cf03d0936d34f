"""What the installer refuses leaves nothing behind, in its home or outside."""

import os
import tarfile
import unittest
from pathlib import Path

from releases import InstallTest, Site, entry


def link(name, target, kind=tarfile.SYMTYPE):
    return entry(name, kind=kind, link=target)


class Refusals(InstallTest):
    def setUp(self):
        super().setUp()
        self.refract(*self.install("1.0.0"))

    def files(self):
        """All but the site's own, and the copies of its archives."""
        return {
            Path(folder, name)
            for folder, folders, names in os.walk(self.folder)
            for name in folders + names
            if not folder.endswith(("site", "downloads")) and name != "downloads"
        }

    def assert_refused(self, message, version="2.0.0"):
        before = self.files()
        errors = self.refuses(message, *self.install(version))
        self.assertEqual(self.files(), before)
        self.assertEqual(self.launch().stdout, "1.0.0\n")
        return errors

    def test_a_wrong_sum(self):
        archive = self.site.folder / "2.0.0-host.tar.zst"
        good = archive.read_bytes()
        archive.write_bytes(good[:-1] + bytes([good[-1] ^ 1]))
        errors = self.assert_refused("is not the file that the index lists")
        self.assertRegex(errors, "should be [0-9a-f]{64}, and is [0-9a-f]{64}")
        self.assertEqual(list(self.home.glob("downloads/*")), [])
        archive.write_bytes(good)
        self.refract(*self.install("2.0.0"))

    def test_a_bad_signature(self):
        index = self.site.folder / "index.json"
        signature = self.site.folder / "index.json.minisig"
        signature.write_text(signature.read_text().replace("timestamp", "timestomp"))
        self.assert_refused("the signature does not match")
        self.site.sign()
        index.write_text(index.read_text() + " ")
        self.assert_refused("the signature does not match")
        signature.write_text("junk")
        self.assert_refused("not in minisign's format")
        signature.unlink()
        self.assert_refused("index.json.minisig")

    def test_another_key(self):
        other = Site(self.folder / "other-site")
        other.add("2.0.0")
        self.refuses(
            "no key is known", "sdk", "install", "2.0.0", "--from", other.folder
        )
        self.refuses("not with the trusted key", *self.install("2.0.0", other.folder))
        self.site.key = other.key
        self.assert_refused("if its publisher has really changed keys")

    def test_entries_that_leave_their_folder(self):
        outside = str(self.folder / "outside")
        plain = "is not a plain path"
        leads_out = "could lead out of its folder"
        cases = [
            (plain, [entry("../../../outside")]),
            (plain, [entry("bin/../../outside")]),
            (plain, [entry(outside)]),
            (leads_out, [link("out", outside)]),
            (leads_out, [link("bin/out", "../../..")]),
            (leads_out, [link("here", "."), link("out", "here/..")]),
            ("as a folder", [link("here", "."), link("here/out", "bin")]),
            ("as a folder", [link("way", "bin"), entry("way/file")]),
            ("would replace", [link("again", "share/data"), entry("again")]),
            ("is not a file", [link("hard", "/etc/passwd", tarfile.LNKTYPE)]),
            ("is not a file", [entry("pipe", kind=tarfile.FIFOTYPE)]),
            ("installer's own folder", [entry(".install/source")]),
        ]
        for number, (message, entries) in enumerate(cases):
            with self.subTest(number=number):
                self.site.add(f"3.0.{number}", entries)
                self.assert_refused(message, f"3.0.{number}")

    def test_an_archive_that_expands_past_its_size(self):
        release = self.site.add("3.0.0", [entry("zeros", bytes(50_000_000))])
        release["components"][0]["unpackedSize"] = 2_000_000
        self.site.sign()
        self.assert_refused("expands past its declared size of 2000000", "3.0.0")

    def test_names_that_would_be_paths(self):
        release = self.site.index["releases"][1]
        component = release["components"][1]
        for owner, key, message in [
            (release, "version", "invalid version"),
            (component, "name", "invalid name"),
            (component["archive"], "name", "invalid file name"),
            (component["archive"], "sha256", "invalid sum"),
        ]:
            good, owner[key] = owner[key], "../../outside"
            self.site.sign()
            self.assert_refused(message)
            owner[key] = good
        self.assert_refused("is not a version", "../1.0.0")
        self.refuses("is not installed", "sdk", "remove", "../versions/1.0.0")
        self.refuses("is not a folder, or a URL", *self.install("2.0.0", "file:///"))

    def test_a_release_for_another_machine_or_a_later_sdk(self):
        self.site.index["releases"][1]["host"] = "z80-cpm"
        self.site.sign()
        self.assert_refused("runs on `z80-cpm`")
        self.site.index["formatVersion"] = 2
        self.site.sign()
        self.assert_refused("it has format version 2")


if __name__ == "__main__":
    unittest.main()
