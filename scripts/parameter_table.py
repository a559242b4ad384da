"""Rewrites the table at the end of docs/platforms.md from the model's table of parameters:

    collsim platform show textbook --json | python3 scripts/parameter_table.py docs/platforms.md
"""

import json
import sys
from pathlib import Path
from typing import Any

MARK = "<!-- scripts/parameter_table.py writes the rest of this page. -->\n"
LONGEST_DEFAULT = 20  # SMPI's own factors are long lists


def line(row: dict[str, Any]) -> str:
    default = f"`{row['default']}`" if row["default"] else "none"
    if len(row["default"]) > LONGEST_DEFAULT:
        default = "SMPI's"
    return f"| `{row['name']}` | {row['meaning']} | {row['unit']} | {default} |\n"


def main() -> None:
    page = Path(sys.argv[1])
    prose, _ = page.read_text(encoding="utf-8").split(MARK)
    platform = json.load(sys.stdin.buffer)["results"][0]
    rows = [row for row in platform["settings"] + platform["local_work"] if "unit" in row]
    table = "| Name | Meaning | Unit | Default |\n|---|---|---|---|\n" + "".join(map(line, rows))
    page.write_text(f"{prose}{MARK}\n{table}", encoding="utf-8")


if __name__ == "__main__":
    main()
