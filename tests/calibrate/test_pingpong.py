"""Calibration from timings of two ranks."""

import random
import re
import resource
import statistics
import subprocess

import pytest

SIZES = [2**i for i in range(23)]


def two_regimes(size):
    return 2e-6 + size / 2e9 if size <= 8192 else 9e-6 + size / 10e9


def table(heading, row, seconds=two_regimes):
    return heading + "".join(row(size, seconds(size)) + "\n" for size in SIZES)


def plain(seconds):
    return table("bytes,seconds\n", lambda n, t: f"{n},{t}", seconds)


def one_way(collsim, sizes, *options):
    rows = collsim.json("compare", "bcast", "-a", "binomial", "-p", "fitted.xml", "-n", 2,
                        "-s", ",".join(map(str, sizes)), *options)["results"]
    return [row["seconds"] for row in rows]


OSU = "# OSU MPI Latency Test v7.4\n# Datatype: MPI_CHAR.\n# Size       Avg Latency(us)\n"
IMB = "# Benchmarking {}\n# #processes = 2\n  #bytes #repetitions      t[usec]   Mbytes/sec\n"
PERFTEST = ("    {} Test\n Dual-port : OFF\t\tDevice : mlx5_0\n local address: LID 0x04 QPN 0x01\n"
            " remote address: LID 0x09 QPN 0x02\n------\n")
LATENCIES = " #bytes #iterations    t_min[usec]    t_max[usec]  t_typical[usec]"
PERCENTILES = "    t_avg[usec]    t_stdev[usec]   99% percentile[usec]   99.9% percentile[usec] \n"


def perftest_row(n, t):
    return f" {n:<7} 1000   {t * 9e5:.2f}   {t * 5e6:.2f}   {t * 1e6:.2f}"


