"""Generates long programs: one in Prismio and C alike, and some of one shape."""

from collections.abc import Callable
from pathlib import Path

# Each line is Prismio, and after the `|` the same in C.
PART = """
struct Cell#{                                 | typedef struct {
    weight: Int,                              |     int weight;
    hits: Int,                                |     int hits;
    scale: Float,                             |     double scale;
}                                             | } Cell#;

enum Mode# { Idle, Busy, Done }               | enum Mode# { Idle#, Busy#, Done# };

fn mode#(value: Int) -> Mode# {               | enum Mode# mode#(int value) {
    if value % 7 == # % 7 {                   |     if (value % 7 == # % 7) {
        return Mode#.Idle                     |         return Idle#;
    } else if value > 500 and value < 900 {   |     } else if (value > 500 && value < 900) {
        return Mode#.Busy                     |         return Busy#;
    }                                         |     }
    return Mode#.Done                         |     return Done#;
}                                             | }

fn touch#(cell: Cell#, value: Int) {          | void touch#(Cell#* cell, int value) {
    match mode#(value) {                      |     switch (mode#(value)) {
        Mode#.Idle => { cell.hits += 1 }      |         case Idle#: cell->hits += 1; break;
        Mode#.Busy => { cell.weight += value }|         case Busy#: cell->weight += value; break;
        Mode#.Done => { cell.scale *= 1.25 }  |         case Done#: cell->scale *= 1.25; break;
    }                                         |     }
}                                             | }

fn digits#(number: Int) -> Int {              | int digits#(int number) {
    let mut rest = number                     |     int rest = number;
    let mut total = 0                         |     int total = 0;
    while rest > 0 {                          |     while (rest > 0) {
        total += rest % 10 * (# % 5 + 1)      |         total += rest % 10 * (# % 5 + 1);
        rest = rest / 10                      |         rest = rest / 10;
    }                                         |     }
    return total                              |     return total;
}                                             | }

fn part#(seed: Int) -> Int {                  | int part#(int seed) {
    let mut values: Array<Int, 8>             |     int values[8] = {0};
    let cell = Cell# { scale: 1.5 }           |     Cell# cell = {.scale = 1.5};
    for i in 0..<8 {                          |     for (int i = 0; i < 8; ++i) {
        values[i] = (seed + i * #) % 1000     |         values[i] = (seed + i * #) % 1000;
        touch#(cell, values[i])               |         touch#(&cell, values[i]);
    }                                         |     }
    let sum = values[0] + values[seed % 8]    |     int sum = values[0] + values[seed % 8];
    let extra = cell.scale as Int + cell.hits |     int extra = (int)cell.scale + cell.hits;
    return digits#(sum + cell.weight) + extra |     return digits#(sum + cell.weight) + extra;
}                                             | }
"""  # noqa: E501 - two programs stand side by side.


def side(language: int, number: int) -> str:
    lines = (line.split("|")[language] if line else "" for line in PART.split("\n"))
    return "\n".join(line.rstrip() for line in lines).replace("#", str(number))


def program(body: str, declarations: str = "") -> str:
    return (
        f"import std.io\n{declarations}\nfn main() {{\n    let mut total = 1\n"
        f"{body}    println(total)\n}}\n"
    )


def in_groups(calls: list[str]) -> tuple[str, str]:
    """Functions of fifty calls each, and the calls of those, in Prismio."""
    groups = [calls[start : start + 50] for start in range(0, len(calls), 50)]
    functions = "".join(
        f"fn group{n}(seed: Int) -> Int {{\n    let mut total = seed\n"
        + "".join(f"    total += {call}(total)\n" for call in group)
        + "    return total\n}\n"
        for n, group in enumerate(groups)
    )
    return functions, "".join(
        f"    total = group{n}(total)\n" for n in range(len(groups))
    )


def part_numbers(lines: int) -> range:
    return range(-(-lines // (PART.count("\n") + 1)))


def many_lines(folder: Path, lines: int) -> str:
    numbers = part_numbers(lines)
    functions, body = in_groups([f"part{n}" for n in numbers])
    return program(body, "".join(side(0, n) for n in numbers) + functions)


def c_twin(lines: int) -> str:
    """It prints what `many_lines` does."""
    numbers = part_numbers(lines)
    functions, body = in_groups([f"part{n}" for n in numbers])
    for old, new in [
        ("fn ", "int "),
        ("seed: Int) -> Int", "int seed)"),
        ("let mut total = seed", "int total = seed;"),
        ("(total)", "(total);"),
        ("return total", "return total;"),
    ]:
        functions, body = functions.replace(old, new), body.replace(old, new)
    return (
        "#include <stdio.h>\n"
        + "".join(side(1, n) for n in numbers)
        + f"{functions}int main(void) {{\n    int total = 1;\n{body}"
        + '    printf("%d\\n", total);\n}\n'
    )


def many_functions(folder: Path, count: int) -> str:
    """A chain of calls, the worst case for a summary."""
    links = "".join(
        f"fn link{n}(items: Vec<Int>) -> Int {{\n"
        f"    if items.length > {n % 9 + 1} {{ println(items[{n % 9}]) }}\n"
        f"    return link{n + 1}(items) % 1000 + {n}\n}}\n"
        for n in range(count)
    )
    last = f"fn link{count}(items: Vec<Int>) -> Int {{ return items[0] }}\n"
    return program("    total += link0([total])\n", links + last)


def many_modules(folder: Path, count: int) -> str:
    for n in range(count):
        text = side(0, n).replace("fn part", "public fn part")
        (folder / f"module{n}.psm").write_text(text)
    imports = "".join(f"import module{n}\n" for n in range(count))
    functions, body = in_groups([f"part{n}" for n in range(count)])
    return program(body, imports + functions)


def one_function(folder: Path, lines: int) -> str:
    steps = "".join(
        f'    let name{n} = "step ${{total}}"\n'
        f"    items.push(name{n}.length + {n})\n"
        f"    if total % 3 == {n % 3} {{ total += items[total % items.length] }}\n"
        f"    for i in 0..<total % 4 {{ total = (total + items[0] * i) % 9973 }}\n"
        for n in range(lines // 4)
    )
    return program(f"    let mut items: Vec<Int> = []\n{steps}")


# Each gives the text of the entry file, and writes any others into the folder.
Shape = Callable[[Path, int], str]
