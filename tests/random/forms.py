"""The expressions that each type allows, as templates over their operands.

They stay clear of what the language leaves open: an element of a Vec of flat
structs is copied at once, and never held as a view.
"""

import enum
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from datatypes import (
    ARRAY_LENGTH,
    BOOL,
    INT,
    STRING,
    Array,
    Enum,
    Integer,
    Optional,
    Slice,
    Struct,
    Tuple,
    Type,
    Vec,
    is_embedded,
    is_flat,
    is_scalar,
)
from twins import Twin, alike, listed


class Use(enum.Enum):
    """What becomes of an operand, which decides whether a name is moved."""

    READ = enum.auto()
    STORE = enum.auto()
    CONSUME = enum.auto()


@dataclass
class Lambda:
    """An operand that is a closure."""

    params: list[Type]
    result: Type


@dataclass
class Form:
    result: Type
    operands: list[Type | Lambda]
    template: Twin
    # Of all the operands, or of each.
    use: Use | list[Use] = Use.READ
    weight: float = 1


def form(
    result: Type,
    operands: list[Type | Lambda],
    prismio: str,
    python: str = "",
    use: Use = Use.READ,
    weight: float = 1,
) -> Form:
    return Form(result, operands, Twin(prismio, python or prismio), use, weight)


def hole(type: Type) -> Twin:
    """The place of a value that goes into a field or an element."""
    return Twin("{}", "copied({})" if is_embedded(type) else "{}")


def integer_forms(type: Integer, types: list[Type]) -> Iterator[Form]:
    width, pair = type.model(), [type, type]
    for sign in "+-*&|^":
        written = f"({{}} {sign} {{}})"
        yield form(type, pair, written, f"{width}.wrap{written}", weight=0.6)
    for sign, name in ("/", "quotient"), ("%", "remainder"):
        written = f"({{}} {sign} ({{}} | 1))"
        yield form(type, pair, written, f"{width}.{name}({{}}, {{}} | 1)", weight=0.5)
    for sign in "-~":
        yield form(
            type, [type], f"({sign}{{}})", f"{width}.wrap({sign}{{}})", weight=0.3
        )
    for sign in "<", "<=", "==", "!=", ">", ">=":
        yield form(BOOL, pair, f"({{}} {sign} {{}})", weight=0.3)
    for written in "(3 - {})", "({} * (2 + 5))", "(~1 & {})":
        yield form(type, [type], written, f"{width}.wrap{written}", weight=0.4)
    yield form(BOOL, [type], "({} & 1 == 0)", weight=2)
    yield form(type, [BOOL], f"({{}} as {type})", "int({})", weight=0.3)
    yield form(STRING, [type], "{}.toString()", "str({})", weight=0.3)
    for other in (each for each in types if isinstance(each, Integer)):
        for sign, name in ("<<", "left"), (">>", "right"):
            shifted = f"{width}.shift_{name}({{}}, {{}})"
            yield form(type, [type, other], f"({{}} {sign} {{}})", shifted, weight=0.2)
        if other is not type:
            yield form(type, [other], f"({{}} as {type})", f"{width}.wrap({{}})")
            exact = f"(({{}} as {type}?) ?? {{}})"
            python = f"coalesce({width}.exact({{}}), lambda: {{}})"
            yield form(type, [other, type], exact, python, weight=0.3)


def basic_forms() -> Iterator[Form]:
    yield form(BOOL, [BOOL], "(not {})")
    yield form(BOOL, [BOOL, BOOL], "({} and {})")
    yield form(BOOL, [BOOL, BOOL], "({} or {})")
    yield form(BOOL, [STRING, STRING], "({} < {})", weight=0.5)
    yield form(BOOL, [STRING, STRING], "({} == {})", weight=0.5)
    yield form(INT, [STRING], "{}.length", "len({})")
    yield form(INT, [STRING, INT], "({}[{} & 15] as Int)", "byte_at({}, {} & 15)")
    yield form(STRING, [INT], "label({})")
    yield form(STRING, [STRING, STRING], "cut({} + {})")
    yield form(STRING, [STRING, INT], "{}[1..<({} & 31)]", "{}[1:({} & 31)]")
    yield form(STRING, [STRING], "{}.toUpper()", "{}.upper()", weight=0.3)
    yield form(STRING, [INT, STRING], 'cut("${{{}}}:${{{}}}")', "cut(joined({}, {}))")


def construction(type: Struct) -> Form:
    """Embedded fields come last: when a literal copies one is not specified."""
    if isinstance(type, Tuple):
        operands = list(type.fields.values())
        return form(type, operands, "({}, {})", "Record(_0={}, _1={})", Use.CONSUME)
    names = sorted(type.fields, key=lambda name: is_embedded(type.fields[name]))
    fields = listed(
        Twin(f"{name}: {{}}", f"{name}={hole(type.fields[name]).python}")
        for name in names
    )
    written = f"({type} {{{{ {fields.prismio} }}}})"
    operands = [type.fields[name] for name in names]
    return form(type, operands, written, f"Record({fields.python})", Use.STORE)


