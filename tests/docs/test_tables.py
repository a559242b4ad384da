import subprocess
import sys

import pytest


@pytest.mark.parametrize("page, script, command", [
    ("algorithms.md", "algorithm_table.py", "list"),
    ("parameters.md", "parameter_table.py", "platform show textbook")])
def test_a_generated_page_is_up_to_date(collsim, root, page, script, command):
    made = subprocess.run([sys.executable, root / "scripts" / script], check=True,
                          input=collsim(*command.split(), "--json").stdout.encode(),
                          capture_output=True)
    assert (root / "docs" / page).read_bytes() == made.stdout, f"remake it as scripts/{script} says"
