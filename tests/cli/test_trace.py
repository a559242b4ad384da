"""collsim trace info and convert: every format, as people really save it."""

import gzip
import json
import os
import resource
import subprocess

import pytest

HEAD = "collsim-trace 1\nranks 2\n"


def save(collsim, text, name="t"):
    """Writes a trace whose lines may be separated by semicolons."""
    path = collsim.folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text.replace("; ", "\n") + "\n")
    return path


def events(collsim, path, *options):
    """The events of a trace, as lines of our format."""
    collsim("trace", "convert", path, "-o", "out", *options)
    lines = (collsim.folder / "out").read_text().splitlines()
    return "; ".join(x for x in lines if x[0].isdigit() and not x.endswith(" end"))


def notes(collsim, path, *options):
    return collsim("trace", "convert", path, "-o", "out", *options).stderr


def refusal(collsim, path, *options):
    return collsim("trace", "info", path, *options, status=2).stderr


def rows(result):
    return {row["operation"]: row for row in result["results"]}


@pytest.mark.parametrize("text, expected, note", [
    ("0 init 1; 1 init 1; 0 send 1 7 3e9; 1 recv -333 -444 -1; 0 finalize; 1 finalize",
     "0 send 1 23437500KiB tag=7; 1 recv any any tag=any", "wildcard"),
    ("0 send 1 10 0; 1 recv 0 10 0", "0 send 1 0 tag=10; 1 recv 0 0 tag=10", ""),
    ("0 send 0 1000 0; 0 recv 0 1000 60", "0 send 0 0 tag=1000; 0 recv 0 60 tag=1000", ""),
    ("0 send 0 1000 0; 0 recv 0 1e3 0", "0 send 0 8000; 0 recv 0 8000", ""),
    ("0 Isend 1 10 0; 0 Irecv 1 0; 0 wait; 0 wait; 1 compute 5",
     "0 isend 1 80 req=0; 0 irecv 1 any req=1; 0 wait 1; 0 wait 0; 1 compute 5flop", ""),
    ("0 irecv 1 5 64 26; 0 wait 2 1 5; 1 Ssend 0 5 64 26",
     "0 irecv 1 64 tag=5 req=0; 0 wait 0; 1 ssend 0 64 tag=5", "read as bytes"),
    ("0 irecv 1 0 8; 0 isend 1 0 9; 0 wait 0 1 0; 0 wait 0 1 0; 1 sleep 2",
     "0 irecv 1 8 req=0; 0 isend 1 9 req=1; 0 wait 1; 0 wait 0; 1 sleep 2s", "own rank first"),
    ("0 irecv 0 0 8 6; 0 test 0 0 0; 0 irecv 0 0 8; 0 test 0 0 0; 0 wait 0 0 0",
     "0 irecv 0 8 req=0; 0 wait 0; 0 irecv 0 8 req=0; 0 poll 0; 0 wait 0", ""),
    ("0 isend -666 0 8 6; 0 wait 0 -666 0; 0 sendRecv 1 -666 2 0 0 0", "0 recv 0 16", ""),
    ("0 reduce 3 50 0 1", "0 reduce 12 element=4; 0 compute 50flop", ""),
    ("0 comm_split; 0 barrier", "0 barrier", "communicators"),
    ("0 isend 0 0 8 6; 0 irecv 0 0 8; 0 waitAny 2; 0 waitAny 2; 0 barrier",
     "0 isend 0 8 req=0; 0 irecv 0 8 req=1; 0 wait 0; 0 wait 1; 0 barrier", ""),
    ("0 irecv 0 1 8 6; 0 test 0 0 1; 0 test 0 0 1; 0 isend 0 0 8; 0 waitall 1",
     "0 irecv 0 8 tag=1 req=0; 0 poll 0; 0 wait 0; 0 isend 0 8 req=0; 0 wait 0", ""),
    ("0 allToAllV 3 1 2 0 1 4 1 3 0 1 1 1; 1 allToAllV 7 3 4 0 3 6 2 4 0 2 1 1",
     "0 alltoallv 4,8 4,12; 1 alltoallv 12,16 8,16", "--counts"),
    ("0 allGatherV 1 1 2 0 1 0 0; 1 allGatherV 2 1 2 0 1 0 0",
     "0 allgatherv 8,16; 1 allgatherv 8,16", ""),
])
def test_simgrid_dialects(collsim, text, expected, note):
    path = save(collsim, text)
    told = notes(collsim, path)
    assert events(collsim, path) == expected
    assert note in told if note else not told