def struct_forms(type: Struct) -> Iterator[Form]:
    yield construction(type)
    for name, field in type.fields.items():
        yield form(field, [type], f"{{}}.{name}", weight=3)


def enum_forms(type: Enum) -> Iterator[Form]:
    for name, payload in type.variants.items():
        holes = listed(alike("{}") for _ in payload).prismio
        written = f"{type}.{name}({holes})" if payload else f"{type}.{name}"
        yield form(type, list(payload), written, f"['{name}', {holes}]", Use.STORE)
    if is_scalar(type):
        yield form(BOOL, [type, type], "({} == {})")


def optional_forms(type: Optional) -> Iterator[Form]:
    item = type.item
    yield form(type, [], f"nothing<{item}>()", "None", weight=0.5)
    yield form(type, [item], "some({})", "{}", weight=2)
    yield form(type, [type, type], "({} ?? {})", "coalesce({}, lambda: {})")
    yield form(item, [type, item], "({} ?? {})", "coalesce({}, lambda: {})", weight=2)
    yield form(item, [type, item], "{}.unwrapOr({})", "unwrap_or({}, {})")
    yield form(type, [type, Lambda([item], item)], "{}.map({})", "mapped({}, {})")
    yield form(BOOL, [type], "({} == none)", "({} is None)")


def sequence_forms(type: Vec | Slice) -> Iterator[Form]:
    item = type.item
    yield form(INT, [type], "{}.length", "len({})")
    if isinstance(item, Struct) and is_flat(item):
        written = f"(Cell<{item}> {{{{ value: {{}}[0] }}}}).value"
        yield form(item, [type], written, "copied({}[0])", weight=2)
        for name, field in item.fields.items():
            if is_scalar(field):
                yield form(field, [type], f"{{}}.last.{name}", f"{{}}[-1].{name}")
        return
    yield form(item, [type], "{}[0]", weight=2)
    yield form(item, [type, INT], "pick({}, {})", weight=2)
    test, step = Lambda([item], BOOL), Lambda([INT, item], INT)
    yield form(INT, [type, test], "{}.countWhere({})", "count_where({}, {})")
    yield form(INT, [type, INT, step], "{}.fold({}, {})", "fold({}, {}, {})")


def vec_forms(type: Vec) -> Iterator[Form]:
    item = type.item
    stored = hole(item).python
    yield form(type, [item], f"one<{item}>({{}})", f"[{stored}]", Use.CONSUME)
    written = f"longer<{item}>({{}}, {{}})"
    yield form(type, [type, item], written, f"longer({{}}, {stored})", Use.CONSUME)
    if is_scalar(item) or item is STRING:
        written = f"same<{type}>([{{}}, {{}}, {{}}])"
        yield form(type, [item] * 3, written, "[{}, {}, {}]")
        yield form(type, [type], "{}.reversed()", "{}[::-1]")
    if isinstance(item, Integer) or item is STRING:
        yield form(type, [type], "{}.sorted()", "sorted({})")
    if not is_flat(item):
        yield form(item, [type], "{}.last", "{}[-1]", weight=2)
    yield from sequence_forms(type)


def slice_forms(type: Slice, types: list[Type]) -> Iterator[Form]:
    vec = next(t for t in types if isinstance(t, Vec) and t.item is type.item)
    for source in vec, type:
        yield form(type, [source], "{}[0..<1]", "Slice({}, 0, 1)")
        yield form(
            type,
            [source, INT],
            f"tail<{type.item}, {source}>({{}}, {{}})",
            "tail({}, {})",
        )
    yield from sequence_forms(type)


def array_forms(type: Array) -> Iterator[Form]:
    item = type.item
    yield form(type, [item] * ARRAY_LENGTH, "[{}, {}, {}]")
    for index in range(ARRAY_LENGTH):
        yield form(item, [type], f"{{}}[{index}]")
    yield form(item, [type], "middle({})", "{}[1]")


def forms_of(type: Type, types: list[Type]) -> Iterator[Form]:
    match type:
        case Integer():
            yield from integer_forms(type, types)
        case Struct():
            yield from struct_forms(type)
        case Enum():
            yield from enum_forms(type)
        case Optional():
            yield from optional_forms(type)
        case Vec():
            yield from vec_forms(type)
        case Slice():
            yield from slice_forms(type, types)
        case Array():
            yield from array_forms(type)


def simplest_forms(type: Type, types: list[Type]) -> list[Form]:
    """They make a value of `type` from values of other types."""
    count = 2 if isinstance(type, Enum | Optional) else 1
    return list(itertools.islice(forms_of(type, types), count))


def all_forms(types: list[Type]) -> list[Form]:
    return [*basic_forms(), *(each for t in types for each in forms_of(t, types))]
