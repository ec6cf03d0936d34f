"""Writes random statements, and blocks of them.

A writer answers None if the program's types or the scope do not allow its kind.
"""

from collections.abc import Callable
from dataclasses import replace

from datatypes import (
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
from expressions import Expressions
from forms import Form, Use, hole
from scope import Scope, Variable
from twins import CLOSE, Block, Statement, Twin, alike, listed

MAX_DEPTH = 4
SHOW = alike("show({})")
ELSE = Twin("} else {", "else:")


class Statements:
    def __init__(self, expressions: Expressions) -> None:
        self.write = expressions
        self.dice = expressions.dice
        # Every function takes this struct, and most of their work is on its fields.
        self.centre = expressions.of_kind(Struct)[-1]
        self.calls: list[Form] = []
        self.simple: dict[Callable[[Scope], Statement | None], int] = {
            self.let: 6,
            self.let_view: 4,
            self.hold_view: 6,
            self.call: 5,
            self.let_else: 1,
            self.destructure: 1,
            self.assign: 4,
            self.set_field: 8,
            self.change_vec: 6,
            self.set_element: 3,
            self.drop: 1,
            self.observe: 4,
        }
        self.nested: dict[Callable[[Scope], Statement | None], int] = {
            self.branch: 3,
            self.if_let: 2,
            self.match: 3,
            self.count: 2,
            self.walk: 3,
            self.drain: 1,
            self.closure: 2,
        }

    def block(self, scope: Scope, size: int = 3, may_leave: bool = False) -> Block:
        """Ends by showing what it declared, which shows a view that died early."""
        outer = len(scope.variables)
        block = [self.statement(scope) for _ in range(self.dice.randint(1, size))]
        for each in scope.variables[outer:]:
            if not each.is_moved and self.dice.random() < 0.7:
                block.append([SHOW.fill(each.twin())])
        if may_leave and self.dice.random() < 0.4 and (leave := self.leave(scope)):
            block.append([leave])
        return block

    def statement(self, scope: Scope) -> Statement:
        writers = self.simple | (self.nested if scope.depth < MAX_DEPTH else {})
        while True:
            writer = self.dice.choices(list(writers), list(writers.values()))[0]
            if statement := writer(scope):
                return statement

    def some_type(self, kind: type = Type) -> Type | None:
        types = self.write.of_kind(kind)
        weights = [1 if is_scalar(each) else 3 for each in types]
        return self.dice.choices(types, weights)[0] if types else None

    def some_field(self) -> tuple[Struct, str, Type]:
        owner = self.centre if self.dice.random() < 0.75 else self.some_type(Struct)
        weights = [1 if is_scalar(each) else 4 for each in owner.fields.values()]
        return owner, *self.dice.choices(list(owner.fields.items()), weights)[0]

    def leave(self, scope: Scope) -> Twin | None:
        """`return`, `break` or `continue`, if the scope allows any."""
        if scope.loops and (not scope.result or self.dice.random() < 0.7):
            word = self.dice.choice(["break", "continue"])
            label = self.dice.choice(scope.loops)
            written = word if label == scope.loops[-1] else f"{word}@{label}"
            return Twin(written, f"{label}.leave('{word}')")
        return self.give_result(scope) if scope.result else None

    def give_result(self, scope: Scope) -> Twin:
        return alike("return {}").fill(self.write.stored(scope.result, scope))

    def observe(self, scope: Scope) -> Statement:
        return [SHOW.fill(self.write.value(self.some_type(), scope))]

    def call(self, scope: Scope) -> Statement | None:
        if not self.calls:
            return None
        return [self.write.apply(self.dice.choice(self.calls), scope, fuel=1)]

    def declare(self, type: Type, value: Twin, scope: Scope) -> Statement:
        # Whether a slice may be assigned depends on where both were cut from.
        is_mut = self.dice.random() < 0.4 and not isinstance(type, Slice)
        variable = self.write.new_variable(
            type, is_owner=True, is_assignable=is_mut, is_changeable=is_mut
        )
        scope.variables.append(variable)
        head = f"let {'mut ' * is_mut}{variable.name}: {type}"
        return [Twin(f"{head} = {{}}", f"{variable.name} = {{}}").fill(value)]

    def let(self, scope: Scope, type: Type | None = None) -> Statement:
        type = type or self.some_type()
        statement = self.declare(type, self.write.stored(type, scope), scope)
        # What does not end in a call may be a view, which cannot be consumed.
        if not statement[0].prismio.endswith(")"):
            scope.pinned = [*scope.pinned, scope.variables[-1]]
        return statement

    def let_view(self, scope: Scope) -> Statement:
        owner, name, type = self.some_field()
        value = alike(f"{{}}.{name}").fill(self.write.base(owner, scope))
        if (
            isinstance(type, Vec)
            and not is_flat(type.item)
            and self.dice.random() < 0.5
        ):
            value, type = alike("{}[0]").fill(value), type.item
        if isinstance(type, Array):
            value = hole(type).fill(value)
        statement = self.declare(type, value, scope)
        scope.variables[-1].is_owner = False
        return statement

    def hold_view(self, scope: Scope) -> Statement:
        """Reads a view after changes that may have dropped its last holder."""
        statement = self.let_view(scope)
        view = scope.variables[-1]
        for _ in range(self.dice.randint(1, 3)):
            change = self.dice.choice([self.set_field, self.call, self.change_vec])
            statement += change(scope) or []
        return [*statement, SHOW.fill(view.twin())]

    def let_else(self, scope: Scope) -> Statement | None:
        type = self.some_type(Optional)
        if not type or not (scope.result or scope.loops):
            return None
        value = self.write.value(type, scope)
        otherwise = self.leave(scope.block([]))
        variable = self.write.new_variable(type.item, is_owner=True)
        scope.variables.append(variable)
        head = Twin("let {} = {} else {{", "if ({} := {}) is None:")
        return [head.fill(variable.twin(), value), [[otherwise]], CLOSE]

    def destructure(self, scope: Scope) -> Statement | None:
        type = self.some_type(Struct)
        if any(isinstance(each, Array) for each in type.fields.values()):
            return None
        value = self.write.value(type, scope)
        bound = {name: self.write.new_variable(t) for name, t in type.fields.items()}
        scope.variables += bound.values()
        names = ", ".join(each.name for each in bound.values())
        fields = ", ".join(f"{name}: {each.name}" for name, each in bound.items())
        pattern = f"({names})" if isinstance(type, Tuple) else f"{type} {{ {fields} }}"
        python = f"[{names}] = fields_of({value.python}, {list(bound)})"
        return [Twin(f"let {pattern} = {value.prismio}", python)]

    def assign(self, scope: Scope) -> Statement | None:
        targets = [each for each in scope.usable() if each.is_assignable]
        if not targets:
            return None
        target = self.dice.choice(targets)
        if self.dice.random() < 0.5 and (change := self.compound(target.type, scope)):
            whole = Twin("{0} {1}", "{0} = ({1})({0})")
            return [whole.fill(target.twin(), change)]
        value = self.write.stored(target.type, scope)
        target.is_moved = False
        return [alike("{} = {}").fill(target.twin(), value)]

    def compound(self, type: Type, scope: Scope) -> Twin | None:
        """As `+= value`, and in Python a function of the old value."""
        # Storing the result is a use of the target, so nothing here may move.
        scope = replace(scope, pinned=scope.variables)
        if type is STRING:
            change = Twin("+= cut({})", "lambda old: old + cut({})")
        elif isinstance(type, Integer):
            sign = self.dice.choice("+-*^")
            python = f"lambda old: {type.model()}.wrap(old {sign} {{}})"
            change = Twin(f"{sign}= {{}}", python)
        else:
            return None
        return change.fill(self.write.value(type, scope))

    def set_field(self, scope: Scope) -> Statement:
        owner, name, type = self.some_field()
        base = self.write.base(owner, scope)
        if self.dice.random() < 0.3 and (change := self.compound(type, scope)):
            whole = Twin(f"{{}}.{name} {{}}", f"update({{}}, '{name}', {{}})")
            return [whole.fill(base, change)]
        value = self.write.stored(type, scope)
        action = "embed" if is_embedded(type) else "setattr"
        whole = Twin(f"{{}}.{name} = {{}}", f"{action}({{}}, '{name}', {{}})")
        return [whole.fill(base, value)]

    def change_vec(self, scope: Scope) -> Statement:
        type = self.some_type(Vec)
        place = self.write.place(type, scope)
        if self.dice.random() < 0.2:
            changes = [Twin("{}.reverse()", "{}.reverse()"), alike("spare({})")]
            return [self.dice.choice(changes).fill(place)]
        changes = [Twin("{}.push({})", "{}.append({})")] * 3
        changes += [alike("{}.insert(0, {})"), alike("refill({}, {})")]
        value = hole(type.item).fill(self.write.value(type.item, scope, Use.CONSUME))
        return [self.dice.choice(changes).fill(place, value)]

    def set_element(self, scope: Scope) -> Statement | None:
        type = self.some_type(Vec | Array)
        place, item = self.write.place(type, scope), type.item
        if isinstance(type, Array):
            if place.prismio.endswith(")"):
                return None
            whole = self.dice.choice(
                [Twin("{}[2] = {}", "put({}, 2, {})"), alike("setMiddle({}, {})")]
            )
            return [whole.fill(place, self.write.value(item, scope))]
        if is_flat(item) and self.dice.random() < 0.5:
            name, field = self.dice.choice(list(item.fields.items()))
            python = f"set_in_first({{}}, '{name}', {hole(field).python})"
            whole = Twin(f"{{}}[0].{name} = {{}}", python)
            return [whole.fill(place, self.write.value(field, scope, Use.STORE))]
        whole = self.dice.choice(
            [Twin("{}[0] = {}", "put({}, 0, {})"), alike("setLast({}, {})")]
        )
        value = hole(item).fill(self.write.value(item, scope, Use.CONSUME))
        return [whole.fill(place, value)]

    def drop(self, scope: Scope) -> Statement | None:
        owners = [v for v in scope.usable() if v.moves() and v not in scope.pinned]
        if not owners:
            return None
        owner = self.dice.choice(owners)
        owner.is_moved = True
        return [Twin(f"drop({owner.name})", "")]

    def arms(self, head: Twin, bound: list[Variable], scope: Scope) -> Statement:
        # The last arm never leaves, so that the next statement can be reached.
        statement = [head, self.block(scope.block(bound), may_leave=True)]
        if self.dice.random() < 0.4:
            statement += [ELSE, self.block(scope.block([]))]
        return [*statement, CLOSE]

    def branch(self, scope: Scope) -> Statement:
        test = self.write.value(BOOL, scope)
        return self.arms(Twin("if {} {{", "if {}:").fill(test), [], scope)

    def if_let(self, scope: Scope) -> Statement | None:
        if not (type := self.some_type(Optional)):
            return None
        variable = self.write.new_variable(type.item, is_owner=True)
        head = Twin("if let {} = {} {{", "if ({} := {}) is not None:")
        value = self.write.value(type, scope)
        return self.arms(head.fill(variable.twin(), value), [variable], scope)

    def match(self, scope: Scope) -> Statement | None:
        type = self.some_type(Enum) if self.dice.random() < 0.8 else INT
        if not type:
            return None
        subject = self.write.value(type, scope)
        if isinstance(type, Enum):
            variants = self.dice.sample(list(type.variants), 2)
            arms = [self.write.pattern(type, each) for each in variants]
        else:
            subject = alike("({} & 7)").fill(subject)
            arms = [(alike(0), []), (Twin("2..<5", "2 | 3 | 4"), [])]
        statement: Statement = [Twin("match {} {{", "match {}:").fill(subject)]
        for pattern, bound in arms:
            inner = scope.block(bound)
            if self.dice.random() < 0.3:
                guard = self.write.value(BOOL, inner, fuel=2)
                pattern = alike("{} if {}").fill(pattern, guard)
            head = Twin("  {} => {{", "  case {}:").fill(pattern)
            statement += [head, self.block(inner, 2, may_leave=True), Twin("  }", "")]
        last = self.block(scope.block([]), 1)
        return [*statement, Twin("  _ => {", "  case _:"), last, Twin("  }\n}", "")]

    def loop(self, head: Twin, bound: list[Variable], scope: Scope) -> Statement:
        """The Python of `head` gives the values of `bound` for each pass."""
        label = self.write.new_name("l")
        names = listed(each.twin() for each in bound).python
        python = f"for {names} in ({label} := Loop({head.python})):\n  with {label}:"
        body = self.block(scope.loop(label, bound), may_leave=True)
        return [Twin(f"{label}@ {head.prismio} {{", python), body, CLOSE]

    def count(self, scope: Scope) -> Statement:
        type = self.some_type(Integer)
        variable = self.write.new_variable(type)
        ends = [self.write.value(type, scope, fuel=1) for _ in range(2)]
        dots, step = self.dice.choice(["..", "..<"]), self.dice.randint(1, 2)
        head = Twin(
            f"for {variable.name} in ({{}} & 1){dots}({{}} & 3) step {step}",
            f"counted({{}} & 1, '{dots}', {{}} & 3, {step})",
        )
        return self.loop(head.fill(*ends), [variable], scope)

    def walk(self, scope: Scope) -> Statement | None:
        type = self.some_type(Vec | Slice)
        if is_flat(type.item):
            return None
        index, item = self.write.new_variable(INT), self.write.new_variable(type.item)
        source = self.write.value(type, scope)
        if self.dice.random() < 0.5:
            head = Twin(f"for {item.name} in {{}}", "walk({})")
            return self.loop(head.fill(source), [item], scope)
        head = Twin(f"for ({index.name}, {item.name}) in {{}}", "enumerate(walk({}))")
        return self.loop(head.fill(source), [index, item], scope)

    def drain(self, scope: Scope) -> Statement | None:
        type = self.some_type(Vec)
        if isinstance(type.item, Optional | Slice):
            return None
        item = self.write.new_variable(type.item, is_owner=True)
        place = self.write.place(type, replace(scope, pinned=scope.variables))
        head = Twin(f"while let {item.name} = spare({{}})", "drained(lambda: {})")
        return self.loop(head.fill(place), [item], scope)

    def closure(self, scope: Scope) -> Statement | None:
        """Binds a closure, and calls it twice."""
        param, result = self.some_type(), self.some_type()
        if isinstance(param, Array) or isinstance(result, Array):
            return None
        owners = [v for v in scope.usable() if v.moves() and v not in scope.pinned]
        moved = self.dice.sample(owners, min(len(owners), 1))
        variable = self.write.new_variable(param)
        inner = scope.closure([variable], moved)
        captured = [each for each in inner.pinned if not each.is_global]
        for each in moved:
            each.is_moved = True
        body = self.block(inner)
        value = self.write.value(result, inner, Use.STORE)

        name = self.write.new_name("c")
        defaults = "".join(
            f", {each.name}=copied({each.name})"
            if isinstance(each.type, Array)
            else f", {each.name}={each.name}"
            for each in captured
        )
        head = Twin(
            f"let {name} = |{variable.name}: {param}| {{",
            f"def {name}({variable.name}{defaults}):",
        )
        call = Form(result, [param], alike(f"{name}({{}})"))
        calls = [SHOW.fill(self.write.apply(call, scope)) for _ in range(2)]
        return [head, [*body, [alike("return {}").fill(value)]], CLOSE, *calls]
