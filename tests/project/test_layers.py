"""Dependencies between the folders of src/ run one way, in the order of its meson.build."""

import re

# What users link on a real MPI needs only MPI and libc.
LIBC_ONLY = ["schedule", "algorithms", "model", "mpi", "grid"]
LIBC_PART_OF_BASE = {"arith", "problem", "text", "words"}
OTHER_LIBRARIES = re.compile(r"#include <(glib|gio|jansson|libxml|zlib|gsl)")
SIMGRID = re.compile(r"#include <(simgrid|xbt|smpi)")


def sources(root, folder):
    found = [path for path in (root / "src" / folder).rglob("*.[ch]*") if path.is_file()]
    assert found, folder
    return found


def folders(root):
    return re.findall(r"subdir\('(\w+)'\)\n", (root / "src" / "meson.build").read_text())


def test_a_folder_includes_only_those_before_it(root):
    order = folders(root)
    assert {path.name for path in (root / "src").iterdir() if path.is_dir()} == {*order, "include"}
    for place, folder in enumerate(order):
        for path in sources(root, folder):
            used = set(re.findall(r'#include "(\w+)/', path.read_text()))
            assert not used & set(order[place + 1:]), path


def test_the_library_uses_no_other_libraries(root):
    of_base = [path for path in sources(root, "base") if path.stem in LIBC_PART_OF_BASE]
    for path in of_base + [path for folder in LIBC_ONLY for path in sources(root, folder)]:
        text = path.read_text()
        assert not OTHER_LIBRARIES.search(text), path
        assert set(re.findall(r'#include "base/(\w+)', text)) <= LIBC_PART_OF_BASE, path


def test_algorithms_and_the_command_know_nothing_of_simgrid(root):
    for folder in ["base", "schedule", "algorithms", "trace", "platform", "study", "cli"]:
        for path in sources(root, folder):
            assert not SIMGRID.search(path.read_text()), path


def test_public_headers_stand_alone(root):
    for path in sources(root, "include"):
        assert set(re.findall(r'#include "(\w+)/', path.read_text())) <= {"collsim"}, path