def test_the_user_overrides_the_reading(collsim):
    assert events(collsim, save(collsim, "0 send 0 10 0"), "--syntax", "old") == "0 send 0 80"
    path = save(collsim, "0 alltoall 32 32 26 26")
    assert events(collsim, path, "--counts", "elements") == "0 alltoall 512"
    assert events(collsim, path, "--counts", "bytes") == "0 alltoall 32"


@pytest.mark.parametrize("name, text, expected", [
    ("1543900000.250000_rank-1.txt", "0 alltoall 4096 4096 26 26", "0 alltoall 4KiB"),
    ("1543900000.250000_rank-1.txt", "0 bcast 800 0 -1", "0 bcast 800"),
    ("t", "0 bcast 4096 0 26; 0 bcast 1 0 26", "0 bcast 64KiB; 0 bcast 16"),
    ("t", "0 alltoall 4096 512 26 0", "0 alltoall 4KiB"),
    ("t", "0 alltoall 4096 8192 26 0", "0 alltoall 64KiB"),
    ("t", "0 isend 0 0 4096 26; 0 wait 0 0 0", "0 isend 0 64KiB req=0; 0 wait 0"),
    ("t", "0 isend 0 0 4096 26; 0 wait 1 1 0", "0 isend 0 4KiB req=0; 0 wait 0"),
    ("t", "0 bcast 8 0 7", "0 bcast 64"),
    ("t", "0 bcast 1048576 0 6; 0 bcast 1024 0 7", "0 bcast 1MiB; 0 bcast 8KiB"),
    ("t", "0 allgather 2 10 -1 0", "0 allgather 80"),
    ("t", "0 allgather 10 2 0 -1", "0 allgather 80"),
    ("t", "0 send 0 0 10 0; 0 recv 0 0 2 -1", "0 send 0 80; 0 recv 0 any"),
    ("t", "0 bcast 0 0 -1", "0 bcast 0"),
    ("t", "0 Isend 0 800 -1; 0 wait", "0 isend 0 800 req=0; 0 wait 0"),
])
def test_sizes_follow_from_the_evidence(collsim, name, text, expected):
    assert events(collsim, save(collsim, text, name)) == expected


@pytest.mark.parametrize("name, text, option", [
    ("t", "0 alltoall 4096 4096 26 26", "--counts"),
    ("1630000000.250000_rank-1.txt", "0 alltoall 4096 4096 26 26", "--counts"),
    ("1543900000.250000_rank-1.txt", "0 bcast 4097 0 26", "--counts"),
    ("t", "0 alltoallv 4096 4096 4096 4096 0 0", "--counts"),
    ("t", "0 send 0 0 4096 7; 0 recv 0 0 1e9 6", "--counts"),
    ("t", "; ".join(f"{r} allgather 8 8 7 7" for r in range(64)), "--counts"),
    ("t", "0 send 1 1000 0; 1 recv 0 1000 0", "--syntax"),
    ("t", "0 irecv 0 0 8 6; 0 send 0 0 8 6", "--completion late"),
    ("t", "0 bcast 3 0 -1", "--derived-size"),
    ("t", "0 sendRecv 3 0 30 0 -1 0", "--derived-size"),
    ("t", "0 allgather 0 2 0 -1", "--derived-size"),
    ("t", "0 allgatherv 10 2 0 -1", "--derived-size"),
    ("t", "0 alltoallv 2 2 2 2 -1 -1", "--derived-size"),
    ("t", "0 isend 0 0 1 -1; 0 wait 0 0 0", "--derived-size"),
])
def test_sizes_in_doubt_are_refused(collsim, name, text, option):
    told = refusal(collsim, save(collsim, text, name))
    assert f"{name}:1: " in told and option in told


def test_the_user_gives_the_size_of_a_derived_datatype(collsim):
    path = save(collsim, "0 allreduce 3 0 -1; 0 alltoallv 2 2 2 2 -1 -1; 0 bcast 64 0 7")
    assert events(collsim, path, "--derived-size", "40") == (
        "0 allreduce 120 element=40; 0 alltoallv 80 80; 0 bcast 512")
    assert "--derived-size" in refusal(collsim, path, "--counts", "elements")
    assert "from 1 to" in refusal(collsim, path, "--derived-size", "0")
    assert "exclude" in refusal(collsim, path, "--derived-size", "8", "--counts", "bytes")
    for text, cause in ("0 alltoall 1 4 -1 -1", "two sizes"), ("0 bcast 4e12 0 -1", "4 TiB"):
        assert cause in refusal(collsim, save(collsim, text), "--derived-size", "1GiB")


