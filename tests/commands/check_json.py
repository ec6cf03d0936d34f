"""check_json.py FILE EXPRESSION: succeeds if the expression is true of `values`,
the JSON values that follow one another in the file."""

import json
import sys
from pathlib import Path


def main() -> int:
    text = Path(sys.argv[1]).read_text(encoding="utf-8").lstrip()
    values = []
    while text:
        value, end = json.JSONDecoder().raw_decode(text)
        values.append(value)
        text = text[end:].lstrip()
    return 0 if eval(f"({sys.argv[2]})", {"values": values}) else 1


if __name__ == "__main__":
    sys.exit(main())
