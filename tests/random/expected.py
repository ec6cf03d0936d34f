"""Runs a program's twin, and writes the two as a test for tests/run."""

import runpy
import warnings
from pathlib import Path

from twins import Block, text_of

HERE = Path(__file__).parent
STOPS = "// exit: 1\n// stderr: out of range\n"


def write_test(program: Block, entry: Path) -> bool:
    """False, with nothing written, if the program would run for too long."""
    model = runpy.run_path(str(HERE / "model.py"))
    header = ""
    # Python remarks on such things as `5 is None`.
    with warnings.catch_warnings(action="ignore"):
        twin = compile(text_of(program, "python") + "main()", "twin", "exec")
    try:
        exec(twin, model)
    except TimeoutError:
        return False
    except IndexError:  # A Vec has shrunk under a slice or a loop.
        header = STOPS
    prelude = (HERE / "prelude.psm").read_text()
    entry.write_text(header + prelude + text_of(program, "prismio"))
    entry.with_suffix(".out").write_text("".join(model["output"]))
    return True