def test_a_replay_uses_the_size_of_a_derived_datatype(collsim):
    def seconds(count, code, *options):
        save(collsim, f"0 send 1 0 {count} {code}; 1 recv 0 0 {count} {code}")
        return collsim.json("replay", "t", "-p", "fat-tree", *options)["results"][0]["seconds"]

    for size in 800, 800000:
        assert seconds(1, -1, "--derived-size", str(size)) == seconds(size, 6)


def trace_with_smpirun(collsim, build, *arguments):
    save(collsim, """<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<cluster id="c" prefix="n" suffix="" radical="0-2" speed="1Gf" bw="1GBps" lat="1us"/>
</platform>""", "p.xml")
    subprocess.run(
        ["smpirun", "-np", "3", "-platform", "p.xml", "-trace-ti", "-trace-file", "t",
         "--cfg=smpi/simulate-computation:no", build / "tests/trace/traced_program.so",
         *arguments],
        cwd=collsim.folder, check=True, capture_output=True)


def test_smpirun_writes_no_peer_as_it_writes_any_source(collsim, build):
    trace_with_smpirun(collsim, build, "shift")
    told = collsim("trace", "info", "t").stderr
    assert "MPI_PROC_NULL" in told and "wildcard" not in told
    assert [x for x in events(collsim, "t").split("; ") if x[0] != "1"] == [
        "0 isend 1 32 tag=3 req=0", "0 wait 0", "0 send 1 4",
        "2 irecv 1 32 tag=3 req=0", "2 wait 0", "2 recv 1 4"]


def test_smpirun_writes_no_size_for_a_vector_type(collsim, build):
    trace_with_smpirun(collsim, build, "column")
    assert "--derived-size" in collsim("replay", "t", "-p", "textbook", status=2).stderr
    assert events(collsim, "t", "--derived-size", "8000") == "0 send 1 8000; 1 recv 0 any"


def test_the_totals_give_away_an_alltoallw_of_several_types(collsim, build):
    trace_with_smpirun(collsim, build, "mixed")
    assert "MPI_Alltoallw of 20 bytes" in refusal(collsim, "t")


@pytest.mark.parametrize("call", ["test", "testall"])
def test_a_polling_loop_ends_when_its_request_completes(collsim, build, call):
    trace_with_smpirun(collsim, build, call)
    assert [x for x in events(collsim, "t").split("; ") if x[0] == "0" and "poll" not in x] == [
        "0 irecv 2 8 req=0", "0 send 1 8", "0 wait 0"] * 2


def test_smpirun_writes_no_waitsome(collsim, build):
    trace_with_smpirun(collsim, build, "waitsome")
    assert "MPI_Waitsome" in refusal(collsim, "t")
    collsim("replay", "t", "-p", "textbook", "--completion", "late")


@pytest.mark.parametrize("first, second", [
    ("waitAny 2", "waitAny 2"), ("waitall 1", "waitall 1"), ("testany", "comm_size"),
    ("waitall 1", "wait 1 0 2"), ("waitAny 2", "wait 1 0 1")])
def test_unnamed_completions_are_refused_only_if_they_change_the_time(collsim, first, second):
    def replay(work, *options, status=0):
        """Rank 1 sends after a second, and rank 0 works once one of two receives is complete."""
        save(collsim, f"1 sleep 1; 1 send 0 1 8 6; 1 send 0 2 8 6; 0 irecv 1 1 8; 0 irecv 1 2 8; "
                      f"0 {first}; 0 sleep {work}; 0 {second}")
        return collsim("replay", "t", "-p", "textbook", "--json", *options, status=status)

    def seconds(*arguments):
        return json.loads(replay(*arguments).stdout)["results"][0]["seconds"]

    assert seconds(0.01) == pytest.approx(1.01, rel=1e-3)
    told = replay(1, status=2).stderr
    assert "t:6: " in told and "--completion early|late" in told
    assert seconds(1, "--completion", "early") == pytest.approx(2, rel=1e-3)
    assert seconds(1, "--completion", "late") == pytest.approx(1, rel=1e-3)
    assert "--completion" in collsim("trace", "convert", "t", "-o", "out", status=2).stderr


