"""All-to-alls between full nodes, which load SimGrid's solver most. Each must end with a time."""

import json
import random

from harness import COLLSIM, ROOT, Verdicts, measure

LARGEST = [("infiniband-hdr", 512, 16, 1024, "linear"), ("omni-path", 384, 8, 1024, "linear")]


def ask(*words):
    cost = measure(COLLSIM, *words, "--json")
    return json.loads(cost.output)["results"][0], cost.cpu


def sweep():
    chance = random.Random(1)
    for platform in sorted(path.stem for path in (ROOT / "platforms").glob("*.xml")):
        kind = ask("platform", "show", platform)[0]["host_kinds"][0]
        for algorithm in "linear", "linear", "openmpi/linear", "scattered":
            per_node = min(kind["cores"], chance.choice([8, 16, 32]))
            nodes = min(kind["hosts"], chance.randint(4, 10))
            yield platform, nodes * per_node, per_node, 2 ** chance.randint(6, 16), algorithm


def main():
    verdicts = Verdicts()
    for platform, ranks, per_node, size, algorithm in [*LARGEST, *sweep()]:
        row, cpu = ask("compare", "alltoall", "-p", platform, "-n", ranks, "--ranks-per-node",
                       per_node, "-s", size, "-a", algorithm, "--no-cache")
        verdicts.judge(f"{platform}, {algorithm}, {ranks} ranks at {per_node} a node, {size} B: "
                       f"{row.get('seconds', row['status'])} s in {cpu:.3g} CPU s",
                       "seconds" in row)
    verdicts.finish()


if __name__ == "__main__":
    main()
