"""Runs optimised loops beside models of them. asking.py says how to run it.

A loop whose index checks have moved must give the same result, or stop at the same
index, whatever its bounds are and however its counters wrap.
"""

import sys

from asking import IS_FULL, Comparison, main

MOST_READS = 300
# A loop that stops the program costs a process, so fewer of those are tried.
PASSING, FAILING = (3000, 1000) if IS_FULL else (300, 100)
EXTREMES = [2**31 - 1, -(2**31), 2**30, -(2**30), 2**16, 2**32 // 3]


def wrap(number):
    return (number + 2**31) % 2**32 - 2**31


def through(a, b):
    return range(a, b + 1) if a <= b else range(a, b - 1, -1)


def before(a, b):
    return range(a, b) if a <= b else range(a, b, -1)


class BadIndexError(Exception):
    pass


class TooLongError(Exception):
    pass


class Model:
    """Each loop of loops.psm is the method of the same name."""

    def __init__(self, length):
        self.items = list(range(1, length + 1))
        self.total = self.reads = 0

    def read(self, index, items=None):
        items, index = self.items if items is None else items, wrap(index)
        if not 0 <= index < len(items):
            raise BadIndexError(
                f"index {index} is out of range for a Vec of length {len(items)}"
            )
        self.reads += 1
        if self.reads > MOST_READS:
            raise TooLongError
        return items[index]

    def mix(self, index, items=None):
        self.total = wrap(self.total * 31 + self.read(index, items))

    def shifted(self, a, b, c):
        for i in before(a, b):
            self.mix(i + c)

    def inclusive(self, a, b, c):
        for i in through(a, b):
            self.mix(c - i)

    def scaled(self, a, b, c):
        for i in before(a, b):
            self.mix(i * c)

    def strided(self, a, b, c):
        while a <= b:
            self.mix(a)
            a = wrap(a + c)

    def strided_first(self, a, b, c):
        while a < b:
            a = wrap(a + c)
            self.mix(a)

    def unequal(self, a, b, c):
        while a != b:
            self.mix(a + c)
            a = wrap(a + 2)

    def falling(self, a, b, c):
        while b >= a:
            self.mix(b)
            b = wrap(b - c)

    def two_counters(self, a, b, c):
        for done in range(b + 1):
            self.mix(a + done * c)

    def leaving(self, a, b, c):
        for i in before(a, b):
            if self.read(i) == c:
                break
            self.mix(i + 1)

    def conditional(self, a, b, c):
        for i in before(a, b):
            if self.total % 3 == 0:
                self.mix(c)
            else:
                self.total = wrap(self.total + self.read(i))

    def storing(self, a, b, c):
        for i in before(a, b):
            self.items[i] = wrap(self.read(i) + self.read(i + c))
        self.shifted(0, len(self.items), 0)

    def shrinking(self, a, b, c):
        for i in before(a, b):
            self.mix(i)
            if i > c:
                self.items.pop()

    def in_row(self, a, b, c):
        for i in before(a, b):
            self.mix(i, self.read(c, [self.items, [], self.items]))


LOOPS = [name for name in vars(Model) if name[0] != "_" and name not in ("read", "mix")]


class Loops(Comparison):
    source = "loops.psm"

    def number(self, length):
        near = self.random.choice([0, 0, length, length // 2, self.extreme])
        return wrap(
            self.random.choice([1, 1, 1, -1]) * near + self.random.randint(-2, 3)
        )

    def cases(self, name):
        """Those that end well and those that do not, with what each prints."""
        passing, failing = {}, {}
        for _ in range(20 * PASSING):
            length = self.random.randint(0, 70)
            self.extreme = self.random.choice(EXTREMES)
            numbers = [self.number(length) for _ in range(3)]
            question = "\t".join(map(str, [name, length, *numbers]))
            model = Model(length)
            try:
                getattr(model, name)(*numbers)
                passing[question] = model.total
            except BadIndexError as error:
                # Most would fail at once, which says little about a guard.
                if model.reads > 0 or self.random.random() < 0.05:
                    failing[question] = f"runtime error: {error}"
            except TooLongError:
                continue
        return passing.items(), list(failing.items())[:FAILING]

    def test_every_loop(self):
        for name in LOOPS:
            with self.subTest(name):
                passing, failing = self.cases(name)
                self.compare(passing)
                self.assertEqual(len(failing), FAILING)
                for question, message in failing:
                    said = self.ask([question]).stderr.partition("\n")[0]
                    self.assertEqual(said, message, question)


if __name__ == "__main__":
    sys.exit(main())
