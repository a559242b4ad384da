"""Programs built as users build them, and the ways to start them."""

import os
import re
import subprocess

import pytest

FEATURE_SOURCES = ["features.c", "collectives.c", "messages.c", "requests.c", "real_only.c",
                   "corners.c", "neighbors.c", "windows.c"]


@pytest.fixture(scope="session")
def feature_sources(root):
    return [root / "tests" / "pmpi" / name for name in FEATURE_SOURCES]


@pytest.fixture(scope="session")
def compiled(root, build, tmp_path_factory, feature_sources):
    """Builds a program of this folder or of examples/, once for each compiler and its options."""
    folder = tmp_path_factory.mktemp("programs")

    def compile_once(name, *options, real=False):
        program = folder / "".join([name, *options, "-real" * real])
        sources = feature_sources if name == "features" else [
            *root.glob(f"tests/pmpi/{name}.c"), *root.glob(f"examples/{name}.c")]
        if not program.exists():
            subprocess.run([*(["mpicc"] if real else [build / "src" / "cli" / "collsim", "cc"]),
                            *options, "-o", program, *sources, "-lm"], check=True)
        return program
    return compile_once


@pytest.fixture
def replay(collsim):
    """The seconds that the trace t takes."""
    return lambda *options: collsim.seconds("replay", "t", *options)


@pytest.fixture
def communication(tmp_path):
    """The lines of a trace that do not depend on the clock."""
    def read(name):
        return [line for line in (tmp_path / name).read_text().splitlines()
                if not re.match(r"note|\d+ (compute|sleep)", line)]
    return read


@pytest.fixture
def on_four(launcher):
    """The start of a command for four ranks of the real MPI."""
    return [*launcher, "-np", "4"]


@pytest.fixture
def plain_smpirun(root, tmp_path):
    """Four ranks on four hosts of the fat tree."""
    (tmp_path / "hosts").write_text("".join(f"node-{i}\n" for i in range(4)))
    (tmp_path / "tree.xml").write_bytes((root / "platforms" / "fat-tree.xml").read_bytes())

    def run(program, *arguments, options=(), **env):
        return subprocess.run(
            ["smpirun", "-np", "4", "-platform", "tree.xml", "-hostfile", "hosts", *options,
             "--cfg=smpi/simulate-computation:no", os.path.relpath(program, tmp_path), *arguments],
            cwd=tmp_path, env={**os.environ, **env}, capture_output=True, text=True, timeout=300)
    return run
