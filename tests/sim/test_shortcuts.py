"""Large cells take shortcuts, which are held against --full and against closed forms."""

import pytest

UNDECLARED = """#include <collsim/schedule.h>
static void build(collsim_schedule *s, const collsim_call *call)
{
    for (int round = 1; round < call->size; round++)
        collsim_exchange(s, collsim_wrap(call, call->rank + round), call->input,
                         collsim_wrap(call, call->rank - round), call->output);
}
COLLSIM_ALGORITHM(everyone) = {.collective = COLLSIM_BARRIER, .name = "everyone", .build = build};
"""


def cell(collsim, question, *options):
    row, = collsim.json("compare", *question.split(), *options)["results"]
    return row


SAMPLED = [
    "allgather -aring -s16KiB -pinfiniband-hdr -n512 --ranks-per-node=128",
    "allgather -aring -s1KiB -pethernet-10g -n500 --ranks-per-node=4 --placement=cyclic",
    "reduce_scatter -apairwise -s256KiB -pinfiniband-edr -n600 --ranks-per-node=40",
    "bcast -apipeline:segment=8KiB -s8MiB -pinfiniband-edr -n200 --ranks-per-node=40",
    "bcast -achain:segment=64KiB -s108MiB -pethernet-1g -n128 --ranks-per-node=8",
    "reduce -adouble_binary_tree:segment=64KiB -s70MiB -pmarenostrum5 -n200",
    "reduce -adouble_binary_tree -s16MiB -plumi -n128 --ranks-per-node=32",
]
# For these the simulator may give up its sample.
DOUBTFUL = [
    "allgather -aring -s1KiB -pinfiniband-ndr -n600 --ranks-per-node=112",
    "allreduce -aopenmpi/ring -s16MiB -pdragonfly -n330 --ranks-per-node=32",
    "alltoall -apairwise -s8KiB -pmarenostrum5 -n480 --ranks-per-node=8",
    "reduce_scatter -apairwise -s16KiB -pinfiniband-edr -n480 --ranks-per-node=40",
    "reduce_scatter -apairwise -s1KiB -pethernet-1g -n512 --ranks-per-node=8",
    "alltoallv -aopenmpi/basic_linear -s64KiB -pinfiniband-hdr -n512 --ranks-per-node=128",
]


@pytest.mark.parametrize("question", SAMPLED + DOUBTFUL)
def test_a_large_cell_is_within_3_percent_of_full(collsim, question):
    """In the pairwise exchanges, a sample that keeps the ranks in step is up to 70% too long."""
    quick, full = cell(collsim, question), cell(collsim, question, "--full")

    assert full["simulated"] == "full"
    assert quick["simulated"] == "sampled" or question in DOUBTFUL
    assert quick["messages"] == full["messages"]
    assert quick["sent_bytes"] == pytest.approx(full["sent_bytes"], rel=1e-3)
    for field in "seconds", "mean_seconds", "min_seconds":
        assert quick[field] == pytest.approx(full[field], rel=0.03), field


def test_a_sampled_pipeline_has_its_closed_form(collsim):
    segments, ranks = 1 << 20, 64
    row = cell(collsim, f"bcast -apipeline:segment=1KiB -s1GiB -ptextbook -n{ranks}")

    assert (row["simulated"], row["messages"]) == ("sampled", segments * (ranks - 1))
    assert row["seconds"] == pytest.approx((segments + ranks - 2) * (10e-6 + 1040e-9), rel=1e-6)


def test_a_sampled_time_is_marked(collsim):
    question = "compare allreduce -aring,recursive_doubling -s1MiB -ptextbook -n1024".split()
    lines = collsim(*question).stdout.splitlines()

    assert [line.split()[0] for line in lines if "(s)" in line] == ["ring", "(s)"]
    assert [line.split(",")[-1] for line in collsim(*question, "--csv").stdout.splitlines()] == [
        "simulated", "sampled", "full"]


def test_a_large_cell_without_a_loop_takes_no_shortcut(collsim):
    """Leaving the links out of the solver puts such uneven rounds up to 8% off."""
    question = "allgather -abruck -s64KiB -pfat-tree -n1100 --ranks-per-node=32"

    assert cell(collsim, question) == cell(collsim, question, "--full")


def test_unshared_links_are_left_out_of_the_solver(collsim):
    """With them, this takes minutes."""
    question = "allgather -abruck -s64KiB -pinfiniband-hdr -n8192 --ranks-per-node=128"
    why, = collsim.json("compare", *question.split(), "--why")["why"]

    assert [row["change"] for row in why["sensitivity"] if "simulated" in row] == ["no_contention"]


def test_a_long_run_that_cannot_be_sampled_is_announced(collsim):
    (collsim.folder / "everyone.c").write_text(UNDECLARED)
    said = collsim("compare", "barrier", "--plugin=everyone.c", "-aeveryone", "-pinfiniband-hdr",
                   "-n5000", "--ranks-per-node=128", "--time-limit=1s", status=1).stderr

    assert "it has no long loop to sample, and its 24,995,000 messages take" in said


def test_a_plugin_that_declares_its_loop_is_sampled(collsim):
    (collsim.folder / "everyone.c").write_text(UNDECLARED.replace(
        "for (int round = 1; round < call->size; round++)",
        "COLLSIM_FOR (round, s, 1, call->size)"))
    row = cell(collsim, "barrier --plugin=everyone.c -aeveryone -ptextbook -n1000")

    assert row["simulated"] == "sampled"
    assert row["seconds"] == pytest.approx(999 * (10e-6 + 16e-9), rel=1e-6)
