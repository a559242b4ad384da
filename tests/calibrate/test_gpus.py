"""Calibrating GPU platforms: a fit to a known machine's small runs must predict its large ones."""

import re

import pytest
from pytest import approx

HEADER = "collective,algorithm,ranks,ranks_per_node,bytes,seconds\n"
NODES = "--nodes 16 --gpus 4 --gpu a100 --nics 2 --network hdr".split()


def true_machine(collsim, **properties):
    """Slower than its data sheets in every way."""
    collsim("platform", "new", *NODES, "--bandwidth", "16GBps", "--node-bandwidth", "200GBps",
            "-o", "true.xml")
    properties = {"port-rate": "25e9", "nccl-launch": "10e-6,20e-6,15e-6",
                  "nccl-network-step": "6e-6,9e-6,20e-6", **properties}
    text = re.sub(r'<prop id="collsim/port-rate".*', "".join(
        f'<prop id="collsim/{name}" value="{value}"/>' for name, value in properties.items()),
        (collsim.folder / "true.xml").read_text())
    (collsim.folder / "true.xml").write_text(text)


def measure(collsim, name, ranks, sizes="64,16KiB,256KiB,2MiB,16MiB,128MiB"):
    rows = collsim.json("compare", "allreduce", "-a", "nccl/default", "-p", "true.xml", "-n", ranks,
                        "-s", sizes)["results"]
    (collsim.folder / name).write_text(HEADER + "".join(
        f"allreduce,nccl/default,{row['ranks']},4,{row['bytes']},{row['seconds']}\n"
        for row in rows))
    return name


def figures(result):
    return {figure["name"]: figure for figure in result["figures"]}


@pytest.mark.parametrize("protocols, found", [("0,0,0", None), ("0,0,1", "Simple")])
def test_small_runs_predict_a_large_one(collsim, protocols, found):
    true_machine(collsim, **{"nccl-protocols": protocols})
    fit = collsim.json("calibrate", measure(collsim, "small.csv", "4,8,16"), *NODES, "-o", "p.xml")
    assert float(figures(fit)["bandwidth"]["value"].split()[0]) == approx(16, rel=0.05)
    assert figures(fit).get("protocols", {}).get("value") == found

    done = collsim.json("validate", measure(collsim, "large.csv", 64), "-p", "p.xml")
    assert done["summary"]["max_error"] < 0.15
    assert collsim("platform", "show", "p.xml").stderr == ""


def test_an_allreduce_that_outruns_the_links_is_left_out(collsim):
    (collsim.folder / "m.csv").write_text(HEADER + "".join(
        f"allreduce,nccl/default,{ranks},8,{size},{size * per_byte}\n"
        for ranks, per_byte in [(8, 1.75 / 480e9), (32, 1.94 / 330e9)]
        for size in (1 << 29, 1 << 30)))
    fit = collsim.json("calibrate", "m.csv", *"--nodes 4 --gpu h100 --network ndr -o p.xml".split())
    assert {row["ranks"] for row in fit["results"]} == {32}
    assert "NVLS" in " ".join(fit["notes"]) and "8 NICs" in " ".join(fit["notes"])


def test_timings_of_nccl_need_gpus_and_a_network(collsim):
    (collsim.folder / "m.csv").write_text(HEADER + "allreduce,nccl/ring,4,4,8,2e-5\n"
                                          "allreduce,nccl/ring,4,4,1048576,6e-5\n")
    assert "m.csv:2: this is a timing of NCCL, but the platform has no GPUs" in collsim(
        "validate", "m.csv", "-p", "fat-tree", status=2).stderr
    fit = ["calibrate", "m.csv", "--nodes", 4, "-o", "p.xml"]
    assert "--gpu NAME" in collsim(*fit, status=2).stderr
    assert "nothing was timed on two nodes" in collsim(*fit, "--gpu", "a100", status=2).stderr
    assert figures(collsim.json(*fit, "--gpu", "a100", "--network", "hdr"))["bandwidth"] == {
        "name": "bandwidth", "value": "25.0 GB/s", "basis": "given"}


def test_broadcasts_in_a_row_overlap(collsim):
    def predicted(calls):
        (collsim.folder / "b.log").write_text(
            "# Collective test starting: broadcast_perf\n"
            f"# nThread 1 nGpus 1 minBytes 8 maxBytes 8 warmup iters: 5 iters: {calls}\n"
            "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n"
            "8 2 float none 0 9.00 0.00 0.00 0 9.00 0.00 0.00 0\n")
        return collsim.json("validate", "b.log", "-p", "a100", "--ranks", 128, "--ranks-per-node",
                            8)["results"][0]["predicted_seconds"]

    # Alone, the mean rank is 64 hops away. In a row, each call takes only its launch.
    assert predicted(1) == approx(10.6e-6 + 57 * 0.6e-6 + 7.5 * 4e-6, rel=0.05)
    assert predicted(1000) == approx(6.6e-6, rel=0.03)


