"""`auto` beside the fastest algorithm, on seeded questions that its rules were not derived from."""

import json
import math
import random
import statistics
import subprocess
import sys

from harness import COLLSIM, Verdicts

SEED = 3  # take a new one whenever its answers have led to a change of the rules
MIN_RANKS, MAX_RANKS = 4, 320
VECTORS = {"bcast", "reduce", "allreduce", "scan", "exscan"}
QUESTIONS = {"allreduce": 32, "bcast": 24, "reduce": 24, "allgather": 24, "alltoall": 24,
             "reduce_scatter": 24, "barrier": 8, "gather": 8, "scatter": 8, "scan": 8, "exscan": 4,
             "gatherv": 4, "scatterv": 4, "allgatherv": 4, "alltoallv": 4}
LAYOUTS = 3 * ["one a node", "full nodes"] + ["last node part full", "cyclic or random"]


def results(*words):
    done = subprocess.run([COLLSIM, *map(str, words), "--json"], capture_output=True, text=True,
                          check=False)
    if not done.stdout:
        sys.exit(f"collsim {' '.join(map(str, words))} failed:\n{done.stderr}")
    return json.loads(done.stdout)["results"]


def draw_count(rng, low, high):
    """Evenly on a logarithmic scale. Two in five are rounded to a power of two."""
    exponent = rng.uniform(math.log2(low), math.log2(high))
    return round(2 ** (round(exponent) if rng.random() < 0.4 else exponent))


def draw_machine(rng, platforms):
    while True:
        platform, layout = rng.choice(platforms), rng.choice(LAYOUTS)
        per_node = 1 if layout == "one a node" else platform["cores"] // platform["hosts"]
        nodes = draw_count(rng, max(1, MIN_RANKS / per_node), MAX_RANKS / per_node)
        ranks, placement = nodes * per_node, "block"
        if layout == "last node part full":
            ranks -= rng.randrange(per_node)
        if layout == "cyclic or random":
            placement = rng.choice(["cyclic", "random"])
        if nodes <= platform["hosts"] and MIN_RANKS <= ranks <= MAX_RANKS:
            return ["-p", platform["name"], "-n", ranks, "--ranks-per-node", per_node,
                    "--placement", placement]


def draw_size(rng, collective):
    largest = 16 << 20 if collective in VECTORS else 1 << 20
    return [] if collective == "barrier" else ["-s", 8 * draw_count(rng, 1, largest // 8)]


def slowdown(question):
    """Of `auto` against the fastest other algorithm of MPI, or 1 if it is faster still."""
    rows = results("compare", *question, "-j", 1)
    seconds = {row["algorithm"]: row["seconds"] for row in rows
               if row["status"] == "ok" and not row["algorithm"].startswith("nccl/")}
    best = min(seconds, key=seconds.get)
    ratio = seconds.get("auto", math.inf) / seconds[best]
    failed = [row["algorithm"] for row in rows if row["status"] == "failed"]
    if ratio > 1.5 or failed:
        print(f"    {' '.join(map(str, question))}: {ratio:.2f}× {best}"
              + (f"; not timed: {', '.join(failed)}" if failed else ""), flush=True)
    return ratio


def assess(verdicts, with_gpus):
    rng, ratios = random.Random(SEED), []
    platforms = [row for row in results("platform", "list")
                 if ("GPUs" in row["description"]) == with_gpus]
    print(f"{sum(QUESTIONS.values())} questions on the shipped platforms "
          f"{'with' if with_gpus else 'without'} GPUs")
    for collective, count in QUESTIONS.items():
        own = [slowdown([collective, *draw_machine(rng, platforms), *draw_size(rng, collective)])
               for _ in range(count)]
        print(f"  {collective}: median {statistics.median(own):.2f}×, at worst {max(own):.2f}×",
              flush=True)
        ratios += own

    median = statistics.median(ratios)
    print(f"  nine in ten within {statistics.quantiles(ratios, n=10)[-1]:.2f}×")
    verdicts.judge(f"median {median:.3f}× the best (target 1.05×)", median <= 1.05)
    verdicts.judge(f"at worst {max(ratios):.2f}× (target 2×)", max(ratios) <= 2)


def main():
    verdicts = Verdicts()
    assess(verdicts, with_gpus=False)
    assess(verdicts, with_gpus=True)
    verdicts.finish()


if __name__ == "__main__":
    main()
