"""collsim cc and collsim run, and the same programs under plain smpirun."""

import json
import os
import shutil
import subprocess

import pytest

ON_FOUR = ["run", "-p", "fat-tree", "-n", 4]
RULES = "collsim-rules 1\nallreduce * ..8 ring\nallreduce * 9.. rabenseifner\n"


def served(row):
    return {(s["routine"], s["algorithm"]): s["calls"] for s in row["algorithms"]}


def test_as_the_compiler_of_a_makefile(collsim, root, prefix):
    collsim.program = prefix / "bin" / "collsim"
    shutil.copy(root / "tests" / "pmpi" / "failures.c", collsim.folder)
    (collsim.folder / "more.c").write_text("#include <math.h>\ndouble f(double x){return sin(x);}")
    (collsim.folder / "Makefile").write_text("CFLAGS = -MMD -Werror\nfailures: failures.o more.o\n")
    made = subprocess.run(["make", "CC=collsim cc"], cwd=collsim.folder, capture_output=True,
                          env={**os.environ, "PATH": f"{collsim.program.parent}:{os.defpath}"})
    assert (made.returncode, made.stderr) == (0, b"")
    assert "mpi.h" in collsim("cc", "-M", "failures.c").stdout
    assert "exit(5)" in collsim("cc", "-E", "failures.c").stdout
    assert "undefined reference" in collsim("cc", "-Draise=absent", "failures.c", status=1).stderr
    (collsim.folder / "failures").rename(collsim.folder / "my, program")
    done = collsim(*ON_FOUR, "--record", "my, trace", "--", "my, program", "globals")
    assert sorted(done.stdout.split()) == ["0", "1", "2", "3"]
    assert next(prefix.rglob("traces/cg.trace")).is_file()


def test_arguments_output_and_status_pass_intact(collsim, compiled):
    words = ["a b", "*", "--help", "", "--", "--cfg=x:y", "--log=z", "-n4", "--version", "--json"]
    done = collsim(*ON_FOUR, "--", compiled("failures"), "echo", *words)
    assert done.stdout == "".join(f"[{word}]\n" for word in words)
    assert "of simulated time" in done.stderr and "measured" in done.stderr
    done = collsim(*ON_FOUR, "--json", "--", compiled("failures"), "status", status=42)
    assert json.loads(done.stdout)["results"][0]["exit_status"] == 42
    collsim(*ON_FOUR, "--", compiled("failures"), status=4)
    assert collsim(*ON_FOUR, "--", compiled("failures"), "returned").stdout == "1\n" * 4


def test_standard_input_is_the_programs(collsim, compiled):
    done = subprocess.run([collsim.program, *map(str, ON_FOUR), "--", compiled("failures"), "read"],
                          input="a line\n", text=True, capture_output=True, check=True)
    assert done.stdout == "a line\n"


@pytest.mark.parametrize("how, status, words", [
    ("deadlock", 1, "3 ranks cannot go on\n  rank 1 waits in MPI_Recv for rank 0"),
    ("spin", 1, "rank 1 waits in MPI_Test"),
    ("disagree", 1, "do all ranks make the same call?"),
    ("root", 1, "in MPI_Bcast: the root is 99"),
    ("peer", 1, "in MPI_Send: MPI reports MPI_ERR_RANK"),
    ("abort", 1, "rank 1, in MPI_Abort: the program aborted with error code 7"),
    ("crash", 1, "rank 1 crashed: Segmentation fault"),
    ("kill", 1, "the simulation was killed"),
    ("exit", 5, "rank 1 has ended without calling MPI_Finalize"),
    ("leave", 1, "rank 1 has ended without calling MPI_Finalize"),
])
def test_failures_are_told(collsim, compiled, how, status, words):
    done = collsim(*ON_FOUR, "--", compiled("failures"), how, status=status)
    assert words in done.stderr and "of simulated time" not in done.stderr


def test_bad_input_is_refused(collsim, compiled):
    (collsim.folder / "bad.rules").write_text("collsim-rules 1\nallreduce * * rink\n")
    for options, program, words in [
        ([], "absent", "no such program"),
        ([], "/bin/true", "was not linked by 'collsim cc'"),
        (["--use", "allreduce=rink"], compiled("cg"), "ring"),
        (["--rules", "bad.rules"], compiled("cg"), "bad.rules:2"),
        (["--record", "no/where"], compiled("cg"), "there is no folder no"),
        (["--record", "."], compiled("cg"), "holds more than a recording"),
        (["--scaling", "weak"], compiled("cg"), "several rank counts"),
    ]:
        assert words in collsim(*ON_FOUR, *options, "--", program, status=2).stderr