def test_frontera_from_four_nodes(collsim, outside_data):
    logs = outside_data / "nccl" / "frontera"
    collsim("calibrate", *logs.glob("*-4-*"), "--nodes", 8, "-o", "p.xml")
    found = collsim.json("validate", *logs.glob("*-8-*"), "-p", "p.xml")["summary"]
    assert found["median_error"] < 0.12 and found["p90_error"] < 0.4 and found["mean_regret"] < 0.05


def test_mpis_latency_is_no_part_of_nccls(collsim):
    (collsim.folder / "m.csv").write_text(HEADER + "".join(
        f"bcast,binomial,2,1,{size},20e-6\n" for size in (8, 16, 32, 64)))
    collsim("calibrate", "m.csv", *NODES, "-o", "fitted.xml")
    collsim("platform", "new", *NODES, "-o", "nominal.xml")
    rows = collsim.json("compare", "bcast", "-a", "binomial,nccl/ring", "-s", 8, "-n", 2,
                        "--ranks-per-node", 1, "-p", "fitted.xml,nominal.xml")["results"]
    assert rows[0]["seconds"] == approx(20e-6, rel=0.05)
    assert rows[1]["seconds"] == approx(rows[3]["seconds"])


def test_what_the_switch_may_have_reduced_gives_way_to_other_timings(collsim):
    def fitted(*others):
        fit = collsim.json("calibrate", "a.log", *others, "--nodes", 1, "--gpu", "h100", "--ranks",
                           4, "--ranks-per-node", 4, "-o", "p.xml")
        assert "NCCL 2.19" in " ".join(fit["notes"])
        return {row["collective"] for row in fit["results"]}

    (collsim.folder / "a.log").write_text(
        "# Collective test starting: all_reduce_perf\nNCCL version 2.19.4+cuda12.2\n"
        "n1:7:7 [0] NCCL INFO NVLS multicast support is available on dev 0\n"
        "# size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n"
        "100000000 25000000 float sum -1 440.0 227.27 340.91 0 440.0 227.27 340.91 0\n"
        "200000000 50000000 float sum -1 860.0 232.56 348.84 0 860.0 232.56 348.84 0\n")
    (collsim.folder / "m.csv").write_text(HEADER + "allgather,nccl/ring,4,4,25000000,230e-6\n"
                                          "allgather,nccl/ring,4,4,50000000,440e-6\n")
    assert (fitted(), fitted("m.csv")) == ({"allreduce"}, {"allgather"})


def test_a_slow_lone_pair_does_not_lower_the_nics_rate(collsim):
    """Each of 10 GPUs in a ring moves 9 blocks at 24 GB/s, but a lone message at half that."""
    (collsim.folder / "m.csv").write_text(HEADER + "".join(
        f"allgather,nccl/ring,10,1,{size},{9 * size / 24e9}\n" for size in (1 << 26, 1 << 27)))
    (collsim.folder / "pairs.csv").write_text("experiment,ranks,bytes,seconds\n" + "".join(
        f"sendrecv,10,{1 << power},{(1 << power) / 12e9}\n" for power in range(26, 31)))
    collsim("calibrate", "m.csv", "pairs.csv", *"--nodes 10 --gpus 1 --gpu a100 -o p.xml".split())
    assert collsim.json("validate", "m.csv", "-p", "p.xml")["summary"]["max_error"] < 0.02


def test_validate_gives_bus_bandwidths(collsim):
    (collsim.folder / "m.csv").write_text(HEADER + "allreduce,nccl/ring,4,4,1000000000,0.01\n")
    question = ["validate", "m.csv", "-p", "a100"]
    head, row = collsim(*question, "--csv", "--report", "v.svg").stdout.splitlines()
    fields = dict(zip(head.split(","), row.split(",")))
    assert float(fields["measured_bus_bandwidth"]) == approx(150e9)
    assert float(fields["predicted_bus_bandwidth"]) == approx(240e9, rel=0.01)
    assert f"150 vs {float(fields['predicted_bus_bandwidth']) / 1e9:.0f}" in collsim(
        *question).stdout
    assert "bus bandwidth" in (collsim.folder / "v.svg").read_text()
