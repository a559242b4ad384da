"""Each of collsim's own costs adds what it should, in the simulator and in the library."""

import subprocess

import pytest

MIB = 1 << 20
KEPT = 128 << 10


@pytest.mark.parametrize("more, case, hosts, added", [
    ({"call-overhead": 5e-6}, ("bcast", "binomial", 64), [0, 1, 2, 3], 5e-6),
    # One reduction, in buffers of 2 MiB a rank.
    ({"spill-rate": f"0:0;{3 * MIB}:1e9"}, ("reduce", "binomial", MIB), [0, 1], 0),
    ({"spill-rate": f"0:0;{3 * MIB}:1e9"}, ("reduce", "binomial", MIB), [0, 0], MIB / 1e9),
    # One buffer stays with the process, unless it is huge; of two equal ones, little does.
    ({"touch-rate": 1e9}, ("allreduce", "openmpi/recursive_doubling", MIB), [0, 1], 0),
    ({"touch-rate": 1e9}, ("allreduce", "openmpi/recursive_doubling", 32 * MIB), [0, 1],
     32 * MIB / 1e9),
    ({"touch-rate": 1e9}, ("reduce_scatter", "openmpi/recursive_halving", MIB), [0, 1],
     (3 * MIB - KEPT) / 1e9),
])
def test_cost(collsim, build, machine, tmp_path, more, case, hosts, added):
    collective, algorithm, size = case
    (tmp_path / "hosts").write_text("".join(f"node-{host}\n" for host in hosts))
    without, within = (
        collsim.json("compare", collective, "-a", algorithm, "-s", size, "-n", len(hosts),
                     "-p", machine(each), "--hostfile", "hosts")["results"][0]["seconds"]
        for each in (None, more))
    assert within - without == pytest.approx(added, 1e-3, 1e-9)

    library = subprocess.run(
        ["smpirun", "-platform", "truth.xml", "-hostfile", "hosts", "-np", str(len(hosts)),
         "--cfg=smpi/simulate-computation:no", build / "tests/runtime/time-collective.so",
         *map(str, case)], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert float(library.stdout) == pytest.approx(within, 1e-3)
