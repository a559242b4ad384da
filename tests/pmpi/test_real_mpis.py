"""Recording where the MPI, or its launcher, is not as usual."""

import shutil
import subprocess

import pytest


@pytest.fixture(scope="module")
def mpich_program(tmp_path_factory, feature_sources):
    if not shutil.which("mpicc.mpich"):
        pytest.skip("no MPICH")
    program = tmp_path_factory.mktemp("mpich") / "features"
    subprocess.run(["mpicc.mpich", "-w", "-o", program, *feature_sources], check=True)
    return program


def test_a_program_of_an_mpi_without_an_interposer_is_refused(collsim, launcher, mpich_program,
                                                              hydra, build):
    if "-launcher" in launcher:
        pytest.skip("built for MPICH")
    shutil.copy(build / "src/mpi/pmpi/libcollsim-pmpi-mpi.so", collsim.folder / "lone.so")
    told = collsim("record", "-o", "t", "--", *hydra, "-np", 1, "env", "LD_PRELOAD=./lone.so",
                   mpich_program, status=2).stderr
    assert "libmpich.so" in told and "but collsim expected" in told
    assert not list(collsim.folder.glob("t*"))


@pytest.mark.parametrize("library", ["libmpi.so", "libmpich.so"])
def test_a_program_that_loads_its_mpi_later(collsim, launcher, hydra, mpich_program, library):
    """As mpi4py does."""
    script = (f"import ctypes; ctypes.CDLL('{library}', ctypes.RTLD_GLOBAL); c = ctypes.CDLL(None);"
              "c.MPI_Init(None, None); c.MPI_Finalize()")
    start = hydra if "mpich" in library else launcher
    done = collsim("record", "-o", "t", "--", *start, "-np", 2, "/usr/bin/python3", "-c", script)
    assert "of 2 ranks" in done.stderr


def test_the_interposer_and_the_library_under_mpich(collsim, launcher, hydra, mpich_program):
    features = ["communicators", "datatypes", "operators", "rooted", "progress", "exchanges",
                "persistent", "cancelled", "mixed", "callbacks", "recycled", "real_only",
                "typed_blocks", "neighbors", "fences", "locks", "epochs", "flavors"]

    def record(*names):
        done = collsim("record", "-o", "t", "--", *hydra, "-np", 2, mpich_program, *names,
                       env={"COLLSIM_USE": "allreduce=ring"})
        assert done.stdout == "all is well\n"

    record(*features)
    told = collsim("replay", "t", "-p", "fat-tree").stderr
    assert "MPI_Send_c" in told and "MPI_Barrier_init" in told
    record("handlers")


def test_a_variable_that_reaches_only_some_ranks(collsim, compiled, launcher):
    # Not by `mpirun A : B`, on which Debian 13's Open MPI crashes.
    on_rank_0 = '[ "$OMPI_COMM_WORLD_RANK$PMI_RANK" = 0 ] && export COLLSIM_USE=bcast=auto'
    done = collsim("record", "-o", "t", "--", *launcher, "-np", 2, "sh", "-c",
                   f'{on_rank_0}; exec "$0" rooted', compiled("features", real=True), status=1)
    assert "rank 1, in MPI_Init_thread: COLLSIM_USE is set on other ranks" in done.stderr
