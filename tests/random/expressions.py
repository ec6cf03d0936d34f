"""Writes a random expression of a given type.

Operands are written in the order in which they run, so a name that one of them
moves is not offered to the next.
"""

import itertools
import random
from collections.abc import Iterator
from dataclasses import replace

from datatypes import (
    BOOL,
    STRING,
    Array,
    Enum,
    Integer,
    Optional,
    Struct,
    Type,
    Vec,
    is_copied,
    is_flat,
)
from forms import Form, Lambda, Use, all_forms, simplest_forms
from scope import Scope, Variable
from twins import Twin, alike, listed

FUEL = 3
SAME = Twin("same({})", "{}")
# Around the length at which a String stops being inline.
WORDS = [
    "",
    "ab",
    "twelve bytes",
    "thirteen byte",
    "a text that has a buffer to itself",
]


def parts_of(path: str, type: Type, depth: int) -> Iterator[tuple[str, Type]]:
    parts = []
    if isinstance(type, Struct):
        parts = [(f"{path}.{name}", each) for name, each in type.fields.items()]
    elif isinstance(type, Vec) and not is_flat(type.item):
        parts = [(f"{path}[0]", type.item)]
    for part in parts if depth else []:
        yield part
        yield from parts_of(*part, depth - 1)


def paths_in(scope: Scope) -> Iterator[tuple[str, Type]]:
    """The fields and elements that the local variables lead to."""
    for each in scope.usable():
        yield from parts_of(each.name, each.type, depth=3)


