"""Runs the commands in README.md and docs/*.md, and holds the pages to what they show.

    ```console
    $ collsim check bcast mine --plugin mine.c   # exit 1
    bcast mine: failed
    rank 2, ... is never written
    ```

- Only blocks fenced as `console` are run. Fence commands that must not run as `sh`.
- A line that starts with `$ ` is a command for bash; a backslash at its end continues it. It must
  exit with 0, or with N if it ends in the comment `# exit N`.
- The lines up to the next command must be whole lines of its output or its errors, in that order.
  Any lines may lie between them. Runs of blanks count as one; `...` stands for any text in a line;
  empty lines and lines of `...` alone are only for the reader.
- A block fenced as `LANGUAGE file=NAME` is written to that file, for later commands to use.
- A page's commands run in order, each in a new shell, in one scratch folder that has copies of
  examples/, platforms/ and traces/. `collsim` is an installed copy, with an empty cache.
  Where the system allows it, the checkout and the build folder are hidden from the commands.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
PAGES = [page for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
         if "```console" in page.read_text()]


# Open MPI stays on shared memory, and accepts being root in a namespace.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "1"}


@pytest.fixture
def collsim(collsim, prefix, build):
    """The installed command, and the shell that a page's commands run in."""
    hide = ["unshare", "--map-root-user", "--mount", "sh", "-c",
            'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"', "sh",
            build, ROOT]
    can_hide = shutil.which("unshare") and not prefix.is_relative_to(ROOT) and subprocess.run(
        [*hide, "true"], capture_output=True).returncode == 0
    collsim.shell = [ROOT / "tests" / "on-loopback", *(hide if can_hide else []),
                     "bash", "-o", "pipefail", "-c"]
    collsim.env |= {**MPI_SETTINGS, "PATH": f"{prefix / 'bin'}{os.pathsep}{collsim.env['PATH']}"}
    return collsim


def first_missing(shown, output):
    """The first of the lines shown that the output does not have in its turn, or None."""
    lines = (" ".join(line.split()) for line in output.splitlines())
    for wanted in shown.splitlines():
        if wanted.strip() in ("", "..."):
            continue
        pattern = ".*".join(map(re.escape, " ".join(wanted.split()).split("...")))
        if not any(re.fullmatch(pattern, line) for line in lines):
            return wanted
    return None


def run_block(block, where, collsim):
    before, *parts = COMMAND.split(block)
    assert parts and not before.strip(), f"{where}: a console block must start with '$ '"
    for command, shown in zip(parts[::2], parts[1::2]):
        done = subprocess.run(
            [*collsim.shell, command], cwd=collsim.folder, text=True, timeout=600, env=collsim.env,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        told = f"{where}: $ {command}\n{done.stdout}"
        status = re.search(r"# exit (\d+)$", command)
        assert done.returncode == (int(status[1]) if status else 0), f"{told}\nwrong exit status"
        missing = first_missing(shown, done.stdout)
        assert missing is None, f"{told}\ndoes not show: {missing}"


def run_page(text, name, collsim):
    for folder in ("examples", "platforms", "traces"):
        if (ROOT / folder).is_dir():
            shutil.copytree(ROOT / folder, collsim.folder / folder, dirs_exist_ok=True)
    for fence in FENCE.finditer(text):
        indent, kind, block = fence.groups()
        block = re.sub(f"(?m)^{indent}", "", block)
        if kind == "console":
            line = text.count("\n", 0, fence.start()) + 1
            run_block(block, f"{name}:{line}", collsim)
        elif file := re.search(r" file=(\S+)$", kind):
            (collsim.folder / file[1]).write_text(block)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_shows_what_its_commands_print(page, collsim):
    run_page(page.read_text(), page.name, collsim)


def test_the_installed_copy_uses_its_own_files(collsim, prefix):
    run_page("```console\n$ collsim platform list --json\n"
             f'"path": "{prefix}/.../textbook.xml"...\n```\n', "installed.md", collsim)
    for name in ["collsim.1", "tutorial.md", "transpose.trace", "completions/collsim"]:
        assert list(prefix.rglob(name))


def test_the_readme_installs_the_packages_that_the_build_needs():
    named = re.search(r"apt-get install ((?:.*\\\n)*.*)", (ROOT / "README.md").read_text())[1]
    needed = subprocess.check_output(
        ["bash", "-c", '. scripts/setup.sh && echo "${build_packages[@]}"'], cwd=ROOT, text=True)
    assert set(named.replace("\\", "").split()) == {*needed.split(), "git", "libopenmpi-dev"}


def test_a_true_page_passes(collsim):
    run_page("```text file=a\none\ntwo   2\nthree\n```\n```sh\n$ false\n```\n"
             "  ```console\n  $ cat \\\n  a\n  ...\n  two 2\n  t...e\n  $ false # exit 1\n  ```\n",
             "true.md", collsim)


@pytest.mark.parametrize("block", [
    "$ echo 12\n1\n", "$ seq 2\n2\n1\n", "$ seq 2\n1\n1\n", "$ false | cat\n", "$ true # exit 1\n",
    "true\n"])
def test_a_false_page_fails(block, collsim):
    with pytest.raises(AssertionError, match="false.md:1"):
        run_page(f"```console\n{block}```\n", "false.md", collsim)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", page.read_text()))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere_and_the_readme_names_every_page():
    pages = sorted(ROOT.glob("docs/*.md"))
    assert ROOT / "docs" / "tutorial.md" in pages
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *pages]:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {name}#{anchor}"
    for page in pages:
        assert f"(docs/{page.name})" in (ROOT / "README.md").read_text()
