"""Writes random programs whose objects alias, with the output each must print.

Every piece of a program is made twice: in Prismio, and in Python, whose objects
also live while anything refers to them. Running the Python gives the expected
output, so a reference count that the compiler wrongly leaves out shows as a
wrong line or in the ledger. The programs stay clear of what the language leaves
open, and make no cycles.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
PRISMIO_PRELUDE = (HERE / "aliasing_prelude.psm").read_text()
PYTHON_PRELUDE = (HERE / "aliasing_prelude.py").read_text()

OBJECTS = ["String", "Spot", "Kid", "Kid?", "Vec<Kid>", "Vec<String>", "Berth", "Crew"]
TYPES = ["Int", *OBJECTS]
FIELDS = {
    "Spot": {"x": "Int"},
    "Kid": {"n": "Int", "tag": "String", "words": "Vec<String>", "at": "Spot"},
    "Crew": {
        "kid": "Kid",
        "spare": "Kid?",
        "kids": "Vec<Kid>",
        "berth": "Berth",
        "name": "String",
    },
}

# For each type, ways to make one: the operands' types, Prismio, and Python. The
# first way of each needs only simpler types.
FORMS: dict[str, list[tuple[list[str], str, str]]] = {
    "Int": [
        (["String"], "{}.length", "len({})"),
        (["Int", "Int"], "(({} + {}) % 997)", "(({} + {}) % 997)"),
        (["Vec<Kid>"], "{}.length", "len({})"),
        (["Kid", "Int"], "weigh({}, {})", "weigh({}, {})"),
    ],
    "String": [
        (["Int"], "label({})", "label({})"),
        (["String", "String"], "cut({} + {})", "cut({} + {})"),
        (["String"], "{}[1..<19]", "{}[1:19]"),
        (["Vec<String>"], "{}[0]", "{}[0]"),
        (["Vec<String>"], "{}.last", "{}[-1]"),
        ([], "motto", "World.motto"),
    ],
    "Spot": [(["Int"], "(Spot {{ x: {} }})", "Spot({})")],
    "Kid": [
        (
            ["Int", "String", "Vec<String>", "Spot"],
            "(Kid {{ n: {}, tag: {}, words: {}, at: {} }})",
            "Kid({}, {}, {}, {})",
        ),
        (["Vec<Kid>"], "{}[0]", "{}[0]"),
        (["Vec<Kid>"], "{}.last", "{}[-1]"),
        (["Kid?", "Kid"], "({} ?? {})", "({} or {})"),
        (["Kid", "Kid"], "older({}, {})", "older({}, {})"),
        (["Berth", "Kid"], "holder({}, {})", "holder({}, {})"),
    ],
    "Kid?": [
        ([], "nobody()", "None"),
        (["Kid"], "some({})", "{}"),
        ([], "guest", "World.guest"),
    ],
    "Vec<Kid>": [(["Kid"], "one({})", "[{}]")],
    "Vec<String>": [(["String", "String"], "two({}, {})", "[{}, {}]")],
    "Berth": [
        ([], "Berth.Free", "('Free',)"),
        (["Kid"], "Berth.Held({})", "('Held', {})"),
        (["String", "Int"], "Berth.Named({}, {})", "('Named', {}, {})"),
    ],
    "Crew": [
        (
            list(FIELDS["Crew"].values()),
            "(Crew {{ kid: {}, spare: {}, kids: {}, berth: {}, name: {} }})",
            "Crew({}, {}, {}, {}, {})",
        )
    ],
}
STORING_FORMS = ("(Kid {", "(Crew {", "Berth.", "one(")


@dataclass
class Twin:
    prismio: str
    python: str
    is_name: bool = False


@dataclass
class Variable:
    name: str
    type: str
    is_mut: bool = False


@dataclass
class Function:
    name: str
    params: list[tuple[str, str]]
    result: str


class Writer:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.prismio = [PRISMIO_PRELUDE]
        self.python = [PYTHON_PRELUDE]
        self.functions: list[Function] = []
        self.variables: list[Variable] = []
        self.result = ""
        self.depth = 0
        self.names = 0

    def line(self, prismio: str, python: str) -> None:
        self.prismio.append("    " * self.depth + prismio)
        if python:
            self.python.append("    " * self.depth + python)

    def new_variable(self, type: str, is_mut: bool = False) -> Variable:
        self.names += 1
        return Variable(f"v{self.names}", type, is_mut)

    def value(self, type: str, fuel: int = 3) -> Twin:
        dice = self.dice
        named = [each.name for each in self.variables if each.type == type]
        if named and (fuel <= 0 or dice.random() < 0.35):
            name = dice.choice(named)
            return Twin(name, name, is_name=True)
        if fuel <= 0 and type == "Int":
            number = str(dice.randrange(100))
            return Twin(number, number)
        if fuel <= 0:
            return self.form(type, 0, fuel)

        parts = [
            (owner, field)
            for owner, fields in FIELDS.items()
            for field in fields
            if fields[field] == type
        ]
        callees = [each for each in self.functions if each.result == type]
        roll = dice.random()
        if parts and roll < 0.45:
            owner, field = dice.choice(parts)
            base = self.value(owner, fuel - 1)
            return Twin(f"{base.prismio}.{field}", f"{base.python}.{field}")
        if callees and roll < 0.65:
            return self.call(dice.choice(callees), fuel)
        if roll < 0.72:
            test = self.test(fuel - 1)
            then, other = self.stored(type, fuel - 1), self.stored(type, fuel - 1)
            return Twin(
                f"(if {test.prismio} {{ {then.prismio} }} else {{ {other.prismio} }})",
                f"({then.python} if {test.python} else {other.python})",
            )
        return self.form(type, dice.randrange(len(FORMS[type])), fuel)

    def stored(self, type: str, fuel: int = 3) -> Twin:
        """A value that may be stored or consumed without moving a name."""
        value = self.value(type, fuel)
        if value.is_name:
            return Twin(f"same({value.prismio})", value.python)
        return value

    def form(self, type: str, index: int, fuel: int) -> Twin:
        types, prismio, python = FORMS[type][index]
        make = self.stored if prismio.startswith(STORING_FORMS) else self.value
        operands = [make(each, fuel - 1) for each in types]
        return Twin(
            prismio.format(*(each.prismio for each in operands)),
            python.format(*(each.python for each in operands)),
        )

    def call(self, callee: Function, fuel: int) -> Twin:
        args = [
            self.stored(type, fuel - 1) if mode else self.value(type, fuel - 1)
            for mode, type in callee.params
        ]
        return Twin(
            f"{callee.name}({', '.join(each.prismio for each in args)})",
            f"{callee.name}({', '.join(each.python for each in args)})",
        )

    def test(self, fuel: int = 2) -> Twin:
        number = self.value("Int", fuel)
        return Twin(f"{number.prismio} % 2 == 0", f"{number.python} % 2 == 0")

    def block(self, head: Twin, bound: list[Variable], count: int = 3) -> None:
        self.line(head.prismio + " {", head.python + ":")
        self.depth += 1
        outer = self.variables
        self.variables = outer + bound
        self.python.append("    " * self.depth + "pass")
        for _ in range(self.dice.randint(1, count)):
            self.statement()
        for variable in self.variables[len(outer) :]:
            if self.dice.random() < 0.5:
                self.show(Twin(variable.name, variable.name))
        if self.result and (self.depth == 1 or self.dice.random() < 0.15):
            value = self.value(self.result)
            self.line(f"return {value.prismio}", f"return {value.python}")
        self.variables = outer
        self.depth -= 1
        self.line("}", "")

    def show(self, value: Twin) -> None:
        self.line(f"println(text({value.prismio}))", f"print(text({value.python}))")

    def statement(self) -> None:
        simple = [self.let] * 4 + [self.set_field] * 3 + [self.change_vec] * 2
        simple += [self.assign, self.set_global, self.observe, self.move]
        nested = [self.branch, self.open, self.walk] if self.depth < 3 else []
        self.dice.choice(simple + nested)()

    def observe(self) -> None:
        self.show(self.value(self.dice.choice(TYPES)))

    def let(self) -> None:
        variable = self.new_variable(self.dice.choice(TYPES), self.dice.random() < 0.3)
        value = self.stored(variable.type)
        self.line(
            f"let {'mut ' * variable.is_mut}{variable.name} = {value.prismio}",
            f"{variable.name} = {value.python}",
        )
        self.variables.append(variable)

    def move(self) -> None:
        """Makes an owner, uses it for a while, and moves it into a field."""
        field, type = self.dice.choice(list(FIELDS["Crew"].items()))
        owner = self.new_variable(type)
        value = self.value(type)
        self.line(
            f"let {owner.name} = same({value.prismio})",
            f"{owner.name} = {value.python}",
        )
        self.variables.append(owner)
        self.let()
        self.variables.remove(owner)
        self.store(self.place("Crew"), field, Twin(owner.name, owner.name))

    def assign(self) -> None:
        mutable = [each for each in self.variables if each.is_mut]
        if not mutable:
            return
        target = self.dice.choice(mutable)
        value = self.stored(target.type)
        if target.type == "String" and self.dice.random() < 0.5:
            self.line(f'{target.name} += "+"', f"{target.name} += '+'")
        self.line(f"{target.name} = {value.prismio}", f"{target.name} = {value.python}")

    def store(self, base: Twin, field: str, value: Twin) -> None:
        self.line(
            f"{base.prismio}.{field} = {value.prismio}",
            f"store({base.python}, '{field}', {value.python})",
        )

    def set_field(self) -> None:
        owner = self.dice.choice(["Spot", "Kid", "Kid", "Crew", "Crew", "Crew"])
        field, type = self.dice.choice(list(FIELDS[owner].items()))
        self.store(self.place(owner), field, self.stored(type))

    def place(self, type: str) -> Twin:
        """A value that can start a statement."""
        value = self.value(type, 2)
        if value.prismio.startswith("("):
            return Twin(f"same({value.prismio})", value.python)
        return value

    def set_global(self) -> None:
        name, type = self.dice.choice([("motto", "String"), ("guest", "Kid?")])
        value = self.stored(type)
        self.line(f"{name} = {value.prismio}", f"World.{name} = {value.python}")

    def change_vec(self) -> None:
        owner, field, type = self.dice.choice(
            [("Kid", "words", "String"), ("Crew", "kids", "Kid")]
        )
        base, value = self.place(owner), self.stored(type)
        prismio, python = self.dice.choice(
            [
                ("{}.push({})", "push({}, {})"),
                ("{}[0] = {}", "put_first({}, {})"),
                ("refill({}, {})", "refill({}, {})"),
            ]
        )
        self.line(
            prismio.format(f"{base.prismio}.{field}", value.prismio),
            python.format(f"{base.python}.{field}", value.python),
        )

    def branch(self) -> None:
        test = self.test()
        self.block(Twin(f"if {test.prismio}", f"if {test.python}"), [])

    def open(self) -> None:
        kid = self.new_variable("Kid")
        if self.dice.random() < 0.5:
            value = self.value("Kid?")
            pattern, python = kid.name, value.python
        else:
            value = self.value("Berth")
            pattern, python = f"Berth.Held({kid.name})", f"holder({value.python}, None)"
        head = Twin(f"if let {pattern} = {value.prismio}", f"if {kid.name} := {python}")
        self.block(head, [kid])

    def walk(self) -> None:
        item = self.new_variable(self.dice.choice(["Kid", "String", "Int"]))
        source = Twin("0..<2", "[0, 1]")
        if item.type != "Int":
            source = self.value(f"Vec<{item.type}>")
        head = Twin(
            f"for {item.name} in {source.prismio}",
            f"for {item.name} in walk({source.python})",
        )
        self.block(head, [item])

    def function(self) -> None:
        dice = self.dice
        types = ["Crew", *dice.choices(TYPES, k=dice.randrange(3))]
        params = [("sink " * (dice.random() < 0.2), type) for type in types]
        function = Function(f"f{len(self.functions)}", params, dice.choice(TYPES))
        bound = [self.new_variable(type) for type in types]
        written = ", ".join(
            f"{mode}{variable.name}: {variable.type}"
            for (mode, _), variable in zip(params, bound, strict=True)
        )
        self.result = function.result
        head = Twin(
            f"fn {function.name}({written}) -> {function.result}",
            f"def {function.name}({', '.join(each.name for each in bound)})",
        )
        self.block(head, bound)
        self.functions.append(function)

    def program(self) -> Twin:
        for _ in range(6):
            self.function()
        self.result = ""
        crews = [self.new_variable("Crew"), self.new_variable("Crew")]
        names = [each.name for each in crews]
        head = Twin(
            "fn play({}: Crew, {}: Crew)".format(*names),
            "def play({}, {})".format(*names),
        )
        self.block(head, crews, count=25)
        self.python.append("main(play)")
        return Twin("\n".join(self.prismio) + "\n", "\n".join(self.python) + "\n")


def write_program(seed: int, folder: Path) -> bool:
    """False if the program would stop early or print without end."""
    program = Writer(seed).program()
    model = subprocess.run(
        [sys.executable, "-"], input=program.python, capture_output=True, text=True
    )
    if "IndexError" in model.stderr or "OverflowError" in model.stderr:
        return False
    if model.returncode != 0:
        sys.exit(f"the model of seed {seed} failed:\n{model.stderr}")
    (folder / f"aliasing_{seed}.psm").write_text(program.prismio)
    (folder / f"aliasing_{seed}.out").write_text(model.stdout)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to tests/run."
    )
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20, help="programs to run")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write them here")
    options, for_run = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        seed, written = options.seed, 0
        while written < options.count:
            written += write_program(seed, folder)
            seed += 1
        return subprocess.call([HERE.parent / "run", *for_run, folder])


if __name__ == "__main__":
    sys.exit(main())
