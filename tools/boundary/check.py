#!/usr/bin/env python3
"""Checks the boundary between the compiler, the standard library and the runtime.

docs/builtins.md says why each rule is there.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import source_rules
import symbol_rules
from product import Product

RULES: dict[str, Callable[[Product], Iterator[str]]] = {
    "documented": source_rules.builtins_are_documented,
    "unnamed": source_rules.no_late_phase_names_a_builtin,
    "marked": source_rules.builtins_need_the_marker,
    "refused": source_rules.marker_needs_the_flag,
    "contracts": source_rules.pointers_have_contracts,
    "prelude": source_rules.module_lists_match,
    "targets": source_rules.no_target_is_named,
    "resolved": symbol_rules.externs_resolve,
    "alive": symbol_rules.no_symbol_is_dead,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sdk", type=Path)
    parser.add_argument("--checkout", type=Path, default=Path(__file__).parents[2])
    parser.add_argument(
        "--rule", action="append", choices=RULES, help="may be repeated"
    )
    options = parser.parse_args()
    product = Product(options.checkout.resolve(), options.sdk.resolve())
    faults = [
        f"{rule}: {fault}"
        for rule in options.rule or RULES
        for fault in RULES[rule](product)
    ]
    print(*faults, f"{len(faults)} fault(s)", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