def test_a_deadlock_of_the_early_reading_names_the_other(collsim):
    save(collsim, "0 irecv 1 1 8 6; 0 irecv 1 2 8; 0 waitAny 2; 0 send 1 0 8; 0 waitAny 2; "
                  "1 send 0 2 8; 1 recv 0 0 8; 1 send 0 1 8")
    assert "--completion late" in collsim("replay", "t", "-p", "textbook", status=1).stderr
    collsim("replay", "t", "-p", "textbook", "--completion", "late")


def test_what_smpirun_writes(collsim, build):
    """The sizes are those in the program, whatever SimGrid's writer makes of them."""
    trace_with_smpirun(collsim, build)
    assert "on which communicator" in collsim("trace", "info", "t").stderr
    assert [x[2:] for x in events(collsim, "t").split("; ") if x[0] == "1"] == [
        "irecv any 80 tag=4 req=0", "ssend 2 80 tag=4", "wait 0", "sendrecv 2 12 0 12",
        "gather 16 root=2", "scatter 20 root=1", "alltoall 0", "allgather 24",
        "gatherv 16 root=2", "gatherv 8,16,24 root=1 inplace",
        "scatterv 8,16,24 root=1", "allgatherv 8,16,24",
        "alltoallv 8,16,24 16*3", "reduce_scatter 8,16,24 element=8",
        "reduce_scatter 56 element=8", "exscan 8 element=4",
        "ibcast 48 root=2 req=0", "iallreduce 16 element=8 req=1", "wait 1", "wait 0",
        "ialltoallv 4*3 4*3 req=0", "wait 0"]


@pytest.mark.parametrize("text, expected", [
    ("# nothing", "t: the trace is empty"),
    ("0 init; 0 finalize", "t: the trace is empty"),
    ("0 init; 0 barrier", "t:2: rank 0 ends here without 'finalize'"),
    ("0 barrier; 1 barrier; 0 finalize", "t:2: rank 1 ends here"),
    ("0 barrier; 2 barrier", "rank 1 of 3 has no lines"),
    ("0 bcast 8 1", "t:1: the root '1' is not a rank"),
    ("0 send 5 0 8 0", "t:1: the peer '5'"),
    ("0 bcast 8 0 60", "t:1: '60' is not a datatype"),
    ("0 compute -1", "t:1: '-1' is not a number of flops"),
    ("0 compute 1e300", "t:1: '1e300' is not a number of flops"),
    (HEAD + "0 compute 1e20Tflop", "t:3: '1e20Tflop' is not an amount"),
    ("0 compute 1,5", "t:1: '1,5' is not"),
    ("0 bcast 1e30", "t:1: '1e30' is not a count"),
    ("0 send 0 0 8 0; 0 send 0 8", "t:2: too few fields"),
    ("0 irecv 1 3 8 0; 0 wait 1 0 4; 1 send 0 3 8 0", "t:2: this wait matches nothing"),
    ("0 irecv 1 3 8 0; 0 wait 2 1 3; 0 wait 2 1 3; 1 barrier", "t:3: this wait matches nothing"),
    ("0 Start 0 0 8 0", "t:1: 'start' cannot be replayed"),
    ("0 alreduce 1 0", "did you mean allreduce?"),
    ("0 bcast 8 0; 1 bcast 8 1", "t:2: in this bcast, rank 1 has root 1, but rank 0 has 0 at t:1"),
    ("0 bcast 8; 1 bcast 9", "sub-communicator"),
    ("0 barrier; 1 bcast 9", "rank 0 calls barrier at t:1"),
    ("0 barrier; 1 compute 1", "t:1: rank 0 enters this barrier, but rank 1 (t) ends without it"),
    ("0 gatherv 1 1 2; 1 gatherv 3 0 0", "t:2: in this gatherv, rank 1 has 3 bytes for rank 0"),
    ("0 allgatherv 1 1; 1 barrier; 2 barrier", "sub-communicator"),
    ("missing.txt", "t:1: 'missing.txt' does not start a trace"),
    ("collsim-trace 3; ranks 1", "t:1: the trace has version 3"),
    ("collsim-trace 1; all barrier", "t:2: the second line must be 'ranks N'"),
    (HEAD + "0-2 barrier", "t:3: '0-2' goes beyond"),
    (HEAD + "0 compute 5", "t:3: '5' is not an amount with its unit"),
    (HEAD + "0 send 1 4 KiB", "t:3: there are too many arguments"),
    (HEAD + "all allreduce 8 root=1", "t:3: 'root=1' does not belong here"),
    (HEAD + "all allreduce 12 element=8", "t:3: element=8 must divide"),
    (HEAD + "all allgatherv 1,2,3", "t:3: '1,2,3' has too many sizes"),
    (HEAD + "comm a 1; all barrier comm=a", "t:4: rank 0 is not a member"),
    (HEAD + "comm a 1,1", "t:3: the communicator 'a' names a rank twice"),
    (HEAD + "0 irecv 1 req=a; 0 irecv 1 req=a", "t:4: rank 0's request 'a' is still open"),
    (HEAD + "0 wait a", "t:3: rank 0 has no open request 'a'"),
    (HEAD + "0 reduce_scatter 8; 1 reduce_scatter 8,16", "in this reduce_scatter"),
    (HEAD + "0 send 1 8 tag=1; 1 recv 0 tag=2", "t:3: rank 0 sends to rank 1 with tag 1, but no"),
    (HEAD + "0 send 1 8; 1 recv any; 1 recv any", "receives without a send: 1"),
    ("collsim-trace 1; ranks 2 recorded; all barrier; 0 end", "t:3: rank 1 stops here without"),
])
def test_bad_input(collsim, text, expected):
    save(collsim, text)
    assert expected in refusal(collsim, "t")


