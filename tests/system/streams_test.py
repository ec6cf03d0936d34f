"""The standard streams, when they are slow, closed, endless or a terminal."""

import os
import random
import signal
import time
from subprocess import PIPE

from probe import SECONDS, SYSTEM, ProbeTest, main, only_on


class Streams(ProbeTest):
    def pipe(self):
        reader, writer = os.pipe()
        ends = os.fdopen(reader, "rb", 0), os.fdopen(writer, "wb", 0)
        return [self.enterContext(end) for end in ends]

    def test_printing_into_a_slow_non_blocking_pipe(self):
        reader, writer = self.pipe()
        os.set_blocking(writer.fileno(), False)
        child = self.start("flood", stdout=writer)
        writer.close()
        received = b""
        while piece := reader.read(1 << 16):
            received += piece
            time.sleep(0.005)
        self.assertTrue(received == b"0123456" * 600_000, len(received))
        self.assertEqual(child.wait(SECONDS), 0)

    def test_closed_pipe(self):
        reader, writer = self.pipe()
        reader.close()
        if SYSTEM == "linux":
            self.call("unheard", stdout=writer, status=-signal.SIGPIPE)
        # Python ignores the signal, and this keeps it so.
        self.call("unheard", stdout=writer, restore_signals=False, errors=r"\A-1\n\Z")

    def test_printing_to_a_full_disk(self):
        with open("/dev/full", "wb") as full:  # noqa: PTH123
            self.call("unheard", stdout=full, errors=r"\A-1\n\Z")

    def test_bytes_pass_unchanged(self):
        data = bytes(range(1, 256)) + b"\r\n"
        text = self.call("text", input=data + b"\0cut")
        self.assertEqual(text.encode(errors="surrogateescape"), data)
        numbers = self.call("bytes", input=b"\0" + data).split()
        self.assertEqual(bytes(map(int, numbers)), b"\0" + data)

    def test_pieces_of_any_length_across_reads(self):
        generator = random.Random(1)
        lengths = [
            1 + generator.getrandbits(generator.randrange(19)) for _ in range(500)
        ]
        endings = generator.choices([b"\n", b"\r\n"], k=len(lengths))
        data = b"".join(b"x" * n + end for n, end in zip(lengths, endings, strict=True))
        for role in ["lengths", "tokens"]:
            printed = self.call(role, input=data.rstrip())
            self.assertEqual(list(map(int, printed.split())), lengths)

    def test_line_of_100_megabytes(self):
        self.assertEqual(self.call("lengths", input=b"x" * 10**8), "100000000\n")

    def test_conversation_through_a_non_blocking_pipe(self):
        """Each prompt must arrive before its answer is sent."""
        reader, writer = self.pipe()
        os.set_blocking(reader.fileno(), False)
        child = self.start("converse", stdin=reader, stdout=PIPE)
        ready = child.stdout.readline()
        # To Windows, Wine shows a pipe of the host's as one that it cannot peek at.
        if SYSTEM != "windows":
            self.assertEqual(ready, b"false\n")
        for line in [b"one\n", b"two\n"]:
            self.assertEqual(child.stdout.read(2), b"? ")
            writer.write(line)
            self.assertEqual(child.stdout.readline(), line)
        writer.close()
        self.assertEqual(child.wait(SECONDS), 0)

    def test_file_is_always_ready(self):
        (self.folder / "data").write_text("line\n")
        with (self.folder / "data").open() as file:
            self.assertEqual(self.call("ready", stdin=file), "true line\n")

    @only_on("linux", "wasi")
    def test_read_error(self):
        with (self.folder / "data").open("w") as unreadable:
            self.assertEqual(self.call("failure", stdin=unreadable), "true none\n")

    @only_on("linux")
    def test_terminal(self):
        for kind, expected in [("xterm", b"true"), ("dumb", b"false")]:
            ours, theirs = (self.enterContext(os.fdopen(n, "rb")) for n in os.openpty())
            self.call("terminal", stdout=theirs, env={"TERM": kind})
            self.assertEqual(ours.readline(), b"true false %s false\r\n" % expected)

    @only_on("linux")
    def test_out_of_memory(self):
        limit = ["prlimit", f"--as={64 << 20}"]
        message = r"\Aruntime error: out of memory"
        self.call("hoard", before=limit, status=1, errors=message)


if __name__ == "__main__":
    main()
