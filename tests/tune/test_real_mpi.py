"""The exported files under real Open MPIs and MPICHs, on shared memory or on mock nodes.

An algorithm is told by the messages and bytes that each rank sends, which must be its schedule's.
"""

import os
import re
import shlex
import shutil
import string
import subprocess
from pathlib import Path

import pytest

OPTIONS = {
    "openmpi": ["--allow-run-as-root", "--oversubscribe", "--mca", "mpi_yield_when_idle", "1",
                "--mca", "pml", "ob1"],
    "mpich": ["-launcher", "fork", "-iface", "lo", "-genv", "UCX_TLS", "self,sm"],
}
COLLECTIVES = ("barrier bcast reduce allreduce gather gatherv scatter scatterv allgather "
               "allgatherv alltoall alltoallv reduce_scatter reduce_scatter_block scan "
               "exscan").split()
REDUCTIONS = ["reduce", "allreduce", "reduce_scatter", "reduce_scatter_block", "scan", "exscan"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300,
                          **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def by_call(output):
    return dict(line.split(" ", 1) for line in output.splitlines())


def from_conda_forge(name):
    """Where scripts/test has installed it."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    prefix = cache / "collsim-tests" / name
    if not (prefix / "complete").exists():
        pytest.skip(f"no {name}: scripts/test installs it where micromamba is on the PATH")
    return prefix


class Library:
    """Debian's openmpi or mpich, or with a 5 after the name that version, whoever packages it."""

    def __init__(self, kind, root, build, folder):
        self.name, self.folder, self.tests = kind.rstrip("5"), folder, root / "tests"
        self.rulebook = build / "tests" / "tune" / "rulebook"
        self.suffix, self.env, flags = f".{self.name}", {}, []
        if kind == "mpich5" or (kind == "openmpi5" and not (
                shutil.which("ompi_info") and " v5." in run("ompi_info", "--version"))):
            prefix = from_conda_forge(f"{self.name}-5")
            self.suffix, flags = "", [f"-Wl,-rpath,{prefix}/lib"]
            self.env = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "MPICH_CC": "cc",
                        "OMPI_CC": "cc"}
        elif not shutil.which(f"mpicc.{self.name}"):
            pytest.skip(f"no {self.name}")
        # This build of MPICH has shared memory of its own, where traffic.c sees no messages.
        self.counts = "remote" if kind == "mpich5" else "all"
        self.run(f"mpicc{self.suffix}", "-D_GNU_SOURCE", "-rdynamic",
                 self.tests / "tune" / "traffic.c", "-o", "program", *flags)

    def run(self, *command):
        return run(*command, cwd=self.folder, env={**os.environ, **self.env})

    def placement(self, nodes):
        """The command that isolates a job, and the options that place its ranks."""
        hosts = {node: f"127.0.0.{number}" for number, node in enumerate(sorted(set(nodes)), 2)}
        listing = self.folder / "hosts"
        listing.write_text("".join(f"{hosts[node]}\n" for node in nodes))
        if self.name == "mpich":
            return self.tests / "on-loopback", ["-f", listing]
        if len(hosts) in (1, len(nodes)):  # han serves neither, so one node does for both
            return self.tests / "on-loopback", ["--mca", "btl", "self,vader", "--mca",
                                                "oob_tcp_if_include", "lo"]
        isolate = self.tests / "tune" / "on-mock-nodes"
        if subprocess.run([isolate, "unshare", "--uts", "true"], capture_output=True).returncode:
            pytest.skip("mock nodes need network namespaces")
        return isolate, [
            "--mca", "coll", "^cuda",  # under which han looks at unequal nodes anew in each reduce
            "--mca", "btl", "self,tcp", "--bind-to", "none", "--hostfile", listing, "--map-by",
            "seq", "--prtemca", "plm_ssh_no_tree_spawn", "1", "--prtemca", "plm_ssh_agent",
            shutil.copy(self.tests / "tune" / "mock-ssh", self.folder)]

    def sends(self, command, nodes, calls):
        """Runs the calls by a command that collsim has printed. A letter names each rank's node."""
        launcher, *words = shlex.split(command)
        isolate, placement = self.placement(nodes)
        return by_call(self.run(isolate, launcher + self.suffix, *OPTIONS[self.name], *placement,
                                "-n", len(nodes), *words, *calls))

    def consult(self, rules, *arguments):
        (self.folder / "rules").write_text("collsim-rules 1\n" + "".join(f"{r}\n" for r in rules))
        return self.run(self.rulebook, self.name, self.folder / "rules", *arguments)

    def should_send(self, rules, nodes, calls):
        return by_call(self.consult(rules, nodes, self.counts, *calls))

    def tune(self, collsim, *arguments):
        return collsim.json("tune", *arguments, "--for", self.name, "-o", "the file", env=self.env)


