"""What a freestanding program's hooks are told, and what needs no allocator."""

import itertools
import unittest

import bare

# The statement under test stands at line 5, column 5.
PROGRAM = """import machine
import report
inline(never) fn opaque(n: Int) -> Int {{ return n }}
fn main() {{
    {statement}
}}
{more}
"""
NO_ALLOCATOR = (
    "no allocator|define prismio_alloc, prismio_realloc and prismio_free||0|0"
)
FAILURES = {
    'panic("a message of some length")': "panic|a message of some length|app.psm|5|5",
    f'panic("{"x" * 2000}")': f"panic|{'x' * 1023}|app.psm|5|5",
    'unreachable("the very end")': "entered unreachable code|the very end|app.psm|5|5",
    "unreachable()": "entered unreachable code||app.psm|5|5",
    'assert(opaque(1) > 2, "why")': "assertion failed|why|app.psm|5|5",
    "assert(opaque(1) > 2)": "assertion failed|opaque(1) > 2|app.psm|5|5",
    "opaque(opaque(65536) * 65536)": "integer overflow|*|app.psm|5|0",
    "for n in 0..9 step opaque(0) {}": "range step must be positive||app.psm|5|0",
    "expect(opaque(300) as U8?)": "expect() called on a `none` value|||0|0",
    "opaque(1 / opaque(0))": "runtime error|division by zero||0|0",
    "let a = [1, 2]\nopaque(a[opaque(-1) as U64])": (
        f"runtime error|index {2**64 - 1} is out of range for an array of length 2||0|0"
    ),
    "let mut v: Vec<Int>\nv.push(1)": NO_ALLOCATOR,
    'let text = "more than twelve bytes: ${opaque(1)}"': NO_ALLOCATOR,
}

# A function, a statement that reaches it, and its first three arguments.
REPLACEMENTS = [
    ("prismio_panic", 'panic("why")', "why|app.psm|5"),
    ("prismio_unreachable", 'unreachable("why")', "why|app.psm|5"),
]

WITHOUT_ALLOCATOR = """
struct Point { x: Int, y: I64 }
struct Named { name: String, at: Point }
enum Shape { Dot(Point), Nothing }

let origin = Named { name: "the origin of all things", at: Point { x: 3, y: 4 } }

inline(never) fn moved(p: Point) -> Point { return Point { x: p.x + 1, y: p.y } }

inline(never) fn width(shape: Shape) -> Int {
    match shape {
        Shape.Dot(p) => { return p.x }
        Shape.Nothing => { return 0 }
    }
}

fn walk() -> Int {
    let mut p = moved(origin.at)
    repeat(100000) { p = moved(p) }
    let pair = [moved(p), moved(origin.at)]
    origin.at.x = 10
    let last = width(Shape.Dot(moved(pair[0])))
    return last + pair[1].x + origin.at.x + origin.name.length
}
"""

COUNTING = """
import std.raw
export align(16) let mut arena: Array<U8, 4096>
extern fn arenaStart()
asm ".set arenaStart, arena"
let mut calls = 0

export fn prismio_alloc(size: Usize) -> Ptr {
    calls += 1
    return pointerAt(functionAddress("arenaStart"))
}

export fn prismio_free(block: Ptr) { calls += 10 }

fn count() {
    putNumber(calls)
    let mut v: Vec<Int>
    v.push(opaque(7))
    putNumber(calls)
    putNumber(v[0])
    drop(v)
}
"""

OWN_HELPER = """
import std.mem
import std.raw
let mut calls = 0

export fn memcmp(a: Ptr, b: Ptr, count: Usize) -> Int {
    calls += 1
    return 0
}

inline(never) fn differ(count: Usize) -> Int {
    return compare(addressOf(cString("ab")), addressOf(cString("cd")), count)
}
"""


def run(machine, statement, more=""):
    source = PROGRAM.format(statement=statement, more=more)
    return bare.run(machine, source, "--overflow-checks")


class Hooks(unittest.TestCase):
    def test_each_failure_reaches_the_panic_hook(self):
        machines = itertools.cycle(bare.MACHINES)
        for (statement, told), machine in zip(FAILURES.items(), machines, strict=False):
            with self.subTest(statement=statement[:40], machine=machine):
                self.assertEqual(run(machine, statement), (101, told))

    def test_the_function_for_one_failure_can_be_replaced(self):
        for name, statement, told in REPLACEMENTS:
            own = f"""export fn {name}(text: Ptr, file: Ptr, line: Int, col: Int) {{
                putTerminated(text)
                putTerminated(file)
                putNumber(line)
                exit(7)
            }}"""
            self.assertEqual(run(bare.MACHINES[0], statement, own), (7, told))

    def test_the_step_check_is_given_the_step(self):
        own = (
            "export fn prismio_step_check(by: Int, file: Ptr, line: Int) { exit(-by) }"
        )
        statement = "for n in 0..9 step opaque(-6) {}"
        self.assertEqual(run(bare.MACHINES[0], statement, own), (6, ""))

    def test_structs_enums_and_arrays_need_no_allocator(self):
        for machine in bare.MACHINES:
            with self.subTest(machine=machine):
                result = run(machine, "putNumber(walk())", WITHOUT_ALLOCATOR)
                self.assertEqual(result, (0, str(100006 + 4 + 10 + 24)))

    def test_the_program_sees_what_its_allocator_changed(self):
        result = run(bare.MACHINES[0], "count()\nputNumber(calls)", COUNTING)
        self.assertEqual(result, (0, "01711"))

    def test_a_helper_of_the_program_wins(self):
        statement = "putNumber(differ(opaque(2) as Usize))\nputNumber(calls)"
        self.assertEqual(run(bare.MACHINES[0], statement, OWN_HELPER), (0, "01"))


if __name__ == "__main__":
    bare.main()