def test_version_1_is_read_and_converts_to_itself(collsim, root):
    sample = root / "tests/trace/version1.trace"
    result = collsim.json("trace", "info", sample)
    assert result["trace"] == {
        "format": "collsim", "ranks": 4, "communicators": 6, "events": 100, "frozen": 5}
    assert rows(result)["send"]["bytes"] == 1000000 + 8 + 512 + 16 + 32
    assert "bcast,4,262144,65536,65536" in collsim("trace", "info", sample, "--csv").stdout
    collsim("trace", "convert", sample, "-o", "a.gz")
    collsim("trace", "convert", "a.gz", "-o", "b")
    assert gzip.decompress((collsim.folder / "a.gz").read_bytes()) == (
        collsim.folder / "b").read_bytes()
    assert collsim.json("trace", "info", "b") == {**result, "command": "collsim trace info b"}


def test_the_example_in_the_manual(collsim, root):
    text = (root / "docs/replay.md").read_text().split("```\ncollsim-trace")[1].split("```")[0]
    result = collsim.json("trace", "info", save(collsim, "collsim-trace" + text))
    assert rows(result)["allreduce"]["calls"] == result["trace"]["ranks"] == 8


def test_ranks_agree_on_communicators_by_members_and_order(collsim):
    save(collsim, HEAD + "comm s 0; comm a all; comm b all; 0 ibarrier comm=a; 0 ibcast 8 comm=b",
         "run/0")
    save(collsim, HEAD + "comm x all; comm y 0,1; 1 ibcast 8 comm=y; 1 ibarrier comm=x", "run/1")
    assert collsim.json("trace", "info", "run")["trace"]["communicators"] == 4


def test_a_killed_recording_is_cut_short(collsim):
    text = "collsim-trace 1\nranks 1 recorded\n0 bcast 100\n0 end\n"
    for length in range(text.index("0 bcast"), len(text) - 1):
        (collsim.folder / "t").write_text(text[:length])
        assert "cut short" in refusal(collsim, "t")
    (collsim.folder / "t").write_bytes(gzip.compress(text.encode())[:-6])
    assert "cut short" in refusal(collsim, "t")


@pytest.mark.parametrize("head, line", [("", "0 bcast 8 0 6"), (HEAD[:-2] + "1\n", "0 bcast 8")])
@pytest.mark.parametrize("encode", [
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r").upper().encode(),
    lambda text: text.encode("cp1252"),
    lambda text: text.replace(" ", "\t ").rstrip().encode(),
    lambda text: gzip.compress(text[:99].encode()) + gzip.compress(text[99:].encode()),
])
def test_files_as_people_save_them(collsim, head, line, encode):
    (collsim.folder / "t").write_bytes(encode(head + f"{line} # é\n\n" * 5000))
    assert events(collsim, "t").split("; ") == ["0 bcast 8"] * 5000


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_numbers_do_not_depend_on_line_ends(collsim, end):
    lines = ["0 barrier", ""] * 50000 + ["0 barier"]  # some block of the file ends inside a CRLF
    (collsim.folder / "t").write_bytes(end.join(lines).encode() + b"\n")
    assert "t:100001: " in refusal(collsim, "t")


