"""NCCL on many GPUs: the CPU time of large calls, and the error of their shortcuts."""

import json
import random
import statistics
import tempfile
from pathlib import Path

from harness import COLLSIM, Verdicts, measure

CALLS = ["allreduce nccl/ring", "allreduce nccl/tree", "allgather nccl/ring",
         "reduce_scatter nccl/ring", "bcast nccl/ring", "alltoall nccl/default"]
SAMPLED_CELLS = 24


def ask(*words):
    cost = measure(COLLSIM, "compare", *words, "--no-cache", "-j1", "--json")
    return json.loads(cost.output)["results"][0], cost.cpu


def large_allreduce(verdicts):
    print("an allreduce of 1 GiB on 1,024 GPUs")
    for platform in "a100", "h100":
        for algorithm in "nccl/ring", "nccl/tree", "nccl/default":
            question = ["allreduce", "-a", algorithm, "-s", "1GiB", "-p", platform, "-n", 1024]
            row, cpu = ask(*question)
            verdicts.judge(f"{platform}, {algorithm}: {cpu:.2f} CPU s (target 10)", cpu <= 10)
            if (platform, algorithm) == ("h100", "nccl/tree"):
                full, full_cpu = ask(*question, "--full")
                verdicts.less("CPU of --full", full_cpu, cpu, 10, "s")
                verdicts.agree(full["seconds"], row["seconds"], 0.03)


def shortcuts(verdicts, crowded):
    print(f"{SAMPLED_CELLS} seeded calls with shortcuts, against --full")
    chance, errors = random.Random(1), []
    while len(errors) < SAMPLED_CELLS:
        collective, algorithm = chance.choice(CALLS).split()
        ranks = 512 if collective == "alltoall" else chance.choice([40, 96, 128, 184])
        size = chance.choice([64 << 20, 300 << 20, 1 << 30])
        size //= 1 if collective in ("allreduce", "bcast") else ranks * 8
        question = [collective, "-a", algorithm, "-s", size // 8 * 8, "-n", ranks,
                    "-p", chance.choice(["a100", "h100", crowded])]
        row, _ = ask(*question)
        if row["simulated"] == "sampled":
            errors.append(abs(row["seconds"] / ask(*question, "--full")[0]["seconds"] - 1))
            if errors[-1] > 0.01:
                print(f"  {errors[-1]:.1%}: {' '.join(map(str, question))}", flush=True)
    verdicts.judge(f"a median error of {statistics.median(errors):.3%} (at most 1%)",
                   statistics.median(errors) <= 0.01)
    verdicts.judge(f"at worst {max(errors):.1%} (at most 3%)", max(errors) <= 0.03)


def main():
    verdicts = Verdicts()
    large_allreduce(verdicts)
    with tempfile.TemporaryDirectory() as folder:
        crowded = Path(folder) / "crowded.xml"
        measure(COLLSIM, *"platform new --topology fat-tree --oversubscription 2".split(),
                *"--nodes 64 --gpus 8 --gpu a100 --nics 4 --network hdr -o".split(), crowded)
        shortcuts(verdicts, crowded)
    verdicts.finish()


if __name__ == "__main__":
    main()
