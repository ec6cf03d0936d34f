"""Compares maps and sets with lists that are searched, and sorting with Python's.

asking.py says how to run it.
"""

import math
import sys
from collections.abc import Iterable, Iterator

from asking import IS_FULL, Case, Comparison, main

SAMPLES = 5000 if IS_FULL else 100
STABLE_BELOW = 24


def spaced(items: Iterable[object]) -> str:
    return " ".join(str(each).lower() for each in items)


def remove_at(items: list, at: int) -> None:
    """The last item takes the place."""
    items[at] = items[-1]
    items.pop()


class Map:
    def __init__(self) -> None:
        self.keys: list[int] = []
        self.values: list[int] = []

    def store(self, key: int, value: int) -> None:
        if key in self.keys:
            self.values[self.keys.index(key)] = value
        else:
            self.keys.append(key)
            self.values.append(value)

    def change(self, action: str, key: int, n: int) -> object:
        old = self.values[self.keys.index(key)] if key in self.keys else None
        is_present = old is not None
        match action, is_present:
            case ("set", _) | ("insert" | "getOrInsert" | "upsert", False):
                self.store(key, n)
            case "update" | "upsert", True:
                self.store(key, old + (n if action == "update" else 1))
            case "remove" | "take", True:
                remove_at(self.values, self.keys.index(key))
                remove_at(self.keys, self.keys.index(key))
            case "retain" | "clear", _:
                entries = zip(self.keys, self.values, strict=True)
                kept = [
                    each for each in entries if action == "retain" and sum(each) % 7
                ]
                self.keys, self.values = [k for k, _ in kept], [v for _, v in kept]
        results = dict.fromkeys(["set", "get", "take"], old)
        results |= dict.fromkeys(["update", "remove"], is_present)
        results |= {"insert": not is_present, "getOrInsert": old if is_present else n}
        return results.get(action, len(self.keys))


ACTIONS = dict.fromkeys(["set", "insert", "getOrInsert", "upsert", "get", "update"], 60)
ACTIONS |= {"remove": 80, "take": 80, "retain": 3, "reserve": 3, "shrinkToFit": 3}
ACTIONS |= {"clear": 1}


def toggled(keys: list[int], toggles: Iterable[int]) -> list[int]:
    result = list(keys)
    for key in toggles:
        if key in result:
            remove_at(result, result.index(key))
        else:
            result.append(key)
    return result


class Tables(Comparison):
    source = "collections.psm"

    def test_maps(self) -> None:
        def case(kind: str) -> Case:
            model, key_count = Map(), self.random.choice([3, 20, 300])
            actions = self.random.choices([*ACTIONS], [*ACTIONS.values()], k=600)
            steps = [
                (each, self.random.randrange(key_count), self.random.randrange(100))
                for each in actions
            ]
            results = [model.change(*step) for step in steps]
            results += map("{}:{}".format, model.keys, model.values)
            script = ",".join("{} {} {}".format(*step) for step in steps)
            return f"{kind}\t{script}", spaced(results)

        self.compare(map(case, ["Int", "String", "Clumsy"] * SAMPLES))

    def test_sets(self) -> None:
        def case() -> Case:
            size = self.random.choice([2, 6, 60])
            toggles = [self.random.choices(range(size), k=size) for _ in "ab"]
            a, b = (toggled([], each) for each in toggles)
            both = [key for key in a if key in b]
            only_a = [key for key in a if key not in b]
            only_b = [key for key in b if key not in a]
            removed = toggled(a, (key for key in reversed(b) if key in a))
            sets = [a + only_b, both, only_a, only_a + only_b, removed, both]
            tests = [[not only_a], [not only_b], [not both]]
            question = "\t".join(["sets", *map(spaced, toggles)])
            return question, ";".join(map(spaced, sets + tests))

        self.compare(case() for _ in range(SAMPLES * 10))


def sorting(keys: list[int], budget: float | None = None) -> Case:
    """By default the comparisons may be a small multiple of n log n."""
    if budget is None:
        budget = 5 * len(keys) * math.log2(len(keys) + 1)
    stable = sorted(range(len(keys)), key=keys.__getitem__)

    def is_right(answer: str) -> bool:
        comparisons, *positions = map(int, answer.split())
        if len(keys) < STABLE_BELOW:
            return positions == stable
        return (
            sorted(positions) == list(range(len(keys)))
            and [keys[at] for at in positions] == sorted(keys)
            and comparisons <= budget
        )

    return f"sort\t{spaced(keys)}", is_right


class Sorting(Comparison):
    source = "collections.psm"

    def inputs(self) -> Iterator[list[int]]:
        for size in [*range(70), *self.random.choices(range(3000), k=SAMPLES // 10)]:
            for distinct in 2, 10, 10**6:
                yield self.random.choices(range(distinct), k=size)
            yield [min(at, size - at) for at in range(size)]
            yield [at % 17 for at in range(size)]
            yield [*range(1, size), 0]

    def test_order_and_stability(self) -> None:
        self.compare(map(sorting, self.inputs()))

    def test_ordered_input_takes_linear_time(self) -> None:
        inputs = [list(range(10_000)), list(range(10_000, 0, -1)), [7] * 10_000]
        self.compare(sorting(keys, budget=2 * len(keys)) for keys in inputs)

    def test_an_adversary_cannot_make_it_quadratic(self) -> None:
        keys = list(map(int, self.ask(["hardest\t30000"]).stdout.split()))
        self.assertEqual(len(keys), 30_000)
        self.compare([sorting(keys)])

    def test_an_inconsistent_order_gives_a_permutation(self) -> None:
        def case(keys: list[int]) -> Case:
            def is_right(answer: str) -> bool:
                return sorted(map(int, answer.split())) == sorted(keys)

            return f"inconsistent\t{spaced(keys)}", is_right

        self.compare(map(case, self.inputs()))

    def test_a_slice_of_strings(self) -> None:
        self.compare(
            (f"slice\tz {spaced(keys)} !", spaced(["z", *sorted(map(str, keys)), "!"]))
            for keys in self.inputs()
        )


if __name__ == "__main__":
    sys.exit(main("--overflow-checks"))
