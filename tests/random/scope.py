"""What the code that is being written may name, move and leave."""

from dataclasses import dataclass, field, replace

from datatypes import Type, is_copied
from twins import Twin


@dataclass(eq=False)
class Variable:
    name: str
    type: Type
    # Whether storing or consuming the name moves it.
    is_owner: bool = False
    is_assignable: bool = False
    # Whether its elements may change.
    is_changeable: bool = False
    is_global: bool = False
    # Once set, in whichever branch, the name is not used again.
    is_moved: bool = False

    def twin(self) -> Twin:
        return Twin(self.name, f"World.{self.name}" if self.is_global else self.name)

    def moves(self) -> bool:
        return self.is_owner and not is_copied(self.type)


@dataclass
class Scope:
    variables: list[Variable] = field(default_factory=list)
    # Those of `variables` from outside a loop or closure, which must not be moved.
    pinned: list[Variable] = field(default_factory=list)
    # The labels of the loops around.
    loops: list[str] = field(default_factory=list)
    # What `return` takes; None where the code cannot return.
    result: Type | None = None
    depth: int = 0

    def usable(self) -> list[Variable]:
        return [each for each in self.variables if not each.is_moved]

    def block(self, bound: list[Variable]) -> "Scope":
        return replace(self, variables=self.variables + bound, depth=self.depth + 1)

    def loop(self, label: str, bound: list[Variable]) -> "Scope":
        inner = self.block(bound)
        return replace(inner, pinned=list(self.variables), loops=[*self.loops, label])

    def closure(self, params: list[Variable], moved: list[Variable]) -> "Scope":
        """It captures the owners in `moved`, and whatever else needs no move."""
        captured = [
            each if each.is_global else Variable(each.name, each.type, each.is_owner)
            for each in self.usable()
            if each in moved or each.is_global or is_copied(each.type)
        ]
        return Scope(captured + params, pinned=captured, depth=self.depth + 1)
