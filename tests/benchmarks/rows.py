"""The rows of the benchmarks' table."""

from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    detail: str
    value: float
    unit: str
    goal: float | None = None

    def is_missed(self) -> bool:
        return self.goal is not None and self.value > self.goal

    def __str__(self) -> str:
        digits = 2 if self.unit == "×" else 1
        goal = "" if self.goal is None else f"at most {self.goal:g} {self.unit}"
        goal += ": **missed**" if self.is_missed() else ""
        result = f"{self.value:.{digits}f} {self.unit}"
        return f"| {self.measure} | {self.detail} | {result} | {goal} |"


def readings(ours: float, theirs: float) -> str:
    digits = 1 if theirs < 0.02 else 0
    return f"{ours * 1000:.{digits}f} ms against {theirs * 1000:.{digits}f} ms"


def ratio(measure: str, ours: float, theirs: float, goal: float | None = None) -> Row:
    return Row(measure, readings(ours, theirs), ours / theirs, "×", goal)
