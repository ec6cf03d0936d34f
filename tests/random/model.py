"""Prismio's behaviour in Python: what the twin of a random program runs on.

Python's objects also live while anything refers to them. A struct is a `Record`, a
Vec or an array is a list, and so is a variant, with its name first. The functions
whose names are also in prelude.psm are their twins.
"""

import copy
import functools
from collections.abc import Callable, Iterable, Iterator
from types import SimpleNamespace as Record
from typing import Any, NamedTuple

MAX_STEPS = 20_000

World = Record()
output: list[str] = []
steps = iter(range(MAX_STEPS))


class Leave(Exception):  # noqa: N818 - it is control flow
    """A `break` or `continue` of a loop, or with no loop a `?` that met `none`."""

    def __init__(self, loop: "Loop | None") -> None:
        self.loop = loop


def step() -> None:
    if next(steps, None) is None:
        raise TimeoutError


def function(body: Callable) -> Callable:
    def call(*args: Any) -> Any:
        step()
        try:
            return body(*args)
        except Leave:
            return None

    return call


def tried(value: Any) -> Any:
    if value is None:
        raise Leave(None)
    return value


class Loop:
    """Iterated for its passes, and entered by `with` for each."""

    def __init__(self, passes: Iterable) -> None:
        self.passes = passes
        self.is_broken = False

    def __iter__(self) -> Iterator:
        for each in self.passes:
            step()
            yield each
            if self.is_broken:
                return

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, raised: object, trace: object) -> bool:
        return isinstance(raised, Leave) and raised.loop is self

    def leave(self, word: str) -> None:
        self.is_broken = word == "break"
        raise Leave(self)


def counted(start: int, dots: str, end: int, distance: int) -> range:
    direction = 1 if start <= end else -1
    return range(start, end + direction * (dots == ".."), direction * distance)


def walk(items: Any) -> Iterator:
    return (items[at] for at in range(len(items)))


def drained(source: Callable) -> Iterator:
    return iter(lambda: spare(source()), None)


def select(subject: list, variant: str, arm: Callable, otherwise: Callable) -> Any:
    return arm(*subject[1:]) if subject[0] == variant else otherwise()


class Width(NamedTuple):
    """The arithmetic of one integer type."""

    bits: int
    is_signed: bool

    def wrap(self, number: int) -> int:
        bias = self.is_signed << self.bits - 1
        return (number + bias) % (1 << self.bits) - bias

    def exact(self, number: int) -> int | None:
        return number if self.wrap(number) == number else None

    def quotient(self, a: int, b: int) -> int:
        return self.wrap(abs(a) // abs(b) * (-1 if a * b < 0 else 1))

    def remainder(self, a: int, b: int) -> int:
        return abs(a) % abs(b) * (-1 if a < 0 else 1)

    def shift_left(self, number: int, count: int) -> int:
        return self.wrap(number << count % self.bits)

    def shift_right(self, number: int, count: int) -> int:
        return number >> count % self.bits


class Slice:
    def __init__(self, source: "list | Slice", start: int, end: int) -> None:
        is_slice = isinstance(source, Slice)
        self.items = source.items if is_slice else source
        self.start = start + (source.start if is_slice else 0)
        self.length = end - start

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Any:
        return self.items[self.start + index]


copied = copy.deepcopy


def embed(owner: Record, name: str, value: Any) -> None:
    """Stores into a field that holds the value itself, so its views see it."""
    field = getattr(owner, name)
    if isinstance(value, Record):
        for inner, part in vars(value).items():
            embed(field, inner, part)
    elif isinstance(value, list) and not isinstance(value[0], str):
        field[:] = value
    else:
        setattr(owner, name, value)


def update(owner: Record, name: str, change: Callable) -> None:
    setattr(owner, name, change(getattr(owner, name)))


def fields_of(owner: Record, names: list[str]) -> list:
    return [getattr(owner, name) for name in names]


def put(items: list, index: int, item: Any) -> None:
    items[index] = item


def set_in_first(items: list, name: str, value: Any) -> None:
    embed(items[0], name, value)


def coalesce(value: Any, otherwise: Callable) -> Any:
    return otherwise() if value is None else value


def unwrap_or(value: Any, fallback: Any) -> Any:
    return fallback if value is None else value


def mapped(value: Any, change: Callable) -> Any:
    return None if value is None else change(value)


def count_where(items: Any, keep: Callable) -> int:
    return sum(keep(item) for item in walk(items))


def fold(items: Any, initial: int, combine: Callable) -> int:
    return functools.reduce(combine, walk(items), initial)


def byte_at(string: str, index: int) -> int:
    return ord(string[index]) if index < len(string) else 0


def joined(number: int, string: str) -> str:
    return f"{number}:{string}"


def label(number: int) -> str:
    return f"a label for the number {number}"


def cut(string: str) -> str:
    return string[3:40]


def setMiddle(items: list, item: int) -> None:  # noqa: N802 - Prismio's name
    items[1] = item


def setLast(items: list, item: Any) -> None:  # noqa: N802 - Prismio's name
    items[-1] = item


def pick(items: Any, number: int) -> Any:
    return items[(number & 255) % len(items)]


def longer(items: list, item: Any) -> list:
    items.append(item)
    return items


def tail(items: Any, number: int) -> Slice:
    return Slice(items, (number & 255) % len(items), len(items))


def refill(items: list, item: Any) -> None:
    items[:] = [item]


def spare(items: list) -> Any:
    return items.pop() if len(items) > 1 else None


def text(value: Any) -> str:
    step()
    match value:
        case None | bool():
            return str(value).lower()
        case Record():
            return (
                f"({' '.join(text(each) for _, each in sorted(vars(value).items()))})"
            )
        case list() | Slice():
            return f"[{' '.join(map(text, walk(value)))}]"
    return str(value)


def show(value: Any) -> None:
    output.append(f"{text(value)}\n")
