"""Writes the random program of a seed: its types, globals and functions."""

import random

from datatypes import (
    INT,
    STRING,
    Array,
    Enum,
    Integer,
    Inventor,
    Optional,
    Struct,
    Tuple,
    Type,
    Vec,
)
from expressions import WORDS, Expressions
from forms import Form, Use, construction
from scope import Scope, Variable
from statements import SHOW, Statements
from twins import CLOSE, Block, Statement, Twin, alike, listed

FUNCTIONS = 5
MARKERS = ["", "", "", "inline ", "noinline "]


def struct_declaration(type: Struct) -> str:
    texts = " ".join(f"${{text(value.{name})}}" for name in sorted(type.fields))
    text = f'fn text(value: {type}) -> String {{ return "({texts})" }}'
    if isinstance(type, Tuple):
        return text
    fields = ", ".join(f"{name}: {field}" for name, field in type.fields.items())
    return f"struct {type} {{ {fields} }}\n{text}"


def enum_declaration(type: Enum) -> str:
    variants, arms = [], []
    for name, payload in type.variants.items():
        names = [f"p{at}" for at in range(len(payload))]
        texts = "".join(f" ${{text({each})}}" for each in names)
        variants.append(f"{name}({', '.join(map(str, payload))})".removesuffix("()"))
        pattern = f"{type}.{name}({', '.join(names)})".removesuffix("()")
        arms.append(f'        {pattern} => "[{name}{texts}]",\n')
    return (
        f"enum {type} {{ {', '.join(variants)} }}\n"
        f"fn text(value: {type}) -> String {{\n"
        f"    return match value {{\n{''.join(arms)}    }}\n}}"
    )


class Generator:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.write = Expressions(self.dice, Inventor(self.dice).invent())
        self.statements = Statements(self.write)
        self.globals: list[Variable] = []

    def program(self) -> Block:
        structs = self.write.of_kind(Struct)
        declarations = [struct_declaration(each) for each in structs]
        declarations += [enum_declaration(each) for each in self.write.of_kind(Enum)]
        program: Block = [[Twin(each, "")] for each in declarations]
        program += [self.maker(each) for each in structs]
        program += [self.static(each) for each in [INT, STRING]]
        program += [self.static(each) for each in self.write.of_kind(Optional)[:1]]
        program += [self.function() for _ in range(FUNCTIONS)]
        return [*program, self.main()]

    def static(self, type: Type) -> Statement:
        name = self.write.new_name("g")
        self.globals.append(Variable(name, type, is_assignable=True, is_global=True))
        if isinstance(type, Integer):
            value = alike(self.write.literal(type))
        else:
            value = alike(f'"{WORDS[-1]}"') if type is STRING else Twin("none", "None")
        whole = Twin(f"let mut {name}: {type} = {{}}", f"World.{name} = {{}}")
        return [whole.fill(value)]

    def head(self, name: str, params: list[Twin], result: Type) -> Twin:
        marker = self.dice.choice(MARKERS)
        return Twin(
            f"{marker}fn {name}({{}}) -> {result} {{{{", f"@function\ndef {name}({{}}):"
        ).fill(listed(params))

    def maker(self, type: Struct) -> Statement:
        """A function that stands for a literal where that would be too long."""
        name, seed = self.write.new_name("make"), self.write.new_variable(INT)
        value = self.write.apply(construction(type), Scope([seed]), fuel=0)
        self.write.makers[type] = Form(type, [INT], alike(f"{name}({{}})"))
        head = self.head(name, [Twin(f"{seed.name}: Int", seed.name)], type)
        return [head, [[alike("return {}").fill(value)]], CLOSE]

    def function(self) -> Statement:
        name, result = self.write.new_name("f"), self.statements.some_type()
        types = [self.statements.centre]
        types += [self.statements.some_type() for _ in range(self.dice.randrange(4))]
        types = [each for each in types if not isinstance(each, Array)]
        modes = self.dice.choices(["", "", "sink "], k=len(types))
        bound = [
            self.write.new_variable(type, is_owner=bool(mode))
            for type, mode in zip(types, modes, strict=True)
        ]
        params = [
            Twin(f"{mode}{each.name}: {each.type}", each.name)
            for each, mode in zip(bound, modes, strict=True)
        ]
        scope = Scope(self.globals + bound, result=result, depth=1)
        body = self.statements.block(scope, size=5)
        body.append([self.statements.give_result(scope)])

        holes = listed(alike("{}") for _ in types).prismio
        uses = [Use.CONSUME if mode else Use.READ for mode in modes]
        call = Form(result, list(types), alike(f"{name}({holes})"), uses, weight=3)
        self.write.forms.append(call)
        self.statements.calls.append(call)
        return [self.head(name, params, result), body, CLOSE]

    def main(self) -> Statement:
        """Keeps a value of each struct and Vec, to which the calls do their work."""
        scope = Scope(list(self.globals), depth=1)
        objects = self.write.of_kind(Struct | Vec)
        body = [self.statements.let(scope, each) for each in objects]
        scope.pinned = list(scope.variables)
        for call in self.statements.calls:
            body.append([SHOW.fill(self.write.apply(call, scope, fuel=2))])
            body += self.statements.block(scope, size=2)
        body += [[SHOW.fill(each.twin())] for each in scope.pinned if not each.is_moved]
        return [Twin("fn main() {", "def main():"), body, CLOSE]


def generate(seed: int) -> Block:
    return Generator(seed).program()
