"""Fortran programs, recorded on Open MPI and MPICH and run on SMPI."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
COUNTED = ["barrier", "bcast", "sendrecv", "send", "recv"]  # a window adds three barriers
RUN = ["run", "-p", "fat-tree"]

pytestmark = pytest.mark.skipif(not shutil.which("gfortran"), reason="no Fortran compiler")


class Mpi:
    def __init__(self, name, launcher, folder):
        self.name, self.launcher, self.folder = name, launcher, folder

    def build(self, compiler, *words):
        subprocess.run([f"{compiler}.{self.name}", *words], cwd=self.folder, check=True)


@pytest.fixture(params=["openmpi", "mpich"])
def mpi(request, launcher, hydra, tmp_path):
    if "-launcher" in launcher or not shutil.which(f"mpif90.{request.param}"):
        pytest.skip("needs Open MPI as the default, and MPICH beside it")
    return Mpi(request.param, hydra if request.param == "mpich" else launcher, tmp_path)


def calls_in(collsim, trace):
    rows = collsim.json("trace", "info", trace)["results"]
    return {row["operation"]: row["calls"] for row in rows}


@pytest.mark.parametrize("bindings, use", [
    ("HEADER", ""), ("MODULE", "allreduce=ring"), ("F08", "allreduce=ring")])
def test_each_call_is_recorded_once(collsim, mpi, bindings, use):
    mpi.build("mpif90", f"-D{bindings}", "-w", "-fallow-argument-mismatch", "-o", "a",
              HERE / "bindings.F90")
    done = collsim("record", "-o", "t", "--", *mpi.launcher, "-np", 2, "./a",
                   env={"COLLSIM_USE": use, "COLLSIM_VERBOSE": "1"})
    assert done.stdout == "all is well\n"
    assert ("MPI_Iallreduce: allreduce=ring served 1 call" in done.stderr) == bool(use)
    assert (collsim.folder / "written").read_text() == "ab"
    calls = calls_in(collsim, "t")
    assert [calls[name] for name in COUNTED] == [8, 2, 2, 10, 10]
    collsim("replay", "t", "-p", "fat-tree")


@pytest.mark.parametrize("bindings", ["HEADER", "MODULE"])
def test_a_run_equals_its_replay(collsim, bindings):
    built = collsim("fc", f"-D{bindings}", "-DSMPI", "-o", "a", HERE / "bindings.F90")
    assert bindings == "HEADER" or built.stderr == ""
    done = collsim.json(*RUN, "-n", 2, "--record", "t", "./a")
    calls = calls_in(collsim, "t")
    assert [calls[name] for name in COUNTED] == [8, 2, 2, 8, 8]
    replayed = collsim.json("replay", "t", "-p", "fat-tree")
    assert replayed["results"][0]["seconds"] == pytest.approx(done["results"][0]["seconds"], 0.02)


def test_c_with_fortran_in_a_shared_library(collsim, mpi):
    spelling = "-fsecond-underscore" if mpi.name == "openmpi" else "-funderscoring"
    mpi.build("mpif90", spelling, "-shared", "-fPIC", "-o", "solver.so", HERE / "solver.f90")
    mpi.build("mpicc", "-o", "a", HERE / "solver_main.c", "./solver.so")
    collsim("record", "-o", "t", "--", *mpi.launcher, "-np", 2, "./a")
    calls = calls_in(collsim, "t")
    assert (calls["barrier"], calls["allreduce"]) == (2, 60)


def test_c_with_fortran_on_smpi(collsim):
    collsim("cc", "-o", "a", HERE / "solver_main.c", HERE / "solver.f90")
    row = collsim.json(*RUN, "-n", 4, "--use", "allreduce=ring", "./a")["results"][0]
    assert [(use["algorithm"], use["calls"]) for use in row["algorithms"]
            if use["routine"] == "MPI_Allreduce"] == [("ring", 30)]


def test_ranks_have_their_own_units_and_stop(collsim):
    collsim("fc", "-std=f2008", "-fall-intrinsics", "-o", "a", HERE / "ranks_apart.f90")
    (collsim.folder / "input").write_text("5\n6\n")
    done = collsim(*RUN, "-n", 4, "--", "./a", status=3)
    assert sorted(done.stdout.splitlines()) == ["rank 0 T", "rank 1 T", "rank 2 T"]
    assert "STOP 3" in done.stderr and "of simulated time" in done.stderr
    for rank in range(4):
        assert (collsim.folder / f"of-rank-{rank}").read_text().split() == [str(rank), "5", "6"]
    with open(collsim.folder / "log", "w") as log:
        subprocess.run([collsim.program, *RUN, "-n", "4", "--", "./a", "abort"], stdout=log,
                       cwd=collsim.folder)
    assert "rank 1 T" in (collsim.folder / "log").read_text()
    for how, status in ("stop", 1), ("error", 2):
        told = collsim(*RUN, "-n", 4, "--", "./a", how, status=status).stderr
        assert "rank 1 has ended without calling MPI_Finalize" in told and "crashed" not in told


def test_a_unit_without_a_name_is_connected_to_its_default_file(collsim):
    collsim("fc", "-o", "a", HERE / "unnamed_files.f90")
    (collsim.folder / "fort.10").write_text("5\n6\n")
    (collsim.folder / "fort.11").write_text("7\n8\n")
    done = collsim(*RUN, "-n", 2, "--", "./a")
    assert sorted(map(str.split, done.stdout.splitlines())) == [list("5670"), list("5671")]
    assert {file.name for file in collsim.folder.glob("fort.*")} == {
        "fort.10", "fort.11", "fort.20", "fort.21"}


def test_mpi_f08_on_smpi_is_refused_with_the_way_out(collsim):
    told = collsim("fc", "-DF08", "-c", HERE / "bindings.F90", status=2).stderr
    assert "bindings.F90: uses mpi_f08" in told and "collsim record" in told


def symbols(*nm_arguments):
    listing = subprocess.run(["nm", "--dynamic", *nm_arguments], capture_output=True, text=True,
                             check=True).stdout
    return set(re.findall(r"(?m)(\w+)(?:@.*)?$", listing))


def wrapped_calls(ours):
    return set(re.findall(r"\b(?:__wrap_)?(MPI_[A-Z][a-z]\w*)", " ".join(ours)))


def test_every_wrapper_is_reached_from_fortran(collsim, mpi, build):
    """Through a binding of ours, or through one of the MPI's that calls MPI_."""
    name = "mpi" if mpi.name == "openmpi" else mpi.name
    ours = symbols("--defined-only", build / f"src/mpi/pmpi/libcollsim-pmpi-{name}.so")
    mpi.build("mpif90", "-Wl,--no-as-needed", "-shared", "-fPIC", "-o", "a.so", HERE / "solver.f90")
    loaded = subprocess.run(["ldd", collsim.folder / "a.so"], capture_output=True, text=True).stdout
    libraries = re.findall(r"=> (\S*(?:mpifh|usempi|mpichfort)\S*)", loaded)
    theirs, called = symbols("--defined-only", *libraries), symbols("--undefined-only", *libraries)
    wrappers = wrapped_calls(ours)
    assert len(wrappers) > 150 and "mpi_barrier_f08_" in theirs

    for call in wrappers:
        stem, large = re.fullmatch(r"(\w+?)(_c)?", call.lower()).groups()
        suffixes = ["_f08_large_"] if large else ["_f08_"]
        if call not in called:
            suffixes += ["_f08ts_large_"] if large else ["_", "_cptr_", "_f08ts_"]
        assert {stem + suffix for suffix in suffixes} & theirs <= ours, call


def test_every_wrapper_is_reached_from_fortran_on_smpi(build):
    ours = symbols("--defined-only", build / "src/mpi/pmpi/libcollsim-pmpi-smpi.so")
    wrappers = wrapped_calls(ours)
    assert len(wrappers) > 100
    assert not [call for call in wrappers if f"__wrap_{call.lower()}_" not in ours]


@pytest.mark.parametrize("mpi", ["openmpi"], indirect=True)
def test_a_spelling_that_would_be_missed_is_refused(collsim, mpi):
    mpi.build("mpif90", "-fno-underscoring", "-o", "a", HERE / "solver_main.c",
              HERE / "solver.f90")
    done = collsim("record", "-o", "t", "--", *mpi.launcher, "-np", 1, "./a", status=2)
    assert "mpi_allreduce in the program" in done.stderr
