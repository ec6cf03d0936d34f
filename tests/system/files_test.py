"""std.fs, on files that a program cannot make or check for itself."""

import os
import shutil
import subprocess
import threading
from pathlib import Path

from probe import SYSTEM, TARGET, ProbeTest, in_namespace, main, only_on

NAMES = ["two words", " it's", "é ü ß", "日本語", "😀", "%PATH% & $(x);"]
if SYSTEM != "windows":
    NAMES += ['say "hi"', "back\\slash", "*?<>|"]


class Files(ProbeTest):
    def test_names(self):
        printed = self.call("names", input="\n".join(NAMES).encode())
        self.assertEqual(printed, "".join(f"{name} {name}\n" for name in NAMES))
        for name in NAMES:
            self.assertEqual((self.folder / name / name).read_text("utf-8"), name)
        listed = "|".join(sorted(NAMES, key=str.encode))
        self.assertEqual(self.call("list"), listed + "\n")

    @only_on("linux", "windows")
    def test_name_that_is_not_utf8(self):
        """Windows has no such name, and must not take a similar one for it."""
        printed = self.call("malformed", input=b"a\xff")
        made = [os.fsencode(path.name) for path in self.folder.iterdir()]
        if SYSTEM == "windows":
            self.assertEqual((printed, made), ("false false\n", []))
        else:
            self.assertEqual((printed, made), ("true true\n", [b"a\xff"]))

    def test_text_is_cut_at_a_zero_and_otherwise_unchanged(self):
        (self.folder / "data").write_bytes(b"a\xff\x1a\r\nb\0c\n\0\nlast")
        self.assertEqual(self.call("read", "data"), "a\udcff\x1a\r\nb")
        self.assertEqual(self.call("lengths", "data"), "3\n1\n0\n4\n")

    def test_line_of_100_megabytes(self):
        (self.folder / "data").write_bytes(b"a\r\n" + b"x" * 10**8 + b"\r\nlast")
        self.assertEqual(self.call("lengths", "data"), "1\n100000000\n4\n")

    def test_metadata_of_a_large_old_file(self):
        with (self.folder / "data").open("wb") as sparse:
            sparse.truncate(5 * 10**9)
        os.utime(self.folder / "data", ns=(0, 1_234_567_890_123_000_000))
        expected = "5000000000 1234567890123 true false\n"
        self.assertEqual(self.call("describe", "data"), expected)

    @only_on("linux")
    def test_device_is_neither_file_nor_directory(self):
        self.assertRegex(self.call("describe", "/dev/null"), " false false\n")

    @only_on("linux")
    def test_file_with_no_size(self):
        os.mkfifo(self.folder / "pipe")
        text = "0123456789" * 20_000
        write = (self.folder / "pipe").write_text
        threading.Thread(target=write, args=[text], daemon=True).start()
        self.assertEqual(self.call("read", "pipe"), text)

    @only_on("linux")
    def test_lines_take_little_memory(self):
        (self.folder / "data").write_bytes((b"x" * 49 + b"\n") * 10**6)
        count, kilobytes = map(int, self.call("peak", "data").split())
        self.assertEqual(count, 10**6)
        self.assertLess(kilobytes * 1024, 10**7)

    @only_on("linux")
    def test_no_descriptor_is_left_open(self):
        (self.folder / "data").write_text("a\nb\n")
        printed = self.call("reopen", "data", before=["prlimit", "--nofile=16"])
        self.assertEqual(printed, f"{200 * (2 + 4 + 1)}\n")

    @only_on("linux")
    def test_out_of_memory(self):
        limit = ["prlimit", f"--as={64 << 20}"]
        message = r"\Aruntime error: out of memory"
        for role in ["read", "lengths"]:
            self.call(role, "/dev/zero", before=limit, status=1, errors=message)

    @only_on("linux", "wasi")
    def test_full_disk(self):
        """Some bytes fit, so the first write is a short one."""
        (self.folder / "disk").mkdir()
        mount = 'mount -t tmpfs -o size=64k none disk && exec "$@"'
        small = [*in_namespace("--mount"), "sh", "-c", mount, "sh"]
        self.assertEqual(self.call("fill", "disk/data", before=small), "false false\n")

    @only_on("windows")
    def test_full_device(self):
        """Wine's server opens the files, and would not see a private mount."""
        (self.folder / "data").symlink_to("/dev/full")
        self.assertEqual(self.call("fill", "data"), "false false\n")

    def names_in(self, folder):
        return [path.name for path in (self.folder / folder).iterdir()]

    def make_tree(self):
        """`tree` has links to what `kept` holds. Returns that file."""
        for folder in ("kept", "tree/inner"):
            (self.folder / folder).mkdir(parents=True)
        kept = self.folder / "kept/file"
        kept.write_text("kept")
        (self.folder / "tree/inner/to_folder").symlink_to("../../kept")
        (self.folder / "tree/inner/to_file").symlink_to("../../kept/file")
        return kept

    @only_on("linux", "wasi")
    def test_removing_a_tree_follows_no_link(self):
        kept = self.make_tree()
        for number in range(300):
            (self.folder / f"tree/{number}").touch(0o444)
        self.assertEqual(self.call("remove", "tree"), "ok\n")
        self.assertEqual((self.names_in("."), kept.read_text()), (["kept"], "kept"))

    @only_on("windows")
    def test_link_that_wine_cannot_remove_is_refused(self):
        kept = self.make_tree()
        (self.folder / "kept/beside").symlink_to("file")
        for path in (
            "tree",
            "tree/inner/to_file",
            "tree/inner/to_folder/",
            "kept/beside",
        ):
            self.assertEqual(
                (self.call("remove", path), kept.read_text()), ("Unsupported\n", "kept")
            )

    @only_on("linux", "wasi")
    def test_removing_a_link_leaves_what_it_leads_to(self):
        kept = self.make_tree()
        self.assertEqual(self.call("remove", "tree/inner/to_folder//"), "ok\n")
        self.assertEqual(
            (self.names_in("tree/inner"), kept.read_text()),
            (["to_file"], "kept"),
        )

    @only_on("linux" if "musl" in TARGET.name else None)
    def test_removing_a_root_is_refused(self):
        """The static program runs with this test's own folder as its root."""
        shutil.copy(self.program, self.folder)
        jail = [
            *in_namespace(),
            "chroot",
            self.folder,
            f"/{self.program.name}",
            "remove",
        ]
        for root in ("/", "//", "/.", "/.."):
            self.assertEqual(subprocess.check_output([*jail, root]), b"InvalidInput\n")
        self.assertEqual(self.names_in("."), [self.program.name])

    @only_on("linux", "wasi")
    def test_link_is_neither_file_nor_directory(self):
        self.make_tree().unlink()
        expected = "to_file false false true\nto_folder false false true\n"
        self.assertEqual(self.call("entries", "tree/inner"), expected)

    def test_file_of_two_gibibytes_is_too_large(self):
        with (self.folder / "data").open("wb") as sparse:
            sparse.truncate(2**31)
        self.assertEqual(self.call("bytes", "data"), "TooLarge\n")

    @only_on("linux")
    def test_temporary_directory_is_its_owners_alone(self):
        made = Path(self.call("temporary", env={"TMPDIR": f"{self.folder}/"}))
        self.assertEqual(
            (made.parent, made.stat().st_mode & 0o777),
            (self.folder, 0o700),
        )


if __name__ == "__main__":
    main()
