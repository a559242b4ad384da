"""With hosts as SMPI has them, the simulator gives the times of the library moving real data under
plain smpirun."""

import os
import random
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def hold_against_smpirun(collsim, build, platform, hosts, collective, algorithm, size,
                         local_cost=False):
    """Returns whether the algorithm applies."""
    hostfile = collsim.folder / "hosts"
    hostfile.write_text("".join(host + "\n" for host in hosts))
    root = len(hosts) // 2
    row, = collsim.json("compare", collective, "-p", platform, "-n", len(hosts), "-s", size,
                        "-a", algorithm, "--root", root, "--hostfile", hostfile,
                        "--oversubscribe", "--no-cache",
                        *([] if local_cost else ["--no-local-cost"]))["results"]
    if row["status"] == "not-applicable":
        return False
    real = subprocess.run(
        ["smpirun", "-platform", platform, "-hostfile", hostfile, "-np", str(len(hosts)),
         "--cfg=smpi/simulate-computation:no", "--cfg=smpi/privatization:no",
         "--cfg=network/optim:Full",  # the lazy solver may overlook a link
         build / "tests" / "runtime" / "time-collective.so", collective, algorithm, str(size),
         str(root)], capture_output=True, text=True, check=True, cwd=collsim.folder,
        env={**os.environ, "COLLSIM_LOCAL_COST": str(int(local_cost))})
    assert row["seconds"] == pytest.approx(float(real.stdout), 1e-3), (collective, algorithm, size)
    return True


def test_on_every_shipped_platform(collsim, build, shipped):
    names = list(dict.fromkeys(
        line.split(":")[0] for line in shipped.with_suffix(".hostfile").read_text().split()))
    spread = names[::len(names) // 5][:5]
    hosts = [host for host in spread for _ in range(2)] + [names[1]]
    assert hold_against_smpirun(collsim, build, shipped, hosts, "allreduce", "ring", 400000)
    assert hold_against_smpirun(collsim, build, shipped, hosts, "alltoall", "linear", 3000)


@pytest.mark.parametrize("cores", [1, 2])
def test_with_overheads_eager_sends_and_shared_cores(collsim, build, cores, collective):
    """A host of one core is not a detailed node, so there the library's own work is held too."""
    platform = collsim.edited(HERE / "calibrated.xml", "p.xml", ('core="2"', f'core="{cores}"'))
    chance = random.Random(collective)
    names = [row["algorithm"] for row in collsim.json("list", collective)["results"]]
    chance.shuffle(names)
    held = 0
    for name in names:
        per_node = chance.choice([1, 2, 3])
        hosts = [f"node-{rank // per_node}" for rank in range(chance.choice([6, 7, 8, 13]))]
        held += hold_against_smpirun(collsim, build, platform, hosts, collective, name,
                                     chance.choice([64, 4000, 20000, 240000]), cores == 1)
        if held == 3:
            break
    assert held >= 2


PILING = {
    "plain": {},
    "leaves that are zones": None,
    "cross-traffic and a TCP window": {'crosstraffic" value="0"': 'crosstraffic" value="1"',
                                       'TCP-gamma" value="0"': 'TCP-gamma" value="4000"'},
    "rates by size": {'bw-factor" value="0:1"': 'bw-factor" value="0:0.5;5000:0.9"'},
    "links that are not shared": {'"FAT_TREE"': '"FAT_TREE" sharing_policy="FATPIPE"'},
}


@pytest.mark.parametrize("edits", PILING.values(), ids=PILING)
def test_equal_flows_that_pile_up_are_merged_without_changing_a_time(collsim, root, edits):
    """Flows are not merged if links limit their number, even to more than there are."""
    collsim("calibrate", root / "tests/fuzz/seeds/measurements/osu-latency", "--nodes", 16,
            "--topology", "fat-tree", "--nodes-per-switch", 4, "--oversubscription", 2, "-o", "p",
            *(["--far-latency", "9us"] if edits is None else []))
    collsim.edited(collsim.folder / "p", "p", *(edits or {}).items())
    collsim.edited(collsim.folder / "p", "q",
                   ("<config>", '<config><prop id="maxmin/concurrency-limit" value="1000000"/>'))

    for question in ("bcast -n11 -s300000 -a binary_tree:segment=3KiB,chain:segment=8KiB",
                     "reduce -n14 --ranks-per-node 2 -s300000 -a openmpi/binary:segment=8KiB",
                     "alltoall -n22 --ranks-per-node 4 -s3000,70000 -a linear,scattered"):
        words = ["compare", *question.split(), "--no-cache"]
        merged, apart = (
            [row[time] for row in collsim.json(*words, "-p", platform)["results"]
             for time in ("seconds", "mean_seconds")]
            for platform in "pq")
        assert merged == pytest.approx(apart, 1e-5), question
