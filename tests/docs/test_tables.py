import json
import re
import subprocess
import sys


def generate(script, result, *arguments):
    return subprocess.run([sys.executable, script, *arguments], input=result.stdout.encode(),
                          check=True, capture_output=True).stdout


def test_the_page_of_algorithms_is_up_to_date(collsim, root):
    script = root / "scripts" / "algorithm_table.py"
    made = generate(script, collsim("list", "--json"))
    assert (root / "docs" / "algorithms.md").read_bytes() == made, f"remake it as {script} says"


def test_the_page_of_algorithms_names_each_under_its_collective(collsim, root):
    head, *parts = re.split(r"(?m)^### (\w+)$", (root / "docs" / "algorithms.md").read_text())
    sections = dict(zip(parts[::2], parts[1::2]))
    for row in json.loads(collsim("list", "--json").stdout)["results"]:
        name = row["algorithm"]
        assert f"| `{name}` |" in head or re.search(f"`{name}[`:]", sections[row["collective"]])


def test_the_table_of_parameters_is_up_to_date(collsim, root, tmp_path):
    script = root / "scripts" / "parameter_table.py"
    page = (root / "docs" / "platforms.md").read_bytes()
    copy = tmp_path / "platforms.md"
    copy.write_bytes(page + b"| a stale row |\n")
    generate(script, collsim("platform", "show", "textbook", "--json"), copy)
    assert page == copy.read_bytes(), f"remake it as {script} says"
