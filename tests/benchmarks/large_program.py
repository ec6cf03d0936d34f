"""Generates a long program, in which every function is reached and none is alike."""

PART = """
struct Item{n} {{
    id: Int,
    weight: Float,
    name: String,
}}

enum Event{n} {{ Added(Item{n}), Removed(Int), Cleared }}

fn make{n}(id: Int) -> Item{n} {{
    return Item{n} {{ id: id, weight: id as Float * {n}.5, name: "item ${{id}}" }}
}}

fn score{n}(event: Event{n}) -> Int {{
    match event {{
        Event{n}.Added(item) => return item.id + item.name.length
        Event{n}.Removed(id) => return -id
        Event{n}.Cleared => return {n}
    }}
}}

fn heaviest{n}(items: Vec<Item{n}>) -> Int? {{
    let mut best: Int? = none
    let mut weight = 0.0
    for item in items {{
        if item.weight > weight {{
            weight = item.weight
            best = item.id
        }}
    }}
    return best
}}

fn part{n}(seed: Int) -> Int {{
    let mut items: Vec<Item{n}> = []
    let counts = HashMap<String, Int>()
    for id in 0..<{n} % 7 + 2 {{
        items.push(make{n}(id + seed % 100))
        counts[items.last.name] = id
    }}
    let mut total = items.countWhere(|item: Item{n}| item.id % 2 == 0)
    total += score{n}(Event{n}.Added(make{n}(total)))
    total += score{n}(Event{n}.Removed(counts.count))
    while total > 1000 {{
        total = total / 2 + score{n}(Event{n}.Cleared) % 3
    }}
    return total + (heaviest{n}(items) ?? 0)
}}
"""


def generate(lines: int) -> str:
    """A program of at least `lines` lines."""
    lines_per_part = PART.count("\n") + 1  # With its call in `main`.
    numbers = range(-(-lines // lines_per_part))
    parts = "".join(PART.format(n=n) for n in numbers)
    calls = "".join(f"    total += part{n}(total)\n" for n in numbers)
    main = f"fn main() {{\n    let mut total = 0\n{calls}    println(total)\n}}\n"
    return f"import std.io\n{parts}\n{main}"
