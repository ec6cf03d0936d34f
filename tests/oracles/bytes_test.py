"""Compares what `std` does sixteen bytes at a time with Python's `bytes`.

Texts have every length up to a few such pieces. asking.py says how to run this.
"""

import sys

from asking import IS_FULL, Comparison, main

SAMPLES = 200_000 if IS_FULL else 10_000
LONGEST = 70
# Those at which a rule of UTF-8 changes.
EDGE_BYTES = bytes.fromhex("017f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5ff")
EDGE_SCALARS = "\x7f\x80\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff"


def asked(name, text, other=b""):
    return f"{name}\t{text.hex()}\t{other.hex()}"


def said(*truths):
    return " ".join(map(str, truths)).lower()


class Bytes(Comparison):
    source = "bytes.psm"

    def text(self, alphabet, longest=LONGEST):
        return bytes(self.random.choices(alphabet, k=self.random.randint(0, longest)))

    def damaged(self, text):
        """With a few bytes replaced, put in or left out at one place."""
        at = self.random.randint(0, len(text))
        rest = text[at + self.random.randint(0, 2) :]
        return text[:at] + self.text(EDGE_BYTES, self.random.choice([0, 1, 4])) + rest

    def test_validity(self):
        def case():
            alphabet = EDGE_SCALARS + "a" * self.random.choice([1, 30, 1000])
            scalars = self.random.choices(alphabet, k=self.random.randint(0, 50))
            text = self.damaged("".join(scalars).encode())
            is_valid = text.decode(errors="ignore").encode() == text
            return asked("valid", text), said(text.isascii(), is_valid)

        self.compare(case() for _ in range(4 * SAMPLES))

    def test_ascii_case(self):
        texts = [self.text(range(1, 128)) for _ in range(SAMPLES)]
        self.compare((asked("upper", text, text.upper()), "true") for text in texts)
        self.compare((asked("lower", text, text.lower()), "true") for text in texts)

    def test_order(self):
        texts = (self.text(EDGE_BYTES) for _ in range(SAMPLES))
        pairs = ((text, self.damaged(text)) for text in texts)
        self.compare((asked("order", a, b), said(a < b, a == b)) for a, b in pairs)

    def test_finding_a_byte(self):
        """The second text repeats the byte, and its length gives the start."""

        def case():
            text, byte = self.text(EDGE_BYTES), self.random.choice(EDGE_BYTES)
            start = self.random.randint(0, len(text) + 1)
            question = asked("byte", text, bytes([byte]) * (start + 1))
            return question, text.find(byte, start)

        self.compare(case() for _ in range(SAMPLES))

    def test_finding_a_text(self):
        alphabet = b"\x01\x80\xff"
        pairs = ((self.text(alphabet), self.text(alphabet, 6)) for _ in range(SAMPLES))
        self.compare((asked("text", a, b), a.find(b)) for a, b in pairs)


if __name__ == "__main__":
    sys.exit(main("--overflow-checks"))