FORMS = {
    "old perftest": table(LATENCIES + "\n", perftest_row),
    "perftest": table(
        PERFTEST.format("RDMA_Write Latency") + LATENCIES + PERCENTILES,
        lambda n, t: "Conflicting CPU frequency values detected: 1.0 != 2.0. Not max.\n"
        + perftest_row(n, t) + f"  \t {t * 2e6:.2f} \t0.08 \t\t{t * 3e6:.2f} \t\t{t * 4e6:.2f} "),
    "perftest for a duration": table(
        PERFTEST.format("Send Latency") + " #bytes   #iterations   t_avg[usec]   tps average\n",
        lambda n, t: f" {n} 5000 {t * 1e6:.2f} {0.5 / t:.2f}"),
    "ib_read_lat": table(PERFTEST.format("RDMA_Read Latency") + LATENCIES + "\n",
                         lambda n, t: perftest_row(n, t + two_regimes(0))),
    "nbytes": table("nbytes,time_ms\n", lambda n, t: f"{n},{t * 1e3}"),
    "labelled rows": table("mpi,comm_size,msglen,lat_us\n", lambda n, t: f"ours,2,{n},{t * 1e6}"),
    "a remark under the heading": table("bytes,us\n# the size doubles each time\n",
                                        lambda n, t: f"{n},{t * 1e6}"),
    "osu": table("2 more processes have sent help message\n" + OSU,
                 lambda n, t: f"{n:<10}{t * 1e6:18.2f}") + "Job 12 ended: 3 s\n",
    "osu among others": table(OSU, lambda n, t: f"{n} {t * 1e6:.2f}")
    + "# OSU MPI Allreduce Latency Test v7.4\n# Size   Avg Latency(us)\n4  99.0\n8  99.0\n",
    "osu 2": table("# OSU MPI Latency Test (Version 2.1)\n# Size\t\tLatency (us) \n",
                   lambda n, t: f"{n}\t\t{t * 1e6:.2f}"),
    "osu's tails, squeezed": table(
        "# OSU MPI-CUDA Latency Test v7.4\n# Size Avg Latency(us) P99 Tail Lat(us) Validation\n",
        lambda n, t: f"{n} {t * 1e6:.2f} {t * 3e6:.2f} Pass"),
    **{f"osu labelled {label}": "".join(label + line for line in table(
        OSU, lambda n, t: f"{n:<10}{t * 1e6:18.2f}").splitlines(keepends=True))
       for label in ("0: ", "[1,0]<stdout>:")},
    "osu, cold at first": table(OSU + "0 9.00\n", lambda n, t: f"{n} {t * 1e6:.2f}"),
    "statistics": table("size_KiB,stddev_us,min_us,mean_us\n",
                        lambda n, t: f"{n / 1024:.10f},0.1,{t * 5e5},{t * 1e6}"),
    "imb": table(IMB.format("PingPong"), lambda n, t: f"{n:9} 1000 {t * 1e6:.2f} {n / t / 1e6:.2f}")
    + "  8388608 time-out.; Time limit (secs_per_sample * msg_sizes_list_len) is over\n"
    + IMB.format("PingPing") + "1 1000 99.0 0.01\n2 1000 99.0 0.02\n",
    "netpipe 3": table("", lambda n, t: f"{n:8} {8 * n / t / 2**20:f} {t:12.8f}"),
    "netpipe 5": table("", lambda n, t: f"{n:8} {8 * n / t / 1e9:.3f} 0.1 99.0 {t * 1e6:.2f}"),
    "netpipe's terminal": table("Now starting the main loop\n", lambda n, t: (
        f" 0: {n:7} bytes 1000 times --> {8 * n / t / 2**20:8.2f} Mbps in {t * 1e6:10.2f} usec")),
    "netpipe 5's terminal": table("", lambda n, t: (
        f"  1: {n / 1e3:7.3f} KB   999 times -->  {8 * n / t / 1e9:7.3f} Gbps  in  "
        + (f"{t * 1e6:7.3f} usecs" if t < 1e-4 else f"{t * 1e3:7.5f} msecs"))),
    "markdown": table("| Size | Time (µs) |\n|--:|--:|\n", lambda n, t: f"| {n} | {t * 1e6} |"),
    "units below the names": table("Size,RTT\nKiB,ms\n", lambda n, t: f"{n / 1024:.10f},{t * 2e3}"),
    "units in the cells": table("size time\n", lambda n, t: (
        f"{n} B {t * 1e6:.3f} us" if n < 2**14 else f"{n >> 10} KiB {t * 1e3:.6f} ms")),
    "both ways to count": table("# columns: bytes rtt_us one_way_us\n",
                                lambda n, t: f"{n} {t * 2e6} {t * 1e6}"),
    "remarks": table("# Ping-pong before the allreduce: half the round trip\nbytes,us,remark\n",
                     lambda n, t: f'{n},{t * 1e6},"warm; a|b"'),
    "spreadsheet": table('\ufeffOur cluster;\r\n;\r\n"Time (ms)";"Size"\r\n',
                         lambda n, t: f"{t * 1e3:.7f};{n}\r".replace(".", ",")),
    **{f"thousands as 1{mark}024": table("bytes;ns\n", lambda n, t: (
        f"{n:,};{t * 1e9:,.1f}".translate({ord(","): mark, ord("."): point})))
       for mark, point in (",.", ".,", "\xa0,")},
    "a ruled CSV": table("| experiment | bytes | seconds |\n|---|---|---|\n",
                         lambda n, t: f"| pingpong | {n} | {2 * t} |"),
    "round trips": table("size,round_trip_ns\n", lambda n, t: f"{n},{2e9 * t:.0f}"),
    "experiments": table("experiment,bytes,seconds\n", lambda n, t: f"pingpong,{n},{2 * t}"),
    "collsim/1": table("collective,algorithm,ranks,ranks_per_node,bytes,seconds,schema\n",
                       lambda n, t: f"probe,pingpong,2,1,{n},{2 * t},collsim/1"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_two_regimes(calibrate, tmp_path, form):
    (tmp_path / "in").write_bytes(FORMS[form].encode())
    result = calibrate("in")
    small, large = result["ranges"]
    assert [small["latency"], small["bandwidth"], large["latency"], large["bandwidth"]] == \
        pytest.approx([2e-6, 2e9, 9e-6, 10e9], 0.01)
    assert 8192 < large["from"] <= 16384
    assert result["valid_up_to"] == SIZES[-1]
    left_out = [True] if form == "osu among others" else []
    assert ["--ranks N" in note for note in result["notes"]] == left_out


@pytest.mark.parametrize("text, columns", [
    (table("", lambda n, t: f"{n}\t{t}"), "bytes,seconds"),
    (table("", lambda n, t: f"{n}, {t * 1e6}"), "bytes,us"),
    (table("size,time\n", lambda n, t: f"{n},{t * 2e3}"), "bytes,round_trip_ms"),
    (table("size,eth_us,ib_us\n", lambda n, t: f"{n},{t * 9e6},{t * 1e6}"), "bytes,-,us"),
])
def test_an_unclear_table_needs_its_columns_named(collsim, calibrate, tmp_path, text, columns):
    (tmp_path / "in").write_text(text)
    (tmp_path / "clear").write_text(FORMS["round trips"])
    assert "--columns" in collsim("calibrate", "in", "--nodes", 8, "-o", "x.xml", status=2).stderr
    calibrate("in", "clear", "--columns", columns)
    assert one_way(collsim, SIZES) == pytest.approx(list(map(two_regimes, SIZES)), 0.01)
    checked = collsim.json("validate", "in", "-p", "fitted.xml", "--columns", columns)
    assert checked["summary"]["max_error"] < 0.01


@pytest.mark.parametrize("columns, complaint", [
    ("bytes,time", "--columns bytes,time: 'time' has no unit"),
    ("bytes,-,us", "in:1: --columns has 3 names for 2 columns"),
])
def test_wrong_columns_are_refused(collsim, tmp_path, columns, complaint):
    (tmp_path / "in").write_text("1 2\n")
    assert complaint in collsim("validate", "in", "-p", "textbook", "--columns", columns,
                                status=2).stderr


@pytest.mark.parametrize("unit, factor", [("MB/sec", 2**20), ("MiB/sec", 2**20), ("Gb/sec", 125e6)])
def test_perftest_gives_its_average_bandwidth(calibrate, tmp_path, unit, factor):
    (tmp_path / "in").write_text(table(
        PERFTEST.format("Send BW")
        + f" #bytes     #iterations    BW peak[{unit}]    BW average[{unit}]   MsgRate[Mpps]\n",
        lambda n, t: f" {n} 1000 {2 * n / t / factor:f} {n / t / factor:f} \t\t {1e-6 / t:f}",
        lambda size: max(2e-7, size / 12e9)))
    assert calibrate("in")["figures"]["bandwidth"]["value"] == "12.0 GB/s"


def timed(latency, bandwidth):
    return table(OSU, lambda n, t: f"{n} {t * 1e6:.3f}", lambda size: latency + size / bandwidth)


@pytest.mark.parametrize("latency, bandwidth", [(5.5e-7, 27e9), (6e-7, 9e9), (8.6e-7, 39e9)])
def test_what_may_be_shared_memory_is_asked_about(collsim, calibrate, tmp_path, latency, bandwidth):
    (tmp_path / "in").write_text(timed(latency, bandwidth))
    asked = collsim("calibrate", "in", "--nodes", 8, "-o", "x.xml", status=2).stderr
    assert "--inside-node" in asked and "--between-nodes" in asked
    only, = calibrate("in", "--between-nodes")["ranges"]
    assert [only["latency"], only["bandwidth"]] == pytest.approx([latency, bandwidth], 0.01)


@pytest.mark.parametrize("line", [
    "[{host}:4711] MCW rank {rank} bound to socket 0[core {rank}[hwt 0]]: [B/.]",
    "[{host}:4711] Rank {rank} bound to package[0][core:{rank}]",
    "[0] MPI startup(): {rank}       4711     {host}  {{0,1}}",
    "[PE_0]: rank {rank} is on {host}",
    "{rank}: {host}",
    "Process {rank} of 2 is on {host}",
    "Hello world from processor {host}, rank {rank} out of 2 processors",
])
def test_hosts_say_where_a_pingpong_ran(collsim, tmp_path, line):
    def route(hosts, latency):
        (tmp_path / "in").write_text("".join(line.format(rank=rank, host=host) + "\n" for rank, host
                                             in enumerate(hosts)) + OSU + f"1 {latency}\n8 2\n")
        return collsim.json("validate", "in", "-p", "textbook", "--oversubscribe")["results"][0]
    assert route(["n1", "n2"], 0.7)["algorithm"] == "pingpong"
    assert route(["n1", "n1"], 2)["algorithm"] == "node_pingpong"


def test_netpipe_5_on_a_network_whose_first_rate_rounds_to_0(calibrate, tmp_path):
    (tmp_path / "in").write_text(table(
        "", lambda n, t: f"{n} {8 * n / t / 1e9:.3f} 0.000 1.000 {t * 1e6:.2f}",
        lambda size: 50e-6 + size / 1e8))
    only, = calibrate("in")["ranges"]
    assert [only["latency"], only["bandwidth"]] == pytest.approx([50e-6, 1e8], 0.01)


def test_a_pingpong_that_ends_early_gets_a_note(calibrate, tmp_path):
    (tmp_path / "in").write_text("bytes,us\n1,2\n1024,3\n65536,66\n")
    note, = calibrate("in")["notes"]
    assert "ends at 64 KiB" in note


def test_one_quick_last_size_sets_no_bandwidth_that_nothing_reached(calibrate, tmp_path):
    (tmp_path / "in").write_text(plain(lambda size: two_regimes(min(size, 2**21))))
    assert calibrate("in")["ranges"][-1]["bandwidth"] < 1.5 * 2**22 / two_regimes(2**21)


def test_a_bandwidth_test_completes_a_short_pingpong(collsim, calibrate, tmp_path):
    """These are what ib_send_lat and ib_send_bw print without options."""
    (tmp_path / "lat").write_text(LATENCIES + "\n" + perftest_row(2, 1.5e-6))
    (tmp_path / "bw").write_text(
        " #bytes  #iterations  BW peak[Gb/sec]  BW average[Gb/sec]\n 65536  1000  81.00  80.00\n")
    calibrate("lat", "bw")
    assert one_way(collsim, [2, 2**22]) == pytest.approx([1.5e-6, 1.5e-6 + 2**22 / 10e9], 0.01)


def test_a_bandwidth_test_alone_gets_the_latency_of_such_networks(calibrate, setting, tmp_path):
    (tmp_path / "in").write_text(table("bytes,MB/s\n", lambda n, t: f"{n},{n / t / 1e6}",
                                       lambda size: 2e-6 + size / 117e6))
    latency = calibrate("in")["figures"]["latency"]
    assert (latency["value"], latency["basis"]) == ("50.0 µs", "assumed")
    assert setting("collsim/model-error") == "0.4"


def test_noise_adds_no_breakpoint_and_other_sizes_are_predicted(collsim, calibrate, tmp_path):
    chance = random.Random(1)
    sizes = [int(2**chance.uniform(0, 22)) for _ in range(1500)]
    (tmp_path / "in").write_text("bytes seconds\n" + "".join(
        f"{n} {two_regimes(n) * chance.gauss(1, 0.03) * chance.choice([1] * 50 + [5])}\n"
        for n in sizes))
    result = calibrate("in")
    assert len(result["ranges"]) <= 3
    assert result["figures"]["eager limit"]["basis"] == "fitted"
    unseen = [3, 700, 5000, 20000, 3000000]
    assert one_way(collsim, unseen) == pytest.approx(list(map(two_regimes, unseen)), 0.03)


def test_plain_smpirun_agrees(collsim, calibrate, build, tmp_path):
    (tmp_path / "in").write_text(plain(two_regimes))
    calibrate("in", "--write-hostfile", "hosts")
    for size in (64, 1 << 20):
        done = subprocess.run(
            ["smpirun", "-platform", "fitted.xml", "-hostfile", "hosts", "-np", "2",
             "--cfg=smpi/simulate-computation:no", build / "tests/runtime/time-collective.so",
             "bcast", "binomial", str(size)], cwd=tmp_path, capture_output=True, text=True)
        assert float(done.stdout) == pytest.approx(two_regimes(size), 0.01)


def test_a_node_has_a_curve_of_its_own(collsim, calibrate, tmp_path):
    def inside(size):
        return 4e-7 + size / 5e9 if size <= 2**18 else 2e-5 + size / 3e9
    (tmp_path / "near").write_text(plain(two_regimes))
    (tmp_path / "inside").write_text(plain(inside))
    calibrate("near", "--inside-node", "inside")
    assert one_way(collsim, SIZES, "--ranks-per-node", 2) == \
        pytest.approx(list(map(inside, SIZES)), 0.01)
    assert one_way(collsim, SIZES) == pytest.approx(list(map(two_regimes, SIZES)), 0.01)
    assert "messages inside a node" in collsim("platform", "show", "fitted.xml").stdout


def test_one_node_alone_makes_up_no_network(collsim, calibrate, tmp_path):
    (tmp_path / "inside").write_text(plain(two_regimes))
    words = ["calibrate", "--inside-node", "inside", "-o", "x.xml", "--nodes"]
    assert "--network" in collsim(*words, 8, status=2).stderr
    collsim(*words, 1)
    figures = calibrate("--inside-node", "inside", "--network", "10gbe")["figures"]
    assert figures["node latency"]["basis"] == "fitted"
    assert (figures["latency"]["value"], figures["latency"]["basis"]) == ("15.0 µs", "given")


@pytest.mark.parametrize("words, complaint", [
    (["--inside-node", "slow"], "which no node has"),
    (["--far", "far"], "not on one switch; add --topology fat-tree"),
    (["--topology", "fat-tree", "--far-latency", "1us"], "check which is which"),
])
def test_other_routes_must_fit_the_near_one(collsim, tmp_path, words, complaint):
    (tmp_path / "near").write_text(plain(two_regimes))
    (tmp_path / "far").write_text(plain(lambda size: two_regimes(size) + 1e-6))
    (tmp_path / "slow").write_text(plain(lambda size: 2e3 * two_regimes(size)))
    assert complaint in collsim("calibrate", "near", *words, "--nodes", 8, "-o", "x.xml",
                                status=2).stderr


def test_far_latency_on_a_fat_tree(collsim, calibrate, tmp_path):
    (tmp_path / "near").write_text(plain(two_regimes))
    (tmp_path / "far").write_text(plain(lambda size: two_regimes(size) + 1e-6))
    calibrate("near", "--far", "far", "--topology", "fat-tree", "--nodes-per-switch", 8)
    (tmp_path / "hosts").write_text("node-0\nnode-31\n")
    assert one_way(collsim, [1], "--hostfile", "hosts") == pytest.approx([3e-6], 0.01)


def test_far_nodes_are_no_quicker_than_near_ones(calibrate, tmp_path):
    (tmp_path / "near").write_text(plain(two_regimes))
    result = calibrate("near", "--topology", "fat-tree", "--far-latency", "1.9us")
    assert result["figures"]["far latency"]["value"] == "2.00 µs"
    assert "raised" in result["notes"][0]


def test_compare_warns_beyond_the_measurements(collsim, calibrate, setting, tmp_path):
    (tmp_path / "in").write_text(plain(two_regimes))
    calibrate("in")
    question = ["compare", "bcast", "-p", "fitted.xml", "-n", 4, "-a", "binomial", "-s"]
    assert "calibrated up to 4 MiB" in collsim(*question, "5MiB").stderr
    assert "calibrated up to" not in collsim(*question, "4MiB").stderr
    assert collsim.json(*question, "4MiB")["platform"]["model_error"] == 0.3
    assert "reduce rate" in setting("collsim/assumed")


@pytest.mark.parametrize("text, complaint", [
    ("", "in: holds no measurement"),
    (OSU + "2 0.15\n", "too little data.*osu_latency"),
    (OSU + "1 1.0\n2 1.0\n4 1.1\n8 1.1\n", "too little data"),
    (OSU + "1 1.0\n2 fast\n", "in:5: 'fast' is not a number"),
    (OSU + "1 1.0\n2 -1.0\n", "in:5: '-1.0'"),
    (OSU + "1 1.0\n2\n", "in:5: the row does not have"),
    ("bytes;us\n1;2\n1.000;3\n", "in:3: '1.000' is not a size"),
    ("bytes;us\n1;1,428\n", "in:2: the comma in '1,428' may mark"),
    ("bytes,us\n1,n/a\n2,3\n", "in:2: 'n/a' is not a number"),
    ("bytes,us\n1,\n2,3\n", "in:2: the row does not have"),
    ("bytes;us\n1;2\n10 24;3\n", "in:3: '10 24' is not a size"),
    (OSU.replace("MPI", "MPI_Put", 1) + "1 1.0\n", "in: 'OSU MPI_Put Latency Test v7.4' is not a"),
    ("message size usec min max\n1 2 1 3\n", "in:2: the heading has 5 names for 4 columns"),
    ("1 2 3\n", "in:1: no heading says"),
    ("1 5.5\n4 22.0\n", "in:1: no heading says"),
    ("size,time\n1,2\n", "in:2: 'time' has no unit"),
    ("n,time_ms\n1,2\n", "in:2: no column .* size in bytes"),
    ("size_doubles,time_ms\n1,2\n", "in:2: no column .* size in bytes"),
    ("bytes,us\n1,2\nn,ms\n2,3\n", "in:4: no column .* size in bytes"),
    ("window_size,bytes,us\n1,2,3\n", "in:2: both 'window_size' and 'bytes' could be the size"),
    ("bytes,ib_us,eth_us\n1,2,3\n", "in:2: both 'ib_us' and 'eth_us'"),
    ("bytes,max_us\n1,2\n", "in:2: no heading says"),
    ("bytes,MB_per_s\n1,2\n", "in:2: 'MB_per_s' has no unit"),
    ("Processes,Size,Latency(us)\n2,1,2\n4,1,5\n", "in:3: a time on 4 ranks is not a ping-pong"),
    ("size nodes us\n1 16 5\n", "in:2: a time on 16 nodes is not a ping-pong"),
    ("op,bytes,us\nMPI_Bcast,1,5\n", "in:2: 'MPI_Bcast' is not a ping-pong"),
    ("Allreduce on 64 ranks\nbytes,us\n1,5\n", "in:3: 'Allreduce on 64 ranks' is not a ping-pong"),
    ("bytes,allreduce_us\n1,5\n", "in:2: 'allreduce_us' is not a ping-pong"),
    ("# MPI_Allreduce\n# Intel MPI\nbytes,us\n1,5\n", "in:4: 'MPI_Allreduce' is not a ping-pong"),
    ("Gather time by size in us\nbytes,us\n1,5\n", "in:3: 'Gather time .*' is not a ping-pong"),
    ("# ranks: 64\nbytes,us\n1,5\n", "in:3: 'ranks: 64' is not a ping-pong"),
    ("bytes,us\n1,2\n# bcast\n1,5\n", "in:4: 'bcast' is not a ping-pong"),
    ("cores,bytes,us\n64,1,5\n", "in:2: a time on 64 ranks"),
    ("# Round-trip times\nbytes,us\n1,5\n", "in:3: the title speaks of round trips"),
    ("size,time\n1,2us\n2,3\n", "in:3: '3' has no unit"),
    ("#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]\n1 9 1 3 2\n", "banner is missing"),
    ("1 2e-6 2e-6 3e-6 1000\n4096 4e-6 4e-6 5e-6 1000\n", "in:2: .*began like NetPIPE's"),
    (OSU.replace("(us)", "(us)  Validation") + "1 1.0 Fail\n", "in:4: .*failed its validation"),
    (OSU.replace("Datatype: MPI_CHAR.", "Send Buffer on DEVICE (D)") + "1 3.0\n", "on a GPU"),
    ("bytes,us\n1,2\n1024,3\n16384,18\n", "too little data.*to 16 KiB"),
    pytest.param(table("", lambda n, t: f"{n} {n / t / 1e6:.2f}"),
                 "in:1: .*no ping-pong looks like that.*missing heading", id="bare rates"),
    pytest.param(plain(lambda size: 2e-6 + size / 5e6), "no network has", id="sizes in KB"),
    pytest.param(plain(two_regimes) + plain(lambda size: 3 * two_regimes(size)), "disagree",
                 id="two routes"),
    pytest.param(plain(lambda size: size / two_regimes(size) / 1e11), "not bandwidths", id="rates"),
    pytest.param(plain(lambda size: 1e6 * two_regimes(size)), "no network has", id="slow"),
    pytest.param("bytes,us\n1,4\n1e8,14\n1e9,104\n", "no network has", id="fast"),
    pytest.param(plain(lambda size: two_regimes(size) * [1, 3][size.bit_length() % 2 == 0]),
                 r"the fit misses .* by [1-9]\d+", id="zigzag"),
    ("size,bandwidth\n1,2\n", "in:2: 'bandwidth' has no unit"),
    ("experiment,bytes,seconds\nwarp,1,1e-6\n", "in:2: there is no experiment 'warp'"),
    ("collective,algorithm,bytes,seconds\n", "in:1: there is no column 'ranks'"),
    ("collective,algorithm,ranks,bytes,seconds\nbcast,binomal,4,8,1e-5\n", "in:2: .*binomial"),
    ("collective,algorithm,ranks,bytes,seconds\nbcast,binomial,0,8,1e-5\n", "in:2: ranks cannot"),
    ("collective,algorithm,ranks,bytes,seconds\nbcast,binomial,4,8,1e-5\n", "too little data"),
    ("collective,algorithm,ranks,bytes,seconds\nbcast,binomial,64,8,1e-5\n", "in:2: .*--nodes"),
    ("collective,algorithm,ranks,bytes,seconds,schema\nbcast,binomial,4,8,1e-5,collsim/2\n",
     "in:2: .*newer"),
])
def test_bad_input_is_refused(collsim, tmp_path, text, complaint):
    (tmp_path / "in").write_text(text)
    done = collsim("calibrate", "in", "--nodes", 8, "-o", "fitted.xml", status=2)
    assert re.search(complaint, done.stderr), done.stderr
    assert not (tmp_path / "fitted.xml").exists()


def test_many_lines_take_little_time(collsim, tmp_path):
    def refusal(text):
        (tmp_path / "in").write_text(text)
        done = subprocess.run(
            [collsim.program, "validate", "in", "-p", "textbook"], cwd=tmp_path, text=True,
            capture_output=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (9, 9)))
        assert done.returncode == 2
        return done.stderr
    assert "in:20000002: 'x'" in refusal("experiment,bytes,seconds" + "\n" * 20000001 + "send,x,1")
    assert "limit of 4,194,304 lines" in refusal("x\n" * 5000000)


def test_the_input_is_not_overwritten(collsim, tmp_path):
    (tmp_path / "in").write_text(plain(two_regimes))
    collsim("calibrate", "in", "--nodes", 8, "-o", "./in", status=2)
    assert (tmp_path / "in").read_text() == plain(two_regimes)


def numbers(path, first=None):
    """The rows of a file's first table, read without the program."""
    text = path.read_text().split("Benchmarking PingPing")[0]
    rows = [re.split(r"[ ,]+", line.strip()) for line in text.splitlines()]
    if first:
        rows = [row[1:] for row in rows if row[0] == first]
    return [list(map(float, row)) for row in rows if row[0].isdigit() and int(row[0]) > 0]


@pytest.mark.parametrize("name, column, unit", [
    ("pingpong/alaska_ib-gcc9-openmpi4-ucx_Osu_latency.out", 1, 1e-6),
    ("pingpong/alaska_roce-gcc9-impi-verbs_IMB_PingPong.out", 2, 1e-6),
    ("pingpong/juno_IMB-MPI1_internode.txt", 2, 1e-6),
    ("pingpong/netpipe_np.out", 2, 1),
    ("measured/dahu-pingpong.csv", 1, 0.5),
])
def test_real_pingpongs_are_met_within_3_percent(collsim, calibrate, outside_data, name, column,
                                                 unit):
    calibrate(outside_data / name)
    rows = numbers(outside_data / name, "pingpong" if name.endswith(".csv") else None)
    measured = {int(row[0]): row[column] * unit for row in rows}
    sizes = sorted(measured)
    errors = [abs(t / measured[n] - 1) for n, t in zip(sizes, one_way(collsim, sizes))]
    assert len(errors) > 20 and statistics.median(errors) <= 0.03


def test_a_real_bandwidth_test_is_met_by_a_simulated_stream(collsim, calibrate, outside_data,
                                                            tmp_path):
    source = outside_data / "pingpong" / "alaska_ib-gcc9-openmpi4-ucx_Osu_bw.out"
    assert calibrate(source)["figures"]["latency"]["basis"] == "assumed"
    errors = []
    for size, rate in numbers(source)[::2]:
        lines = ["0 init", "1 init", *[f"0 isend 1 0 {size:.0f} 2"] * 64,
                 *[f"1 irecv 0 0 {size:.0f} 2"] * 64, "0 waitall", "1 waitall",
                 "1 send 0 1 0 2", "0 recv 1 1 0 2", "0 finalize", "1 finalize"]
        (tmp_path / "stream").write_text("\n".join(lines) + "\n")
        seconds = collsim.json("replay", "stream", "-p", "fitted.xml")["results"][0]["seconds"]
        errors.append(abs(64 * size / seconds / (rate * 1e6) - 1))
    assert statistics.median(errors) <= 0.03


def test_real_overheads_and_eager_limit(calibrate, setting, outside_data):
    figures = calibrate(outside_data / "measured" / "dahu-pingpong.csv")["figures"]
    assert figures["send overhead"]["basis"] == figures["receive overhead"]["basis"] == "fitted"
    assert 60635 < int(setting("smpi/send-is-detached-thresh")) <= 65591  # recv's time triples


def test_a_rough_fit_to_real_full_nodes_is_kept(calibrate, outside_data):
    result = calibrate(outside_data / "measured" / "fulhame-calibrate.csv", "--inside-node",
                       outside_data / "measured" / "fulhame-calibrate.inside.txt")
    assert result["summary"]["median_error"] < 0.2


def test_one_real_size_is_too_little(collsim, outside_data):
    done = collsim("calibrate", outside_data / "pingpong" / "orfeo_osu74_concatenated.txt",
                   "--nodes", 2, "-o", "fitted.xml", status=2)
    assert "measure sizes from" in done.stderr