def test_the_summary_names_algorithms_and_fallbacks(collsim, compiled):
    result = collsim.json(*ON_FOUR, "--use", "allreduce=ring,scan=linear",
                          compiled("features"), "operators", "overlap")
    row, = result["results"]
    assert served(row)["MPI_Iallreduce", "ring"] == served(row)["MPI_Iscan", "linear"] == 1
    fallback, = (s for s in row["algorithms"] if "refusal" in s)
    assert fallback["routine"] == "MPI_Allreduce" and "commutative" in fallback["refusal"]
    assert any("auto chose" in note for note in result["notes"])


def test_rules_choose_by_size(collsim, compiled):
    (collsim.folder / "my rules").write_text(RULES)
    row, = collsim.json(*ON_FOUR, "--rules", "my rules", compiled("features"),
                        "communicators")["results"]
    assert ("MPI_Allreduce", "rabenseifner") in served(row)
    assert served(row)["MPI_Cart_create", "ring"] == 1
    row, = collsim.json(*ON_FOUR, compiled("failures"), "library", "my rules")["results"]
    assert served(row)["collsim_allreduce", "ring"] == 1
    assert "absent" in collsim(*ON_FOUR, "--", compiled("failures"), "library", "absent").stdout


def test_a_grid_takes_over_its_communicators_rules(collsim, compiled):
    (collsim.folder / "r").write_text("collsim-rules 1\nbcast * * scatter_allgather\n")
    row, = collsim.json(*ON_FOUR, compiled("failures"), "grid", "r")["results"]
    assert served(row)["MPI_Bcast", "scatter_allgather"] == 2  # one in each row


def test_the_time_is_that_of_compare(collsim, compiled):
    """Neither MPI_Init nor attaching adds to the one barrier that the program makes."""
    row, = collsim.json(*ON_FOUR, "--no-compute", "--use", "barrier=linear",
                        compiled("failures"), "burn")["results"]
    alone, = collsim.json("compare", "barrier", "-p", "fat-tree", "-n", 4, "-a",
                          "linear")["results"]
    assert row["seconds"] == pytest.approx(alone["seconds"], 1e-3)


def test_measured_cpu_time_is_added_and_recorded_once(collsim, compiled):
    row, = collsim.json(*ON_FOUR, "--measure-cpu", "--record", "t", compiled("failures"),
                        "nest")["results"]
    replayed = collsim.json("replay", "t", "-p", "fat-tree")["results"][0]
    assert 3e-4 < replayed["seconds"] < 1.1 * row["seconds"]  # ten iterations a nanosecond at best


@pytest.mark.parametrize("options", [[], ["-no-privatize"]])
def test_the_variables_under_plain_smpirun(collsim, compiled, plain_smpirun, options):
    (collsim.folder / "rules").write_text(RULES)
    done = plain_smpirun(compiled("cg"), "3", options=options, COLLSIM_USE="reduce=linear",
                         COLLSIM_RULES="rules", COLLSIM_VERBOSE="1", COLLSIM_RECORD="t")
    assert done.returncode == 0, done.stderr
    assert "MPI_Allreduce: allreduce=ring served 7 calls" in done.stderr
    assert "MPI_Reduce: reduce=linear served 1 call\n" in done.stderr
    collsim(*ON_FOUR, "--record", "direct", "--", compiled("cg"), 3)
    collsim("trace", "convert", "t", "-o", "plain")
    assert (collsim.folder / "plain").read_text() == (collsim.folder / "direct").read_text()


@pytest.mark.parametrize("how, env, words", [
    ("deadlock", {}, "rank 3 waits in MPI_Recv"), ("abort", {}, "error code 7"),
    ("echo", {"COLLSIM_USE": "bcast=none"}, "COLLSIM_USE"),
])
def test_failures_under_plain_smpirun(compiled, plain_smpirun, how, env, words):
    done = plain_smpirun(compiled("failures"), how, **env)
    assert done.returncode == 1 and words in done.stderr


@pytest.mark.parametrize("name, line", [
    ("stencil", "heat: 1000.000"), ("cg", "largest error: 0.000000"),
    ("transpose", "misplaced elements: 0"), ("training", "last weight: 2.500"),
])
def test_the_examples_get_their_answers(collsim, compiled, name, line):
    assert collsim("run", "-p", "torus", "-n", 6, compiled(name)).stdout == line + "\n"
