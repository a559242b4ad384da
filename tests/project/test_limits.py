"""Past each limit in docs/performance.md, the refusal is clear and needs little memory and CPU."""

import gzip
import resource
import subprocess

import pytest

MIB = 1 << 20
MILLION = "collsim-trace 1\nranks 1048576\n"
CLUSTER = ('<cluster id="c" prefix="{}" suffix="" radical="{}" speed="1Gf" bw="1GBps" lat="1us"/>')
BCAST = ["compare", "bcast", "-ptextbook", "-j1"]


def run_capped(collsim, arguments, memory):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        resource.setrlimit(resource.RLIMIT_FSIZE, (MIB, MIB))

    return subprocess.run([collsim.program, *arguments], cwd=collsim.folder, env=collsim.env,
                          preexec_fn=cap, capture_output=True, text=True, timeout=600)


def capped(collsim, *arguments, status=2, memory=300 * MIB):
    """Returns the command's output and messages."""
    done = run_capped(collsim, arguments, memory)
    said = done.stdout + done.stderr
    assert done.returncode == status, said
    assert "backtrace" not in said.lower() and "Traceback" not in said
    return said


def platform(inside):
    return f'<platform version="4.1">\n{inside}</platform>'


def packed(unit, mebibytes):
    return gzip.compress(unit * (MIB // len(unit))) * mebibytes


SHOW, INFO = "platform show in", "trace info in"
FILES = {
    "deep xml": (SHOW, lambda: platform('<zone id="z" routing="Full">' * 10**5),
                 "in:2: elements are nested more than 64 deep"),
    "elements": (SHOW, lambda: platform("<a/>" * (1 << 22)), "limit of 4,194,304 elements"),
    "attributes": (SHOW, lambda: platform("<zone " + "".join(f'a{i}="" ' for i in range(10**5))),
                   "in:2: a tag or a comment exceeds the limit of 1000"),
    "radical": (SHOW, lambda: platform(CLUSTER.format("n", "0-2000000000")),
                "limit of 1,048,576 hosts"),
    "host names": (SHOW, lambda: platform(CLUSTER.format("n" * 10**5, "0-1000000")),
                   "limit of 255 bytes"),
    "entities": (SHOW, lambda: '<!DOCTYPE platform [<!ENTITY e0 "ha">' + "".join(
        f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12)) + "]>" + platform("&e12;"),
        "write the entities out"),
    "ranks": (INFO, lambda: "collsim-trace 1\nranks 1048577\n", "from 1 to 1048576"),
    "simgrid's ranks": (INFO, lambda: "2000000000 barrier\n", "in:1: "),
    "all lines": (INFO, lambda: MILLION + "all barrier\n" * 10**5,
                  "in:259: the lines for several ranks exceed the limit of 268,435,456 events"),
    "ranges": (INFO, lambda: MILLION + "0-1048575:2,1 compute 1s\n" * 10**5, "in:514: the lines"),
    "lists": (INFO, lambda: MILLION + "all alltoallv 8\n", "in:3: 1048576 ranks with a size for"),
    "message": (INFO, lambda: "collsim-trace 1\nranks 2\n0 send 1 5TiB\n", "in:3: '5TiB'"),
    "line": (INFO, lambda: packed(b"a", 1024), "in:1: the line is longer than the limit of 16 MiB"),
    "gzip": (INFO, lambda: packed(b" " * 15 + b"\n", 8192), "limit of 400 times its size"),
    "deep json": ("report in -o out.html", lambda: "[" * 10**6, "in:1: is not JSON: maximum"),
}


@pytest.mark.parametrize("command, content, said", FILES.values(), ids=FILES)
def test_a_small_file_that_asks_for_too_much(collsim, command, content, said):
    made = content()
    (collsim.folder / "in").write_bytes(made.encode() if isinstance(made, str) else made)
    assert said in capped(collsim, *command.split(), memory=500 * MIB)


@pytest.mark.parametrize("command, mebibytes", [
    (SHOW, 64), ("compare barrier -ptextbook -n2 --hostfile in", 64),
    ("replay trace -ptextbook --rules in", 16), ("validate in -ptextbook", 64),
    ("calibrate in --nodes 2 -o out", 64), ("report in -o out.html", 256),
    ("hpl in -ptextbook", 1)])
def test_a_large_file(collsim, command, mebibytes):
    (collsim.folder / "trace").write_text("collsim-trace 1\nranks 2\nall barrier\n")
    with open(collsim.folder / "in", "wb") as sparse:
        sparse.truncate(1 << 40)
    assert f"in: is larger than the limit of {mebibytes} MiB" in capped(collsim, *command.split())


def test_a_file_without_end(collsim):
    assert "limit of 64 MiB" in capped(collsim, "platform", "show", "/dev/zero")
    assert "out of memory" in capped(collsim, "report", "/dev/zero", "-o", "out.html", status=1,
                                     memory=150 * MIB)


@pytest.mark.parametrize("options, said", [
    ("-n4194304 -s8", "do not fit"), ("-n4194305 -s8", "from 1 to 4194304"),
    ("-n4 -s2TiB", "up to 1TiB"), ("-n4 -s9223372036854775807K", "up to 1TiB"),
    ("-n4 -s1..1T:+1", "more than 100000 values"),
    ("-n1..1000:+1 -s1..90000:+1", "the limit is 1,000,000")])
def test_a_question_that_is_too_large(collsim, options, said):
    assert said in capped(collsim, *BCAST, *options.split())


def test_a_schedule_that_is_too_large(collsim):
    question = [*BCAST, "-n4", "-s1TiB", "-apipeline:segment=1"]
    assert "(s) " in capped(collsim, *question, status=0)
    assert "3,298,534,883,328 messages need more memory" in capped(
        collsim, *question, "--full", status=1)
    assert "use larger segments" in capped(collsim, *question, "--full", "--force", status=1)


def test_counts_beyond_64_bits(collsim):
    collsim("platform", "new", "--nodes", 4096, "--network", "edr", "-o", "large.xml")
    row, = collsim.json("compare", "allgatherv", "-plarge.xml", "-n4096", "-s1T",
                        "-asegmented_ring:segment=1")["results"]
    assert (row["status"], row["bytes"], row["sent_bytes"]) == ("ok", 1 << 40, (1 << 63) - 1)

    (collsim.folder / "in").write_text("collsim-trace 1\nranks 64\n"
                                       + "all allreduce 4TiB\n" * 40000)
    assert collsim.json(*INFO.split())["results"][0]["bytes"] == pytest.approx(64 * 40000 * 2**42)


def test_running_out_of_memory_gives_no_partial_result(collsim):
    (collsim.folder / "lists").write_text("collsim-trace 1\nranks 16000\nall alltoallv 8\n")
    (collsim.folder / "open").write_text("collsim-trace 1\nranks 100\n" + "all irecv -1\n" * 10**5)
    (collsim.folder / "wide").write_text("[" + "{}," * 10**6)
    for command in "trace info lists", "trace info open", "report wide -o out.html":
        done = run_capped(collsim, command.split(), 120 * MIB)
        assert done.returncode not in (0, 2) and not done.stdout, done.stderr
    assert not (collsim.folder / "out.html").exists()


def test_a_platform_that_simgrid_has_no_memory_for(collsim):
    hosts = "".join(f'<host id="h{i}" speed="1Gf"/>' for i in range(10000))
    (collsim.folder / "in").write_text(platform(f'<zone id="z" routing="Floyd">{hosts}</zone>'))
    assert "in: out of memory" in capped(collsim, "compare", "barrier", "-pin", "-n2", "-alinear",
                                         status=1, memory=200 * MIB)


def test_notes_are_cut_short(collsim):
    notes = "".join(f"note {i}\n" for i in range(10**5))
    (collsim.folder / "in").write_text(f"collsim-trace 1\nranks 2\n{notes}all barrier\n")
    assert collsim.json(*INFO.split())["notes"][99:] == ["99", "further notes are left out"]


@pytest.mark.parametrize("doctype, said", [
    ('<!DOCTYPE platform SYSTEM "outside.dtd">', "entity 'rate' not defined"),
    ('<!DOCTYPE platform [<!ENTITY rate SYSTEM "outside.txt">]>', "write the entities out"),
    ('<!DOCTYPE platform [<!ENTITY % p SYSTEM "outside.dtd">%p;]>', "write the entities out")])
def test_xml_loads_nothing_from_outside(collsim, doctype, said):
    (collsim.folder / "outside.dtd").write_text('<!ENTITY rate "1GBps">')
    (collsim.folder / "outside.txt").write_text("1GBps")
    text = platform(CLUSTER.format("n", "0-1")).replace("1GBps", "&rate;")
    (collsim.folder / "in").write_text(doctype + text)
    assert said in capped(collsim, *SHOW.split())
