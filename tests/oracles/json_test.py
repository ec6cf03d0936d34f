#!/usr/bin/env python3
"""Compares std.json with Python's `json`, on random documents and damaged ones.

Usage: json_test.py SDK [unittest's arguments]
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SAMPLES = 200_000 if os.environ.get("REFRACT_FULL_MATRIX", "0") != "0" else 5_000
ESCAPES = [*(f"\\{c}" for c in '"\\/bfnrt'), "\\ud83d\\uDE00", "\\u0061"]

# For each of Python's complaints, ours that may stand at the same offset.
SAME_PLACE = {
    "Expecting value": ["expected a JSON value"],
    "Extra data": ["unexpected text after the value"],
    "Expecting ':' delimiter": ["expected `:` after the member name"],
    "Expecting ',' delimiter": ["expected `,` or `]`", "expected `,` or `}`"],
    "Expecting property name enclosed in double quotes": [
        "expected a string for the member name"
    ],
    "Invalid control character at": ["a control character in a string must be escaped"],
}
# Python ends a number before a fault, and complains of what follows. For each of
# our messages: what lies between its offset and ours.
IN_NUMBER = {
    "expected a digit": "-",
    "a number cannot have a leading zero": "",
    "expected a digit after the decimal point": r"\.",
    "expected a digit in the exponent": "[eE][+-]?",
}

sdk = Path()


def number(text):
    """As json_answers.psm writes one."""
    return [text, int(max(-(2**31), min(float(text), 2**31 - 1)))]


def members(pairs):
    return {storable(name): value for name, value in pairs}


def storable(text):
    """A String holds neither a zero nor a surrogate."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


def rewritten(text):
    value = json.loads(
        text, parse_int=number, parse_float=number, object_pairs_hook=members
    )
    written = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    escapes = r"\\u0000|(\\.)"
    return storable(re.sub(escapes, lambda found: found[1] or "\0", written))


def with_good_escapes(text):
    """Of the same length. Parsing checks no escape, whereas Python's does."""
    return re.sub(
        r"\\.", lambda found: "\\n" + "_" * (size(found[0]) - 2), text, flags=re.S
    )


def size(text):
    return len(text.encode())


class Generator(random.Random):
    def space(self):
        return "".join(self.choices(" \t\n\r", k=self.choice([0, 0, 0, 1, 3])))

    def digits(self):
        return "".join(self.choices("0123456789", k=self.choice([1, 2, 10, 25])))

    def number(self):
        text = self.choice(["", "-"]) + str(int(self.digits()))
        if self.random() < 0.4:
            text += "." + self.digits()
        if self.random() < 0.3:
            text += self.choice(["e", "E", "e+", "E-"]) + self.digits()
        return text

    def piece(self):
        unit = self.choice([self.randrange(32), self.randrange(0xD700, 0xE100)])
        plain = self.choice("aab .,:[]{}\x7fé€😀")
        return self.choice([plain, plain, self.choice(ESCAPES), f"\\u{unit:04x}"])

    def string(self):
        length = self.choice([0, 1, 1, 3, 20])
        return '"' + "".join(self.piece() for _ in range(length)) + '"'

    def value(self, depth=0):
        count = range(self.randrange(5))
        match self.randrange(0 if depth else 3, 5 if depth < 4 else 3):
            case 0:
                text = self.choice(["true", "false", "null"])
            case 1:
                text = self.number()
            case 2:
                text = self.string()
            case 3:
                items = [self.value(depth + 1) for _ in count]
                text = f"[{','.join(items) or self.space()}]"
            case _:
                names = [self.space() + self.string() + self.space() for _ in count]
                items = [f"{name}:{self.value(depth + 1)}" for name in names]
                text = f"{{{','.join(items) or self.space()}}}"
        return self.space() + text + self.space()

    def document(self):
        return self.value(self.choice([0, 0, 0, 3]))

    def damaged(self):
        text = self.document()
        at = self.randrange(len(text) + 1)
        stray = self.choice(['"', *"\\,:[]{}-+.0eEtu/ \n\x0c\x01é", ""])
        return text[:at] + stray + text[at + self.choice([0, 1, 1, 4]) :]


class Json(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.program = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "a"
        source = Path(__file__).with_name("json_answers.psm")
        build = [sdk / "bin/refract", "build", source, "-o", cls.program]
        subprocess.run(build, check=True)

    def setUp(self):
        self.random = Generator(1)

    def ask(self, texts):
        data = b"".join(b"%d\n%s" % (len(text), text) for text in texts)
        return subprocess.check_output([self.program], input=data).split(b"\n")[:-1]

    def compare(self, texts):
        """Returns our messages."""
        messages = set()
        answers = self.ask(text.encode() for text in texts)
        for text, answer in zip(texts, answers, strict=True):
            try:
                json.loads(with_good_escapes(text))
            except json.JSONDecodeError as error:
                messages.add(self.compare_errors(error, answer.decode()))
                continue
            try:
                self.assertEqual(rewritten(text), answer.decode(), text)
            except json.JSONDecodeError:  # tests/std has the texts of bad escapes.
                self.assertFalse(answer.startswith(b"error"), text)
        return messages

    def compare_errors(self, error, answer):
        text, context = error.doc.encode(), (error.doc, error, answer)
        self.assertTrue(answer.startswith("error "), context)
        _, offset, message = answer.split(" ", 2)
        ours, theirs = int(offset), size(error.doc[: error.pos])
        if error.msg.startswith("Unterminated string"):
            self.assertEqual(
                (ours, message), (len(text), "unterminated string"), context
            )
        elif message in IN_NUMBER:
            self.assertGreaterEqual(ours, theirs, context)
            between = text[theirs:ours].decode()
            self.assertTrue(re.fullmatch(IN_NUMBER[message], between), context)
        else:
            self.assertEqual(ours, theirs, context)
            self.assertIn(message, SAME_PLACE[error.msg], context)
        return message

    def test_documents(self):
        texts = [self.random.document() for _ in range(SAMPLES)]
        self.assertEqual(self.compare(texts), set())

    def test_damaged_documents(self):
        messages = self.compare([self.random.damaged() for _ in range(4 * SAMPLES)])
        self.assertEqual(len(messages), 12, "every message but that about depth")

    def test_documents_cut_short(self):
        texts = [self.random.document() for _ in range(SAMPLES // 100)]
        self.compare([text[:end] for text in texts for end in range(len(text))])

    def test_malformed_utf8_is_copied(self):
        high = range(0x80, 0x100)
        runs = (self.random.choices(high, k=length) for length in range(100))
        texts = [b'["%s\\n"]' % bytes(run) for run in runs]
        self.assertEqual(self.ask(texts), texts)


if __name__ == "__main__":
    sdk = Path(sys.argv.pop(1))
    unittest.main()