@pytest.fixture(scope="module")
def libraries(root, build, tmp_path_factory):
    made = {}
    return lambda kind: made.get(kind) or made.setdefault(
        kind, Library(kind, root, build, tmp_path_factory.mktemp(kind)))


def apart(ranks):
    return string.ascii_lowercase[:ranks]


def command_for(collsim, library, rules, nodes, how="write"):
    """Any rules as the library's files, in the place of those that tune has written."""
    result = library.tune(collsim, "barrier", "-p", "textbook", "-n", 2)
    library.consult(rules, nodes, how, collsim.folder / "the file")
    return result["export"]["command"]


def without_bytes(sent):
    return re.sub(r"/\d+", "", sent)


def rules_in(result, collective):
    return [f"{collective} {r['least_ranks']}..{r['most_ranks']} "
            f"{r['least_bytes']}..{r['most_bytes'] or ''} {r['algorithm']}"
            for r in result["rules"] if r["collective"] == collective]


def whole_words(least, most):
    return -(-least // 4) * 4, most // 4 * 4


@pytest.mark.parametrize("name, ranks", [("openmpi", 6), ("mpich", 4), ("mpich5", 4)])
@pytest.mark.parametrize("tuned", [  # apart, since some defaults of the second call the first
    ["bcast", "reduce"], ["allreduce", "allgather", "allgatherv", "alltoall"]])
def test_tuned_rules_switch_at_their_thresholds(collsim, libraries, name, ranks, tuned):
    library = libraries(name)
    result = library.tune(collsim, *tuned, "-p", "textbook", "-n", ranks, "-s", "64..256KiB:x16")
    rules = [rule for collective in tuned for rule in rules_in(result, collective)]
    sides = [f"{r['collective']}:{size}" for r in result["rules"] if r["least_bytes"]
             for size in whole_words(r["least_bytes"], r["least_bytes"] - 1)]
    awkward = [f"{c}:{size}:{mode}" for size in (4, 200000) for c, mode in [
        ("reduce", "ordered"), ("allreduce", "ordered"), ("allreduce", "in_place"),
        ("alltoall", "in_place")]]
    sent = library.sends(result["export"]["command"], apart(ranks), sides + awkward)
    intended = library.should_send(rules, apart(ranks), sides)

    assert {call: sent[call] for call in sides} == intended
    assert intended != library.should_send([], apart(ranks), sides)


def catalogue_in_bands(collsim, library, ranks):
    """A rule for each of the library's algorithms, and the calls at both ends of each rule."""
    unfit = {"MPI_IN_PLACE", "exactly two ranks"}
    rules, calls, used = [], [], {}
    for entry in collsim.json("list")["results"]:
        collective, name = entry["collective"], entry["algorithm"]
        if not name.startswith(f"{library.name}/") or \
                name.endswith(("default", "generic", "smp", "alpha", "han")) or \
                unfit & set(entry["restrictions"]) or collective not in [
                    "bcast", "reduce", "allreduce", "allgather", "allgatherv", "alltoall",
                    "reduce_scatter"]:
            continue
        # Some algorithms call bcast and reduce, whose rules therefore begin at greater sizes.
        start = 32768 if collective in ("bcast", "reduce") else 0
        least = used[collective] = used.get(collective, start) + 64 * ranks
        values = {"segment": 8192 if start else 32, "fanout": 2}
        name += "".join(f":{p['name']}={values[p['name']]}" for p in entry["parameters"]
                        if p["name"] in values)
        rules.append(f"{collective} 2..{ranks} {least}..{least + 64 * ranks - 1} {name}")
        forms = [collective + "_block" * ("/block_" in name)]
        if collective == "reduce_scatter" and library.name == "mpich":
            forms.append("reduce_scatter_block")
        calls += [f"{form}:{size}" for form in forms for size in (least, least + 64 * ranks - 4)]
    return rules, calls


@pytest.mark.parametrize("name, nodes", [
    ("openmpi", "abcdefgh"), ("mpich", "aabb"), ("mpich", "abc"), ("mpich5", "abcd"),
    ("mpich5", "aab")])
def test_each_algorithm_is_the_one_that_its_rule_names(collsim, libraries, name, nodes):
    library = libraries(name)
    rules, calls = catalogue_in_bands(collsim, library, len(nodes))
    sent = library.sends(command_for(collsim, library, rules, nodes), nodes, calls)
    intended = library.should_send(rules, nodes, calls)

    assert len(rules) > 15
    for call in calls:
        if library.name == "mpich" and call.startswith("reduce_scatter"):  # UCX is told fewer bytes
            sent[call], intended[call] = without_bytes(sent[call]), without_bytes(intended[call])
    assert sent == intended


@pytest.mark.parametrize("name, nodes", [
    ("openmpi", "abcde"), ("openmpi5", "aaabbb"), ("mpich", "abcd"), ("mpich5", "abcd")])
def test_ranks_may_pass_different_datatypes(collsim, libraries, name, nodes):
    """Each algorithm is offered a rule, whole and in segments. The program checks the data."""
    library = libraries(name)
    rules, calls = ["gather * * openmpi/linear_sync:segment=1KiB"], ["gather:40000:mixed"]
    # Open MPI's own choice of allgatherv fails with such datatypes.
    wanted = ["bcast", "allgather", "alltoall"] + ["allgatherv"] * (library.name == "mpich")
    size = 36000
    for entry in collsim.json("list")["results"]:
        collective, algorithm = entry["collective"], entry["algorithm"]
        if collective in wanted and algorithm.startswith(f"{library.name}/"):
            segmented = any(p["name"] == "segment" for p in entry["parameters"])
            for parameter in ["", ":segment=1KiB"][:1 + segmented]:
                size += 400
                rules.append(f"{collective} * {size - 200}..{size + 199} {algorithm}{parameter}")
                calls.append(f"{collective}:{size}:mixed")
    command = command_for(collsim, library, rules, nodes, "write-safe")
    sent = library.sends(command, nodes, calls)

    assert list(sent) == calls
    assert sent != library.should_send([], nodes, calls)


@pytest.mark.parametrize("name", ["openmpi", "mpich"])
def test_empty_calls_send_nothing(libraries, name):
    """But for alltoallv, whose empty blocks Open MPI 4 sends and 5 does not."""
    library = libraries(name)
    calls = [f"{collective}:0" for collective in COLLECTIVES if collective != "alltoallv"]
    sent = library.sends("mpirun ./program", "abc", calls)

    assert sent == library.should_send([], "abc", calls)
    assert {call for call in calls if sent[call] != "0/0 0/0 0/0"} <= {"barrier:0"}


def test_open_mpi_follows_rules_without_sizes_and_only_on_their_ranks(collsim, libraries):
    library = libraries("openmpi")
    rules = [f"{collective} 5..6 * openmpi/{name}" for collective, name in [
        ("barrier", "double_ring"), ("gather", "linear_sync:segment=16"), ("scatter", "linear_nb"),
        ("scan", "recursive_doubling"), ("exscan", "recursive_doubling")]]
    calls = ["barrier:0", "gather:64", "scatter:64", "scan:64", "exscan:64"]
    command = command_for(collsim, library, rules, apart(5))
    for ranks in (4, 5, 7):
        sent = library.sends(command, apart(ranks), calls)
        assert sent == library.should_send(rules, apart(ranks), calls)
        untuned = library.should_send([], apart(ranks), calls)
        assert all((sent[call] == untuned[call]) == (ranks != 5) for call in calls)


@pytest.mark.parametrize("name", ["openmpi", "openmpi5"])
def test_open_mpi_keeps_its_choice_for_an_allgather_in_place(collsim, libraries, name):
    library = libraries(name)
    rules = ["allgather * * openmpi/linear", "allgatherv * * openmpi/gatherv_bcast"]
    ruled = ["allgather:4", "allgatherv:4"]
    in_place = ["allgather:131072:in_place", "allgatherv:131072:in_place"]
    sent = library.sends(command_for(collsim, library, rules, "abcd"), "abcd", ruled + in_place)

    assert sent == {**library.should_send(rules, "abcd", ruled),
                    **library.should_send([], "abcd", in_place)}


# Flat and binomial trees of leaders, two leaders, unequal nodes, and ranks that are not in order.
@pytest.mark.parametrize("nodes", ["aaabbb", "aabbccdd", "aabbccddee", "aaabbc", "abcabc"])
def test_open_mpi_5_sends_the_messages_of_its_default(libraries, nodes):
    library = libraries("openmpi5")
    calls = ["barrier:0", "allreduce:4000:ordered", "reduce:4000:ordered"]
    calls += [f"{c}:{size}" for c in COLLECTIVES[1:] for size in (4, 5000)]
    calls += [f"{c}:{size}{mode}" for c in ("bcast", "reduce", "gather", "scatter")
              for size in (8, 200000) for mode in ("", ":last")]
    calls += [f"{c}:{size}{mode}" for c in ("allreduce", "allgather") for size in (65536, 300000)
              for mode in ("", ":in_place")]

    assert library.sends("mpirun ./program", nodes, calls) == library.should_send([], nodes, calls)


def test_open_mpi_5_turns_han_off_where_there_is_a_rule_and_keeps_its_steps(collsim, libraries):
    library, nodes = libraries("openmpi5"), "aaabbbccc"
    rules = ["bcast * 1000..9999 openmpi/pipeline:segment=512",
             "reduce * 1000..9999 openmpi/pipeline:segment=512",
             "allreduce ..9 100000.. openmpi/rabenseifner", "gather * * openmpi/linear_sync",
             "barrier ..8 * openmpi/double_ring", "scatter ..3 * openmpi/basic_linear"]
    ruled = ["bcast:1000", "bcast:9996", "reduce:4000", "allreduce:100000", "gather:64"]
    # Each of these has a step of the ranks and size of some rule.
    left = ["allreduce:4000", "allreduce:99996", "bcast:70000", "reduce:70000", "allgather:200",
            "bcast:996", "bcast:10000", "scatter:64"]
    sent = library.sends(command_for(collsim, library, rules, nodes), nodes, ruled + left)
    untuned = library.should_send([], nodes, ruled + left)

    assert sent == {**untuned, **library.should_send(rules, nodes, ruled)}
    assert all(sent[call] != untuned[call] for call in ruled)


def test_open_mpi_5_keeps_han_for_ranks_that_were_tuned_on_one_node(collsim, libraries):
    library, calls = libraries("openmpi5"), ["allreduce:4000"]
    rules = ["allreduce 4..8 * openmpi/recursive_doubling"]
    command = command_for(collsim, library, rules, "aaaabbbb")

    assert library.sends(command, "aabb", calls) == library.should_send([], "aabb", calls)
    assert library.sends(command, "aaaa", calls) == library.should_send(rules, "aaaa", calls)


@pytest.mark.parametrize("name, per_node", [("openmpi5", 3), ("mpich", 2), ("mpich5", 2)])
def test_full_nodes_run_what_tune_timed(collsim, libraries, name, per_node):
    library, nodes = libraries(name), "a" * per_node + "b" * per_node
    result = library.tune(collsim, "bcast", "reduce", "allreduce", "allgather", "-p",
                          "infiniband-edr", "-n", f"{per_node},{len(nodes)}", "--ranks-per-node",
                          per_node, "-s", "16..1MiB:x16", "--commutative",
                          "--model-error", 0)
    rows = [row for row in result["results"] if row["ranks"] == len(nodes)]
    calls = [f"{row['collective']}:{row['bytes']}" for row in rows]
    timed = [f"{row['collective']} * {row['bytes']}..{row['bytes']} {row['algorithm']}"
             for row in rows]
    sent = library.sends(result["export"]["command"], nodes, calls)
    untuned = library.should_send([], nodes, calls)

    assert sent == library.should_send(timed, nodes, calls)
    assert {sent[call] == untuned[call] for call in calls} == {True, False}


def test_open_mpi_5_follows_rules_for_the_tutorials_cluster(collsim, libraries, root):
    library, nodes, files = libraries("openmpi5"), "aaaabbbb", root / "examples" / "tutorial"
    collsim("calibrate", *files.glob("osu_*"), files / "topology.conf", "--cores", 4, "--nics", 1,
            "--oversubscription", 2, "-o", "ours.xml")
    result = library.tune(collsim, "allreduce", "-p", "ours.xml", "--nodes", "1..2",
                          "-s", "8..2MiB:x8")
    calls = ["allreduce:64", "allreduce:2097152"]
    promised = ["allreduce * ..64 openmpi/recursive_doubling", "allreduce * * openmpi/rabenseifner"]
    sent = library.sends(result["export"]["command"], nodes, calls)
    assert sent == library.should_send(promised, nodes, calls)
    assert sent != library.should_send([], nodes, calls)


@pytest.mark.parametrize("name, nodes", [("mpich", "abc"), ("mpich", "aabb"), ("mpich5", "aabb")])
def test_mpich_keeps_its_default_choices_where_nothing_is_ruled(collsim, libraries, name, nodes):
    library = libraries(name)
    calls = [f"{collective}:{size}{mode}" for collective in COLLECTIVES for size in (8, 140000)
             for mode in ("", ":nonblocking")]
    # The steps of node-aware algorithms have two ranks here.
    rules = [f"{collective} {ranks} * mpich/{algorithm}" for ranks in ("2..2", "8..")
             for collective, algorithm in [("allreduce", "recursive_doubling"),
                                           ("reduce", "binomial"),
                                           ("bcast", "scatter_ring_allgather")]]
    sent = library.sends(command_for(collsim, library, rules, nodes), nodes, calls)
    modelled = [f"{c}:{size}" for c in ("bcast", "reduce", "allreduce") for size in (8, 140000)]

    assert sent == library.sends("mpiexec ./program", nodes, calls)
    assert {call: sent[call] for call in modelled} == library.should_send([], nodes, modelled)


def test_mpich_without_its_device_makes_the_generic_choices(libraries):
    library, collectives = libraries("mpich"), ("bcast", "reduce", "allreduce")
    calls = [f"{collective}:{size}" for collective in collectives for size in (8, 140000)]
    sent = library.sends("mpiexec -genv MPIR_CVAR_DEVICE_COLLECTIVES none ./program", "aabb", calls)

    assert sent == library.should_send([f"{c} * * mpich/generic" for c in collectives], "aabb",
                                       calls)


@pytest.mark.parametrize("name", ["mpich", "mpich5"])
def test_mpich_follows_a_rule_for_its_barrier(collsim, libraries, name):
    library, rules = libraries(name), ["barrier * * mpich/dissemination"]
    sent = library.sends(command_for(collsim, library, rules, "aabb"), "aabb", ["barrier:0"])

    assert sent == library.should_send(rules, "aabb", ["barrier:0"])


@pytest.mark.parametrize("name, nodes", [("mpich", "abc"), ("mpich", "aaa"), ("mpich5", "aab")])
def test_mpich_gets_no_call_that_an_algorithm_cannot_serve(collsim, libraries, name, nodes):
    library = libraries(name)
    rules = [f"{collective} * {sizes} mpich/{name}" for collective, sizes, name in [
        ("allreduce", "..999", "reduce_scatter_allgather"), ("allreduce", "*", "smp"),
        ("reduce", "..999", "reduce_scatter_gather"), ("reduce", "*", "smp"),
        ("reduce_scatter", "..999", "noncommutative"), ("reduce_scatter", "*", "pairwise"),
        ("allgather", "*", "recursive_doubling"), ("alltoall", "*", "brucks"),
        ("bcast", "*", "smp"), ("barrier", "*", "smp"), ("scan", "*", "smp")]]
    calls = [f"{collective}:{size}{mode}" for collective in REDUCTIONS[:5] for size in (4, 1000)
             for mode in ("", ":ordered")] + ["allgather:8", "alltoall:8:in_place", "bcast:8"]

    assert list(library.sends(command_for(collsim, library, rules, nodes), nodes, calls)) == calls
