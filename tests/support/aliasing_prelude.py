"""What the models of aliasing.py start with: the twin of aliasing_prelude.psm."""

import copy
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

passes = itertools.count()


@dataclass
class Spot:
    x: int


@dataclass
class Kid:
    n: int
    tag: str
    words: list[str]
    at: Spot

    def __post_init__(self) -> None:
        self.at = copy.copy(self.at)


@dataclass
class Crew:
    kid: Kid
    spare: Kid | None
    kids: list[Kid]
    berth: tuple[Any, ...]
    name: str


class World:
    motto = "a motto that is too long to be inline"
    guest: Kid | None = None


def label(n: int) -> str:
    return f"a label for the number {n}"


def cut(text: str) -> str:
    return text[3:40]


def weigh(kid: Kid, n: int) -> int:
    return (len(kid.tag) + kid.n + n) % 997


def older(a: Kid, b: Kid) -> Kid:
    return a if a.n > b.n else b


def holder(berth: tuple[Any, ...], otherwise: Kid | None) -> Any:
    return berth[1] if berth[0] == "Held" else otherwise


def store(owner: Any, field: str, value: Any) -> None:
    """A flat struct is part of its owner, so storing one copies it."""
    if field == "at":
        owner.at.x = value.x
    else:
        setattr(owner, field, value)


def push(items: list[Any], item: Any) -> None:
    items.append(item)


def put_first(items: list[Any], item: Any) -> None:
    items[0] = item


def refill(items: list[Any], item: Any) -> None:
    items[:] = [item]


def walk(items: list[Any]) -> Iterator[Any]:
    """The length is read once, and each element as its pass begins."""
    for index in range(len(items)):
        if next(passes) > 20_000:
            raise OverflowError
        yield items[index]


def text(value: Any) -> str:
    if isinstance(value, list):
        value = (len(value), value[0], value[-1])
    elif isinstance(value, Spot | Kid | Crew):
        value = tuple(vars(value).values())
    if isinstance(value, tuple):
        return " ".join(map(text, value))
    return "none" if value is None else str(value)


def new_kid(n: int) -> Kid:
    return Kid(n, label(n), [label(n + 1), "short"], Spot(0))


def new_crew(n: int) -> Crew:
    berth = ("Held", new_kid(n + 3))
    return Crew(new_kid(n), new_kid(n + 1), [new_kid(n + 2)], berth, label(n))


def main(play: Callable[[Crew, Crew], None]) -> None:
    first, second = new_crew(10), new_crew(21)
    play(first, second)
    play(second, second)
    print(text(first), text(second), World.motto, text(World.guest))
