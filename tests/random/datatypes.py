"""Invents the types of one program.

Each program has only a few, so that its values often meet and alias.
"""

import random
from dataclasses import dataclass, field


@dataclass(eq=False)
class Type:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(eq=False)
class Integer(Type):
    bits: int
    is_signed: bool

    def limits(self) -> tuple[int, int]:
        least = -(1 << self.bits - 1) if self.is_signed else 0
        return least, least + (1 << self.bits) - 1

    def model(self) -> str:
        return f"Width({self.bits}, {self.is_signed})"


@dataclass(eq=False)
class Struct(Type):
    fields: dict[str, Type] = field(default_factory=dict)


class Tuple(Struct):
    pass


@dataclass(eq=False)
class Enum(Type):
    variants: dict[str, list[Type]] = field(default_factory=dict)


@dataclass(eq=False)
class Container(Type):
    item: Type


class Optional(Container):
    pass


class Vec(Container):
    """Never empty."""


class Slice(Container):
    """Never empty, but its Vec may have become too short for it."""


class Array(Container):
    """Of `ARRAY_LENGTH` integers."""


ARRAY_LENGTH = 3
BOOL = Type("Bool")
STRING = Type("String")
INT = Integer("Int", 32, True)
OTHER_INTEGERS = [
    *(Integer(f"I{bits}", bits, True) for bits in (8, 16, 64)),
    *(Integer(f"U{bits}", bits, False) for bits in (8, 16, 32, 64)),
    *(Integer(f"Int<{bits}>", bits, True) for bits in (7, 33, 128)),
    *(Integer(f"UInt<{bits}>", bits, False) for bits in (5, 24, 100)),
]


def is_scalar(type: Type) -> bool:
    if isinstance(type, Enum):
        return not any(type.variants.values())
    return type is BOOL or isinstance(type, Integer)


def is_copied(type: Type) -> bool:
    if isinstance(type, Optional):
        return is_scalar(type.item)
    return is_scalar(type) or isinstance(type, Slice | Array)


def is_flat(type: Type) -> bool:
    return isinstance(type, Struct) and all(
        is_scalar(each) or is_embedded(each) for each in type.fields.values()
    )


def is_embedded(type: Type) -> bool:
    """Whether a field or an element holds the value itself, and no reference."""
    return isinstance(type, Array) or is_flat(type)


def refers_to_flat(type: Type) -> bool:
    """Whether a value may hold a reference to a flat struct, however deep."""
    if isinstance(type, Struct):
        parts = [each for name, each in type.fields.items() if name != "next"]
        return any(map(refers_to_flat, parts))
    if isinstance(type, Enum):
        parts = [t for each in type.variants.values() for t in each if t is not type]
    elif isinstance(type, Optional):
        parts = [type.item]
    else:
        return isinstance(type, Container) and refers_to_flat(type.item)
    return any(is_flat(each) or refers_to_flat(each) for each in parts)


class Inventor:
    """A type refers only to earlier ones and to itself."""

    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.types = [INT, BOOL, STRING]
        self.types += dice.sample(OTHER_INTEGERS, dice.randrange(4))

    def invent(self) -> list[Type]:
        makers = [self.flat_struct, self.struct, self.enum, self.plain_enum]
        makers += [self.optional, self.vec, self.slice, self.array, self.pair]
        chosen = self.dice.choices(makers, [3, 4, 3, 1, 3, 5, 2, 1, 1], k=7)
        for make in [*chosen, self.vec, self.centre]:
            made = make()
            if all(made.name != each.name for each in self.types):
                self.types.append(made)
        return self.types

    def pick(self, but: type | tuple[type, ...] = (), flat: bool = True) -> Type:
        """Prefers objects to scalars, so that types nest."""
        fitting = [
            each
            for each in self.types
            if not isinstance(each, but) and (flat or not is_flat(each))
        ]
        weights = [1 if is_scalar(each) else 3 for each in fitting]
        return self.dice.choices(fitting, weights)[0]

    def named_struct(self, fields: list[Type]) -> Struct:
        names = {f"f{at}": each for at, each in enumerate(fields)}
        return Struct(f"S{len(self.types)}", names)

    def flat_struct(self) -> Struct:
        plain = [each for each in self.types if is_scalar(each) or is_embedded(each)]
        return self.named_struct(self.dice.choices(plain, k=self.dice.randint(1, 3)))

    def struct(self) -> Struct:
        return self.struct_of([self.pick() for _ in range(self.dice.randint(2, 4))])

    def centre(self) -> Struct:
        """The last type, through which most of the others can be reached."""
        objects = [each for each in self.types if not is_scalar(each)]
        return self.struct_of([*objects[-5:], self.pick(), STRING])

    def struct_of(self, fields: list[Type]) -> Struct:
        # That reference might be to the struct's own field, which makes a cycle.
        if any(map(refers_to_flat, fields)):
            fields = [each for each in fields if not is_flat(each)]
        made = self.named_struct(fields)
        if self.dice.random() < 0.3:
            made.fields["next"] = Optional(f"{made}?", made)
            self.types += [made, made.fields["next"]]
        return made

    def pair(self) -> Tuple:
        first = self.pick(Array, flat=False)
        return Tuple(f"({first}, String)", {"_0": first, "_1": STRING})

    def enum(self) -> Enum:
        made = Enum(f"E{len(self.types)}")
        for at in range(self.dice.randint(2, 4)):
            count = self.dice.randint(at == 1, 2)
            made.variants[f"V{at}"] = [self.pick(Array) for _ in range(count)]
        if self.dice.random() < 0.3:
            made.variants["Link"] = [self.pick(Array), made]
        return made

    def plain_enum(self) -> Enum:
        return Enum(f"E{len(self.types)}", {f"V{at}": [] for at in range(3)})

    def optional(self) -> Optional:
        item = self.pick((Optional, Array, Slice))
        return Optional(f"{item}?", item)

    def vec(self) -> Vec:
        item = self.pick(Array)
        return Vec(f"Vec<{item}>", item)

    def slice(self) -> Type:
        vecs = [each for each in self.types if isinstance(each, Vec)]
        items = [each.item for each in vecs if not is_flat(each.item)]
        if not items:
            return self.vec()
        item = self.dice.choice(items)
        return Slice(f"Slice<{item}>", item)

    def array(self) -> Array:
        item = self.dice.choice([t for t in self.types if isinstance(t, Integer)])
        return Array(f"Array<{item}, {ARRAY_LENGTH}>", item)
