"""Compares digests with those of `openssl`. asking.py says how to run it."""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

from asking import Comparison, main

# Every length up to two blocks of either hash, and some long ones.
LENGTHS = [*range(260), 1000, 65_537]


def asked(name, key, data):
    return f"{name}\t{key.hex()}\t{data.hex()}"


def openssl(*words, data=b""):
    done = subprocess.run(
        ["openssl", *words], input=data, capture_output=True, check=True
    )
    return done.stdout.decode().lower()


class Digests(Comparison):
    source = "digests.psm"

    def digests(self, name, key, lengths, *options):
        """Cases of random data, with what one run of `openssl dgst` says of them."""
        texts = [self.random.randbytes(length) for length in lengths]
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, str(number)) for number in range(len(texts))]
            for file, text in zip(files, texts, strict=True):
                file.write_bytes(text)
            lines = openssl("dgst", "-r", *options, *files).splitlines()
        pairs = zip(texts, lines, strict=True)
        return [(asked(name, key, text), line.split()[0]) for text, line in pairs]

    def test_sha2(self):
        for name in ("sha256", "sha512"):
            self.compare(self.digests(name, b"", LENGTHS, f"-{name}"))

    def test_hmac(self):
        cases = []
        for name in ("sha256", "sha512"):
            for size in (1, 63, 64, 65, 127, 128, 129, 300):
                key = self.random.randbytes(size)
                options = [f"-{name}", "-mac", "HMAC", "-macopt", f"hexkey:{key.hex()}"]
                cases += self.digests(f"hmac-{name}", key, LENGTHS[::13], *options)
        self.compare(cases)

    def test_sha256_in_pieces(self):
        def case():
            a, b = (self.random.randbytes(self.random.randrange(200)) for _ in "ab")
            return asked("pieces", a, b), hashlib.sha256(a + b).hexdigest()

        self.compare(case() for _ in range(1000))

    def test_siphash(self):
        def case(length):
            key, data = self.random.randbytes(16), self.random.randbytes(length)
            settings = [f"hexkey:{key.hex()}", "size:8", "c-rounds:1", "d-rounds:3"]
            options = [word for each in settings for word in ("-macopt", each)]
            return asked("sip", key, data), openssl(
                "mac", *options, "SIPHASH", data=data
            ).strip()

        self.compare(map(case, [*range(18), 255, 256, 1000]))


if __name__ == "__main__":
    sys.exit(main())
