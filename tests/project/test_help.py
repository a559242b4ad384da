"""Every command explains itself: in --help, in the manual page and to bash."""

import re
import subprocess

import pytest


def all_commands(collsim, *words):
    text = collsim(*words, "--help").stdout
    if "\nCommands:" not in text:
        return {words: text}
    names = re.findall(r"^  ([a-z+-]+) ", text.split("Commands:")[1], re.M)
    return {key: value for name in names
            for key, value in all_commands(collsim, *words, name).items()}


def test_each_has_an_example_and_a_place_in_the_manual(collsim, build, root):
    manual = (build / "collsim.1").read_text().replace("\\-", "-")
    pages = "".join(page.read_text() for page in (root / "docs").glob("*.md"))
    commands = all_commands(collsim)
    assert ("platform", "new") in commands
    for words, text in commands.items():
        name = " ".join(["collsim", *words])
        assert name in text.split("\nExample:")[1], name
        assert f".SS \\&{name}\n" in manual and f"collsim {words[0]}" in pages, name


def test_help_may_come_first(collsim):
    for words in ["compare"], ["platform", "new"], ["trace"], []:
        assert collsim("help", *words).stdout == collsim(*words, "--help").stdout


def test_a_short_option_means_the_same_everywhere(collsim):
    meanings = {}
    for text in all_commands(collsim).values():
        for letter, name in re.findall(r"^  -(\w), (--[\w-]+)", text, re.M):
            assert meanings.setdefault(letter, name) == name
    assert meanings["n"] == "--ranks"


@pytest.mark.parametrize("typed, expected", [
    ("comp", ["compare"]),
    ("platform up", ["upgrade"]),
    ("compare allr", ["allreduce"]),
    ("compare bcast --no-l", ["--no-local-cost"]),
    ("compare bcast -p textb", ["textbook"]),
    ("compare bcast -a linear,pipe", ["linear,pipeline"]),
    ("check scan hil", ["hillis_steele"]),
    ("compare bcast --placement c", ["cyclic"]),
])
def test_completion(collsim, root, typed, expected):
    script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _collsim; '
              'printf "%s\\n" "${COMPREPLY[@]}"')
    done = subprocess.run(
        ["bash", "-c", script, "bash", root / "scripts" / "completion.sh", collsim.program,
         *typed.split()], capture_output=True, text=True, cwd=collsim.folder, check=True)
    assert done.stdout.split() == expected