def test_index_folder_and_shared_file_agree(collsim):
    ranks = [[f"{r} send {(r + 1) % 12} 0 {i} 6" for i in range(1500)] for r in range(12)]
    for r, lines in enumerate(ranks):
        save(collsim, "\n".join(lines), f"run/rank-{r + 1}.txt")
    save(collsim, "; ".join(f"rank-{r + 1}.txt" for r in range(12)), "run/index")
    save(collsim, "; ".join(f"run/rank-{r + 1}.txt" for r in range(12)), "other/index")
    save(collsim, "\n".join(sum(ranks[::-1], [])), "blocks")
    save(collsim, "\n".join(x for turn in zip(*ranks) for x in turn), "mixed")
    expected = [f"{r} send {(r + 1) % 12} {i if i != 1024 else '1KiB'}"
                for r in range(12) for i in range(1500)]
    for path in "run", "run/index", "other/index", "blocks", "mixed":
        assert events(collsim, path).split("; ") == expected


def test_an_index_may_name_files_in_latin_1(collsim):
    save(collsim, "0 send 1 0 8 6; 1 recv 0 0 8 6", os.fsdecode(b"\xe9t\xe9.txt"))
    (collsim.folder / "index").write_bytes(b"\xe9t\xe9.txt\n")
    assert events(collsim, "index") == "0 send 1 8; 1 recv 0 8"


def limited(collsim, limit, value, *arguments):
    return subprocess.run(
        [collsim.program, "trace", *arguments], cwd=collsim.folder, capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(limit, (value, value)))


def test_more_files_than_may_be_open(collsim):
    for rank in range(200):
        save(collsim, f"{rank} barrier", f"run/{rank}")
    assert "with 200 ranks" in limited(collsim, resource.RLIMIT_NOFILE, 16, "info", "run").stdout


def test_memory_does_not_follow_length(collsim):
    """The events alone would take 40 MB."""
    turn = "0 isend 1 0 8 0\n1 recv 0 0 8 0\n0 wait 0 1 0\n0 barrier\n1 barrier\n"
    (collsim.folder / "t").write_text(turn * 250000)
    assert "1,250,000" in limited(collsim, resource.RLIMIT_DATA, 16 << 20, "info", "t").stdout


def test_convert_writes_all_or_nothing(collsim):
    save(collsim, HEAD + "all barrier; " * 200)
    save(collsim, "before", "out")
    done = limited(collsim, resource.RLIMIT_FSIZE, 1000, "convert", "t", "-o", "out")
    assert done.returncode == 2 and "out: cannot be written" in done.stderr
    assert sorted(p.name for p in collsim.folder.iterdir()) == ["out", "t"]
    assert (collsim.folder / "out").read_text() == "before\n"
    refusal = collsim("trace", "convert", "t", "-o", "t", status=2).stderr
    assert "t: would be overwritten" in refusal


@pytest.mark.parametrize("path, options, ranks, operation, largest", [
    ("npb/CG.S.4", [], 4, "send", 5600),
    ("npb/LU.S.4_files", [], 4, "send", 5760),
    ("npb/IS.S.16", [], 16, "allreduce", 2068),
    ("npb/FT.S.16", [], 16, "alltoall", 16384),
    ("npb/FT.S.64", [], 64, "alltoall", 1024),
    ("old-syntax/traces.txt", [], 2, "send", 10**10),
    ("otf2-pingpong-2/traces.otf2", [], 2, "send", 2 << 20),
    ("otf2-stencil4d-32", [], 32, "send", 128 << 10),
])
def test_other_peoples_traces(collsim, outside_data, path, options, ranks, operation, largest):
    path = outside_data / "traces" / path
    result = collsim.json("trace", "info", path, *options)
    assert (result["trace"]["ranks"], rows(result)[operation]["largest"]) == (ranks, largest)
    collsim("trace", "convert", path, "-o", "ours", *options)
    assert events(collsim, "ours") == events(collsim, path, *options)
    assert rows(collsim.json("trace", "info", "ours")) == rows(result)
