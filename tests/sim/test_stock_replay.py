"""Point-to-point traces take the time that they take in SimGrid's own replay."""

import random
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PLAIN = HERE.parent / "bench" / "cluster.xml"


def write_trace(folder, ranks):
    for rank, lines in enumerate(ranks):
        (folder / f"{rank}.txt").write_text("".join(line + "\n" for line in lines))
    index = folder / "index"
    index.write_text("".join(f"{folder / f'{rank}.txt'}\n" for rank in range(len(ranks))))
    return index


def stock_seconds(index, platform, hosts):
    hostfile = index.with_name("hosts")
    hostfile.write_text("".join(host + "\n" for host in hosts))
    done = subprocess.run(
        ["smpirun", "-platform", platform, "-hostfile", hostfile, "-np", str(len(hosts)),
         "--cfg=network/optim:Full",  # the lazy solver may overlook a link
         "-replay", index, "--log=smpi_replay.fmt:%.9r%e%m%n"],
        capture_output=True, text=True, check=True, cwd=index.parent)
    return float(re.search(r"([\d.]+) Simulation time", done.stderr)[1])


def random_program(seed, size):
    """Phases that cannot deadlock, in every style of sending and waiting.

    No message is empty, as SimGrid 4 charges such a one no overhead.
    """
    chance = random.Random(seed)
    ranks = [[f"{rank} init"] for rank in range(size)]
    for tag in range(25):
        shift = chance.randrange(1, size)
        count = chance.choice([1, 8, 1500, 9000, 70000, 300000])
        style = chance.choice(["wait", "waitall", "sendRecv", "pairs", "any", "test"])
        for rank, lines in enumerate(ranks):
            to, source = (rank + shift) % size, (rank - shift) % size
            irecv, isend = f"irecv {source} {tag} {count}", f"isend {to} {tag} {count}"
            wait = f"wait {source} {rank} {tag}"
            pair = [f"send {rank ^ 1} {tag} {count}", f"recv {rank ^ 1} {tag} {count}"]
            actions = {
                "wait": [irecv, f"send {to} {tag} {count}", wait],
                "waitall": [isend, "compute 30000", irecv, "waitall"],
                "sendRecv": [f"sendRecv {count} {to} {count} {source} 6 6"],
                "pairs": pair[::-1] if rank % 2 else pair,
                "any": [isend, f"recv -555 {tag} {count}", f"wait {rank} {to} {tag}"],
                "test": [irecv, f"send {to} {tag} {count}", f"test {source} {rank} {tag}", wait],
            }[style]
            lines += [f"{rank} {action}" for action in
                      [f"compute {chance.randrange(400000)}"] + actions]
    return [lines + [f"{rank} finalize"] for rank, lines in enumerate(ranks)]


@pytest.mark.parametrize("platform", [PLAIN, HERE / "calibrated.xml"], ids=lambda path: path.stem)
@pytest.mark.parametrize("seed, per_node", [(1, 1), (2, 1), (3, 2), (4, 3)])
def test_random_programs(collsim, platform, seed, per_node):
    index = write_trace(collsim.folder, random_program(seed, 6))
    expected = stock_seconds(index, platform, [f"node-{rank // per_node}" for rank in range(6)])
    ours = collsim.json("replay", index, "-p", platform, "--ranks-per-node", per_node,
                        "--oversubscribe", "--no-local-cost")
    assert ours["results"][0]["seconds"] == pytest.approx(expected, 1e-3)


def waits_from_zero(line):
    rank, action, *fields = line.split()
    if action == "wait":
        fields[:2] = [str(int(field) - 1) for field in fields[:2]]
    return " ".join([rank, action, *fields])


@pytest.mark.parametrize("name", ["CG.S.4", "LU.S.4"])
def test_nas_benchmarks(collsim, outside_data, name):
    """Stock replay needs their waits renumbered; collsim takes them as they are."""
    original = outside_data / "traces" / "npb" / name
    platform = outside_data / "platforms" / "cluster512.xml"
    index = write_trace(collsim.folder, [
        [waits_from_zero(line) for line in (original.parent / path).read_text().splitlines()]
        for path in original.read_text().split()])
    expected = stock_seconds(index, platform, [f"a{rank}" for rank in range(4)])
    ours = collsim.json("replay", original, "-p", platform)
    assert ours["results"][0]["seconds"] == pytest.approx(expected, 0.01)