class Expressions:
    def __init__(self, dice: random.Random, types: list[Type]) -> None:
        self.dice = dice
        self.types = types
        self.forms = all_forms(types)
        # For a struct, the call of a function that makes one.
        self.makers: dict[Type, Form] = {}
        self._numbers = itertools.count()

    def new_name(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def new_variable(self, type: Type, **traits: bool) -> Variable:
        return Variable(self.new_name("v"), type, **traits)

    def of_kind(self, kind: type) -> list:
        return [each for each in self.types if isinstance(each, kind)]

    def value(
        self, type: Type, scope: Scope, use: Use = Use.READ, fuel: int = FUEL
    ) -> Twin:
        value = self._any_value(type, scope, use, fuel)
        if isinstance(type, Array) and use is not Use.READ:
            return Twin("{}", "copied({})").fill(value)
        return value

    def stored(self, type: Type, scope: Scope, use: Use = Use.STORE) -> Twin:
        """A value for a place whose type is known, which converts it."""
        if isinstance(type, Optional) and self.dice.random() < 0.5:
            if self.dice.random() < 0.2:
                return Twin("none", "None")
            return self.value(type.item, scope, use)
        return self.value(type, scope, use)

    def place(self, type: Type, scope: Scope) -> Twin:
        """A value that can start a statement, and whose elements may change."""
        names = [v for v in scope.usable() if v.type is type and v.is_changeable]
        fields = [
            (owner, name)
            for owner in self.of_kind(Struct)
            for name, field in owner.fields.items()
            if field is type
        ]
        if names and (not fields or self.dice.random() < 0.5):
            return self.dice.choice(names).twin()
        if not fields:
            return SAME.fill(self.value(type, scope, fuel=2))
        owner, name = self.dice.choice(fields)
        return alike(f"{{}}.{name}").fill(self.base(owner, scope))

    def base(self, type: Type, scope: Scope) -> Twin:
        """A value that can start a statement."""
        names = [each for each in scope.usable() if each.type is type]
        if names and self.dice.random() < 0.6:
            return self.dice.choice(names).twin()
        value = self.value(type, scope, fuel=self.dice.randrange(3))
        return SAME.fill(value) if value.prismio[0] in "([" else value

    def apply(self, form: Form, scope: Scope, fuel: int = FUEL) -> Twin:
        uses = form.use if isinstance(form.use, list) else itertools.repeat(form.use)
        return form.template.fill(
            *[
                self._closure(each, scope, fuel - 1)
                if isinstance(each, Lambda)
                else self.value(each, scope, use, fuel - 1)
                for each, use in zip(form.operands, uses, strict=False)
            ]
        )

    def literal(self, type: Integer) -> int:
        least, most = type.limits()
        choices = [least, most, self.dice.randint(least, most), max(least, -1)]
        return self.dice.choice(choices + [self.dice.randrange(16)] * 5)

    def pattern(self, type: Enum, variant: str) -> tuple[Twin, list[Variable]]:
        """With the names that it binds."""
        bound = [self.new_variable(each) for each in type.variants[variant]]
        names = ", ".join(each.name for each in bound)
        written = f"{type}.{variant}({names})" if bound else f"{type}.{variant}"
        return Twin(written, f"['{variant}', {names}]"), bound

    def _any_value(self, type: Type, scope: Scope, use: Use, fuel: int) -> Twin:
        dice = self.dice
        names = [each for each in scope.usable() if each.type is type]
        if names and dice.random() < (0.6 if fuel <= 0 else 0.2):
            return self._name(dice.choice(names), scope, use)
        paths = [path for path, found in paths_in(scope) if found is type]
        if paths and dice.random() < (0.7 if fuel <= 0 else 0.2):
            return alike(dice.choice(paths))
        if fuel <= 0:
            return self._simplest(type, scope)
        roll = dice.random()
        if roll < 0.06:
            return self._conditional(type, scope, use, fuel - 1)
        if roll < 0.12 and self.of_kind(Enum):
            return self._match(type, scope, use, fuel - 1)
        optionals = [each for each in self.of_kind(Optional) if each.item is type]
        if roll < 0.2 and optionals and isinstance(scope.result, Optional):
            tried = self.value(optionals[0], scope, fuel=fuel - 1)
            return Twin("({}?)", "tried({})").fill(tried)
        forms = [each for each in self.forms if each.result is type]
        form = dice.choices(forms, [each.weight for each in forms])[0]
        return self.apply(form, scope, fuel)

    def _name(self, variable: Variable, scope: Scope, use: Use) -> Twin:
        name = variable.twin()
        if use is Use.READ or is_copied(variable.type):
            return name
        if not variable.is_owner:
            return name if use is Use.STORE else SAME.fill(name)
        if variable in scope.pinned or self.dice.random() < 0.6:
            return SAME.fill(name)
        variable.is_moved = True
        return name

    def _simplest(self, type: Type, scope: Scope) -> Twin:
        if isinstance(type, Integer):
            number = self.literal(type)
            return Twin(f"({number} as {type})", f"({number})")
        if type is BOOL:
            return self.dice.choice([Twin("true", "True"), Twin("false", "False")])
        if type is STRING and self.dice.random() < 0.6:
            return alike(f"label({self.dice.randrange(100)})")
        if type is STRING:
            return alike(f'"{self.dice.choice(WORDS)}"')
        # Of two forms, the second has a payload.
        forms = simplest_forms(type, self.types)
        form = forms[0] if self.dice.random() < 0.3 else forms[-1]
        return self.apply(self.makers.get(type, form), scope, fuel=0)

    def _branch(self, type: Type, scope: Scope, use: Use, fuel: int) -> Twin:
        return self.value(type, scope, Use.STORE if use is Use.READ else use, fuel)

    def _conditional(self, type: Type, scope: Scope, use: Use, fuel: int) -> Twin:
        return Twin("(if {0} {{ {1} }} else {{ {2} }})", "({1} if {0} else {2})").fill(
            self.value(BOOL, scope, fuel=fuel),
            self._branch(type, scope, use, fuel),
            self._branch(type, scope, use, fuel),
        )

    def _match(self, type: Type, scope: Scope, use: Use, fuel: int) -> Twin:
        enum = self.dice.choice(self.of_kind(Enum))
        subject = self.value(enum, scope, fuel=fuel)
        variant = self.dice.choice(list(enum.variants))
        pattern, bound = self.pattern(enum, variant)
        return Twin(
            "(match {0} {{ {1} => {3}, _ => {4} }})",
            f"select({{0}}, '{variant}', lambda {{2}}: {{3}}, lambda: {{4}})",
        ).fill(
            subject,
            pattern,
            listed(each.twin() for each in bound),
            self._branch(type, scope.block(bound), use, fuel),
            self._branch(type, scope, use, fuel),
        )

    def _closure(self, shape: Lambda, scope: Scope, fuel: int) -> Twin:
        params = [self.new_variable(each) for each in shape.params]
        inner = scope.closure(params, moved=[])
        # Python's closure would see a later change to a captured array.
        plain = [each for each in inner.variables if not isinstance(each.type, Array)]
        body = self.value(shape.result, replace(inner, variables=plain), fuel=fuel)
        head = listed(Twin(f"{each.name}: {each.type}", each.name) for each in params)
        return Twin("|{}| {}", "(lambda {}: {})").fill(head, body)
