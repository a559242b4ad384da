"""OSU's and IMB's collectives, benchmarks of several pairs, and STREAM."""

import re

import pytest

MEAN = "# Size       Avg Latency(us)\n"
FULL = "# Size       Avg Latency(us)   Min Latency(us)   Max Latency(us)  Iterations\n"
JOB = ("--ranks", 8, "--ranks-per-node", 4)
PINGPONG = "# OSU MPI Latency Test v5.7\n# Size  Latency (us)\n1 2.0\n4096 4.0\n1048576 110.0\n"
MULTI_LAT = PINGPONG.replace("Latency Test", "Multi Latency Test")
BIBW = "# OSU MPI Bi-Directional Bandwidth Test v5.7\n# Size      Bandwidth (MB/s)\n1000 500.00\n"
BW = BIBW.replace("Bi-Directional ", "")


def osu(name, rest=MEAN + "64   5.00\n"):
    return f"\n# OSU MPI {name} Latency Test v7.4\n# Datatype: MPI_INT.\n{rest}"


def mbw_mr(pairs, window=64, rows="1000   500.00   500000.00\n"):
    return ("# OSU MPI Multiple Bandwidth / Message Rate Test v5.7\n"
            f"# [ pairs: {pairs} ] [ window size: {window} ]\n"
            f"# Size                  MB/s        Messages/s\n{rows}")


def imb_head(version="2021.3", options=""):
    return f"#    Intel(R) MPI Benchmarks {version}, MPI-1 part\n# IMB-MPI1 {options}\n"


def imb(name, ranks=8, waiting=0):
    return (f"#-----\n# Benchmarking {name} \n# #processes = {ranks} \n"
            + f"# ( {waiting} additional processes waiting in MPI_Barrier)\n" * bool(waiting)
            + "#-----\n       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]\n"
            "            0         1000         0.00         0.00         0.00\n"
            "           64         1000         3.00         7.00         5.00\n"
            "      8388608 out-of-mem.; needed X=   1.001 GB; use flag \"-mem X\"\n")


IMB_PINGPONG = ("# Benchmarking PingPong \n# #processes = 2 \n"
                "       #bytes #repetitions      t[usec]   Mbytes/sec\n   64  1000  2.00  32.00\n")
STREAM = """STREAM version $Revision: 5.10 $
This system uses 8 bytes per array element.
Array size = 80000000 (elements), Offset = 0 (elements)
Number of Threads requested = 64
Number of Threads counted = 32
Your clock granularity/precision appears to be 1 microseconds.
Function    Best Rate MB/s  Avg time     Min time     Max time
Copy:           90000.0     0.014300     0.014222     0.014400
Triad:         120000.5     0.016100     0.016000     0.016200
Solution Validates: avg error less than 1.000000e-13 on all three arrays
"""


@pytest.fixture
def validate(collsim, machine, tmp_path):
    """Validates texts, each as a file of its own."""
    def run(texts, *options, status=0, platform=None):
        names = []
        for text in [texts] if isinstance(texts, str) else texts:
            names.append(f"in{len(names)}")
            (tmp_path / names[-1]).write_text(text)
        words = ["validate", *names, "-p", platform or machine(), *options]
        return collsim(*words, status=status).stderr if status else collsim.json(*words)
    return run


def cases(result, *fields):
    return [tuple(row.get(field) for field in fields) for row in result["results"]]


def shapes(result):
    return cases(result, "algorithm", "ranks", "ranks_per_node")


@pytest.mark.parametrize("name, collective, size", [
    ("Allreduce", "allreduce", 64), ("Reduce", "reduce", 64), ("Broadcast", "bcast", 64),
    ("All-to-All Personalized Exchange", "alltoall", 64), ("Allgather", "allgather", 64),
    ("All-to-Allv Personalized Exchange", "alltoallv", 64), ("Allgatherv", "allgatherv", 64),
    ("Gather", "gather", 64), ("Gatherv", "gatherv", 64), ("Scatter", "scatter", 64),
    ("Scatterv", "scatterv", 64), ("Reduce_scatter", "reduce_scatter", 8),
    ("Reduce_scatter_block", "reduce_scatter_block", 8)])
def test_osu_means_are_compared_with_simulated_means(collsim, validate, name, collective, size):
    result = validate(osu(name), *JOB)
    same, = collsim.json("compare", collective, "-a", "openmpi/default", "-n", 8, "-s", size,
                         "--ranks-per-node", 4, "-p", "truth.xml")["results"]
    assert cases(result, "collective", "bytes", "over_ranks", "measured_seconds",
                 "predicted_seconds") == \
        [(collective, size, "mean", pytest.approx(5e-6), pytest.approx(same["mean_seconds"]))]
    assert "openmpi/default" in result["notes"][0]


@pytest.mark.parametrize("text, size, seconds, over_ranks", [
    (osu("Gather", FULL + "64  5.00  3.00  7.00  1000\n"), 64, 7e-6, None),
    (osu("Gather", re.sub(" +", " ", FULL) + "64 5.00 3.00 7.00 1000\n"), 64, 7e-6, None),
    (osu("Gather", "# Size  Avg Latency(us)  Validation  P50 Tail Lat(us)\n64  5.00  Pass  4.00\n"),
     64, 5e-6, "mean"),
    (osu("Barrier", "# Avg Latency(us)\n     5.00\n4711\n"), 0, 5e-6, "mean"),
    (osu("Barrier", FULL.replace("Size       ", "") + " 5.00  3.00  7.00  1000\n"), 0, 7e-6, None),
    (osu("Allreduce", MEAN + "1  0.10\n2  0.10\n4  5.00\n"), 4, 5e-6, "mean"),
    (osu("Reduce_scatter", MEAN + "16  1.00\n32  5.00\n"), 4, 5e-6, "mean"),
    (imb("Bcast"), 64, 7e-6, None),
    (imb_head(options="-root_shift on") + imb("Bcast"), 64, 5e-6, "mean"),
    (imb_head(options="-root_shift on") + imb("Allreduce"), 64, 7e-6, None),
    (imb_head() + imb("Reduce_scatter"), 64, 7e-6, None),
    (imb_head("2018 Update 1") + imb("Reduce_scatter"), 8, 7e-6, None),
    ("# Benchmarking Barrier\n# #processes = 8\n #repetitions  t_min[usec]  t_max[usec]  "
     "t_avg[usec]\n  1000  3.00  7.00  5.00\n", 0, 7e-6, None),
    ("collective,algorithm,ranks,bytes,mean_seconds\nbcast,mpich/default,8,64,5e-6\n",
     64, 5e-6, "mean"),
    ("collective,algorithm,ranks,bytes,seconds,mean_seconds\nbcast,mpich/default,8,64,7e-6,5e-6\n",
     64, 7e-6, None),
])
def test_sizes_and_times_keep_their_meaning(validate, text, size, seconds, over_ranks):
    result = validate(text, *JOB, "--algorithm", "mpich/default")
    assert cases(result, "bytes", "measured_seconds", "over_ranks") == \
        [(size, pytest.approx(seconds), over_ranks)]
    assert shapes(result) == [("mpich/default", 8, 4)] and result["notes"] == []


def test_the_fit_compares_means_with_means(collsim, machine, calibrate, tmp_path):
    """A gather's mean is a fraction of its root's time."""
    truth = machine()
    for name in ("Gather", "Scatter", "Broadcast"):
        rows = collsim.json("compare", name, "-a", "linear", "-n", 8, "-s", "8..2MiB:x8",
                            "-p", truth)["results"]
        (tmp_path / name).write_text(osu(name, MEAN + "".join(
            f"{row['bytes']} {row['mean_seconds'] * 1e6:.3f}\n" for row in rows)))
    calibrate("Gather", "Scatter", "Broadcast", "--ranks", 8, "--ranks-per-node", 1,
              "--algorithm", "linear")
    row, = collsim.json("platform", "show", "fitted.xml")["results"]
    assert row["parts"][-1]["bandwidth"] == pytest.approx(6e9, 0.05)
    assert "--ranks 8 --ranks-per-node 1" in (tmp_path / "fitted.xml").read_text().replace(
        "&#45;", "-")


def test_a_whole_imb_run(validate):
    text = imb_head() + IMB_PINGPONG + imb("Sendrecv") + imb("Bcast", 2, 6) + imb("Bcast")
    alone = validate(text)
    assert shapes(alone) == [("pingpong", 2, 1)]
    assert [note for note in alone["notes"] if "--ranks-per-node K" in note] == alone["notes"] != []
    assert shapes(validate(text, *JOB)) == [
        ("openmpi/default", 2, 2), ("openmpi/default", 8, 4), ("node_pingpong", 2, 2)]
    assert shapes(validate(text, "--ranks-per-node", 1))[-1] == ("pingpong", 2, 1)


def test_calls_that_overlap_are_left_out(validate):
    """Old versions of IMB have no barrier between calls, and move the root on."""
    result = validate(imb_head("4.1") + imb("Bcast", 2, 6) + imb("Bcast") + imb("Allreduce"), *JOB)
    assert cases(result, "collective", "ranks") == [("bcast", 2), ("allreduce", 8)]
    assert [note for note in result["notes"] if "no barrier" in note]


@pytest.mark.parametrize("text, options, shape, seconds", [
    (mbw_mr(4), (), ("multi_stream", 8, 4), 8e-6),
    (mbw_mr(4), ("--ranks-per-node", 2), ("multi_stream", 8, 2), 8e-6),
    (mbw_mr(2), ("--ranks-per-node", 4), ("multi_stream", 4, 4), 4e-6),
    (mbw_mr(1), (), ("stream", 2, 1), 2e-6),
    (mbw_mr(1), ("--ranks-per-node", 2), ("multi_stream", 2, 2), 2e-6),
    (mbw_mr(1, 8), (), ("multi_stream", 2, 1), 2e-6),
    ("[n1:7] MCW rank 0 bound\n[n1:7] MCW rank 1 bound\n" + mbw_mr(4), (),
     ("multi_stream", 8, 4), 8e-6),
    ("\x1b[32m" + mbw_mr(4), (), ("multi_stream", 8, 4), 8e-6),
    (BW, (), ("stream", 2, 1), 2e-6),
    (BW, ("--ranks", 2, "--ranks-per-node", 2), ("multi_stream", 2, 2), 2e-6),
    (BIBW, (), ("bidirectional_stream", 2, 1), 4e-6),
    (MULTI_LAT, ("--ranks", 8), ("multi_pingpong", 8, 4), 2e-6),
    (MULTI_LAT, ("--ranks", 2), ("pingpong", 2, 1), 2e-6),
])
def test_pairs_are_placed(validate, text, options, shape, seconds):
    result = validate(text, *options)
    assert shapes(result)[0] == shape
    assert result["results"][0]["measured_seconds"] == pytest.approx(seconds)
    assert result["choices"] == []


def test_files_of_other_jobs_keep_their_own_ranks(validate):
    result = validate([osu("Allreduce"), mbw_mr(1), mbw_mr(2), PINGPONG], *JOB)
    assert set(shapes(result)) == {
        ("openmpi/default", 8, 4), ("multi_stream", 4, 2), ("pingpong", 2, 1), ("stream", 2, 1)}


def test_an_unknown_benchmark_of_osu_is_named(validate):
    assert "Neighborhood" in validate(PINGPONG + osu("Neighborhood Allgather"))["notes"][0]


def test_multi_lat_is_left_out_where_the_rest_will_do(validate):
    result = validate([MULTI_LAT, PINGPONG])
    assert set(shapes(result)) == {("pingpong", 2, 1)} and "--ranks N" in result["notes"][0]


def test_benchmarks_inside_a_node_reach_the_fit(calibrate, tmp_path):
    def rows(pairs):
        return "".join(f"{n} {pairs * n / (1e-7 + n / 3e9) / 1e6:.2f} 1\n"
                       for n in (8, 4096, 2**20))
    (tmp_path / "near").write_text(
        "bytes,seconds\n" + "".join(f"{2**i},{2e-6 + 2**i / 1e10}\n" for i in range(23)))
    (tmp_path / "one").write_text(BW.replace("1000 500.00\n", rows(1).replace(" 1\n", "\n")))
    (tmp_path / "two").write_text(mbw_mr(2, rows=rows(2)))
    result = calibrate("near", "--inside-node", "one", "--inside-node", "two")
    assert {("multi_stream", 2, 2), ("multi_stream", 4, 4)} < set(shapes(result))
    assert result["figures"]["node bandwidth"]["basis"] == "fitted"
    assert 'model-error" value="0.3"' in (tmp_path / "fitted.xml").read_text()


@pytest.mark.parametrize("experiment, ranks, window, seconds", [
    ("multi_pingpong", 4, 1, 10e-6 + 1e-3),
    ("multi_stream", 4, 5, (20e-6 + 5e-3) / 5),
    ("bidirectional_stream", 2, 5, (10e-6 + 5e-3) / 5),
    ("fan_out", 4, 5, (20e-6 + 15e-3) / 15)])
def test_patterns_meet_their_closed_forms(validate, experiment, ranks, window, seconds):
    """On `textbook`, a message takes 10 µs + 1 ns a byte, and a node's messages share its link."""
    text = f"experiment,ranks,window,bytes,seconds\n{experiment},{ranks},{window},1000000,1\n"
    assert cases(validate(text, platform="textbook"), "predicted_seconds") == \
        [(pytest.approx(seconds, 1e-3),)]


def test_patterns_pay_no_call_overhead(validate, machine):
    free, costly = (cases(validate(mbw_mr(2), platform=machine({"call-overhead": seconds})),
                          "predicted_seconds")[0] for seconds in (0, 1e-3))
    assert costly == pytest.approx(free)


@pytest.mark.parametrize("text", [
    STREAM, STREAM + STREAM,
    " Array size =   20000000\n Number of Threads =   4\nFunction     Rate (MB/s)  Avg time\n"
    "Triad:     12000.1234      0.0400      0.0400      0.0400\n Solution Validates!\n",
    "experiment,ranks,ranks_per_node,bytes,seconds\ntriad,4,4,1000000,1e-4\n"])
def test_a_triad_is_for_calibrate_alone(validate, text):
    result = validate([PINGPONG, text])
    assert len(result["results"]) == 3 and "left out: triad" in result["notes"][0]


@pytest.mark.parametrize("text, options, complaint", [
    (osu("Allreduce"), (), "in0:5: .*--ranks N and --ranks-per-node K"),
    (osu("Allreduce"), ("--ranks", 8), "give --ranks-per-node K"),
    (osu("Allreduce"), ("--ranks-per-node", 4), "give --ranks N"),
    (osu("Allreduce"), ("--ranks", 2, "--ranks-per-node", 4), "more than --ranks"),
    (osu("Allreduce"), (*JOB, "--algorithm", "rign"), "--algorithm: .*did you mean ring"),
    (osu("Allreduce", "64 5.00\n"), JOB, "heading of this table is missing"),
    (osu("Allreduce", MEAN + "64 5.00\n128\n"), JOB, "in0:6: the row does not have"),
    (osu("Reduce", "# Size  Avg Latency(us)  Validation\n64  5.00  Fail\n"), JOB, "validation"),
    (osu("Reduce", "# Size  Avg Latency(us)  Transmit Size\n64  5.00  32\n"), JOB, "datatypes"),
    (osu("Non-blocking Allreduce"), JOB, "nonblocking"),
    (osu("Allreduce Persistent"), JOB, "persistent"),
    (osu("Allreduce").replace("MPI ", "MPI-CUDA ", 1), JOB, "on a GPU"),
    (mbw_mr(4).replace("\n", "\n# Send Buffer on DEVICE (D)\n", 1), (), "on a GPU"),
    ("[n1:7] MCW rank 0 bound\n[n2:7] MCW rank 1 bound\n" + osu("Reduce"), JOB, "consecutively"),
    (imb("Allreduce"), (), "give --ranks-per-node K"),
    ("[0] MPI startup(): libfabric provider: mlx\n" + imb("Bcast"), JOB, "line 1 .*--algorithm"),
    (imb("Allreduce", 16), JOB, "IMB ran on 16 ranks, but --ranks is 8"),
    (imb("Iallreduce"), JOB, "nonblocking"),
    (imb("Multi-Allreduce"), JOB, "without -multi"),
    (imb("Bcast", "8; rank order (rowwise):"), JOB, "without -map"),
    (imb("Reduce_scatter"), JOB, "IMB's version"),
    (imb_head(options="-mem_alloc_type device") + imb("Bcast"), JOB, "on a GPU"),
    (MULTI_LAT, (), "in0:3: .*give --ranks N"),
    (MULTI_LAT, ("--ranks", 7), "pairs of ranks"),
    (mbw_mr(2), ("--ranks", 8), "in0:4: this ran on 4 ranks"),
    (mbw_mr(2, "varied"), (), "window varies"),
    (mbw_mr("x"), (), "pairs and window size is missing"),
    (PINGPONG, ("--ranks-per-node", 4), "this ran on 2 ranks, 1 on a node"),
    (PINGPONG, ("--algorithm", "ring"), "--algorithm is for"),
    ("collective,algorithm,ranks,ranks_per_node,bytes,seconds\nbcast,linear,8,2,8,1e-5\n", JOB,
     "in0:2: this ran on 8 ranks, 2 on a node"),
    ("experiment,ranks,bytes,seconds\nmulti_stream,3,8,1e-6\n", (), "an even number"),
    (STREAM.replace("Solution Validates", "Failed Validation on array a"), (), "in0:10: .*failed"),
    (STREAM.replace("MB/s", "GB/s"), (), "in MB/s"),
    (STREAM.replace("120000.5", "********"), (), "Fortran's format"),
    (STREAM.replace("120000.5", "1.2"), (), "1.20 MB/s is no plausible"),
    ("Data is distributed across 4 MPI ranks\n" + STREAM, (), "how many nodes"),
])
def test_what_cannot_be_used_is_refused(validate, text, options, complaint):
    said = validate(text, *options, status=2)
    assert re.search(complaint, said), said


def perftest(test, *lines, heading="t_min[usec]  t_max[usec]  t_typical[usec]", row="2 9 1 3 2"):
    return "\n".join([f"   {test} Test", *lines, f" #bytes #iterations  {heading}", row, ""])


RATES = dict(heading="BW peak[Gb/sec]  BW average[Gb/sec]", row="1000 9 5.00 4.00")
ROCE = " {} address: LID 0000 QPN 0x01\n GID: 00:00:255:255:10:00:00:{}"


@pytest.mark.parametrize("text, algorithm, seconds", [
    (perftest("RDMA_Write_imm Latency"), "pingpong", 2e-6),
    (perftest("RDMA_Read Latency"), "pingpong", 1e-6),
    (perftest("Send Latency", ROCE.format("local", 1), ROCE.format("remote", 2), row="2 9 .4 1 .5"),
     "pingpong", 5e-7),
    (perftest("RDMA_Read BW", **RATES), "stream", 2e-6),
    (perftest("RDMA_Write Post List BW", **RATES), "stream", 2e-6),
    (perftest("Send Bidirectional BW", **RATES) + " Local results:\n 1000 9 2.50 2.00\n",
     "bidirectional_stream", 4e-6),
])
def test_perftest_and_its_kin(validate, text, algorithm, seconds):
    assert cases(validate(text), "algorithm", "measured_seconds") == \
        [(algorithm, pytest.approx(seconds))]


def test_atomics_are_left_out_where_the_rest_will_do(validate):
    result = validate([PINGPONG, perftest("Atomic CMP_AND_SWAP Latency", row="8 9 1 3 2")])
    assert len(result["results"]) == 3 and "atomic" in result["notes"][0]


@pytest.mark.parametrize("text, complaint", [
    (perftest("Atomic FETCH_AND_ADD BW", **RATES), "atomic operation"),
    (perftest("Send Latency Multicast"), "without -g"),
    (perftest("Send BW", " Dual-port       : ON", **RATES), "two ports"),
    (perftest("RDMA_Read Latency", row="65536 9 8 9 8"), "ib_read_lat -a"),
    (perftest("Send Latency", " local address: LID 0x04", " remote address: LID 0x04"), "one port"),
    (perftest("Send Latency", ROCE.format("local", 1), ROCE.format("remote", 1)), "one port"),
])
def test_what_is_no_pingpong_between_hosts_is_named(validate, text, complaint):
    assert complaint in validate(text, status=2)


@pytest.mark.parametrize("text, options", [
    ("# intra-node\n" + PINGPONG, ()),
    (IMB_PINGPONG.replace("2 \n", "2 \n# ( 6 additional processes waiting in MPI_Barrier)\n")
     + "  128  1000  2.10  60.00\n", ()),
    (PINGPONG + "2097152 70.0\n8388608 900.0\n", ()),
    (BW + "65536 30000.00\n4194304 9000.00\n", ()),
    (mbw_mr(4, rows="8  500.00  1\n65536  140000.00  1\n"), ()),
    (MULTI_LAT.replace("1 2.0", "1 0.3"), ("--ranks", 8)),
], ids=["title", "imb's first ranks", "caches", "osu_bw", "osu_mbw_mr", "osu_multi_lat"])
def test_signs_of_shared_memory_are_asked_about(validate, text, options):
    assert "--inside-node, or add --between-nodes" in validate(text, *options, status=2)
    assert all(ranks > per_node
               for _, ranks, per_node in shapes(validate(text, *options, "--between-nodes")))


@pytest.mark.parametrize("text, shape", [
    ("SLURM_JOB_NODELIST=n07\n" + PINGPONG, ("node_pingpong", 2, 2)),
    ("SLURM_JOB_NODELIST=n[07-08]\n" + PINGPONG, ("pingpong", 2, 1)),
    ("SLURM_NNODES=1\n" + mbw_mr(2), ("multi_stream", 4, 4)),
    ("src_host,dst_host,bytes,us\nn1,n1,8,2\n", ("node_pingpong", 2, 2)),
    ("host1,host2,bytes,us\nn1,n2,8,0.6\nn1,n2,64,0.7\n", ("pingpong", 2, 1)),
])
def test_a_job_or_a_column_says_where_pairs_ran(validate, text, shape):
    assert shapes(validate(text))[0] == shape


def test_a_file_named_for_a_collective_is_no_pingpong(collsim, tmp_path):
    (tmp_path / "allreduce.csv").write_text("bytes,us\n8,2\n")
    words = ["validate", "allreduce.csv", "-p", "textbook"]
    assert "'allreduce.csv' is not a ping-pong" in collsim(*words, status=2).stderr
    collsim(*words, "--columns", "bytes,us")


def test_real_benchmarks(collsim, calibrate, outside_data):
    files = sorted((outside_data / "measured").glob("abci-calibrate.*"))
    assert ("multi_stream", 8, 4) in shapes(calibrate(*files, "--cores", 40))
    suite = collsim.json("validate", outside_data / "pingpong" / "juno_IMB-MPI1_internode.txt",
                         "-p", "fitted.xml", "--ranks-per-node", 1)
    assert len(suite["by_collective"]) == 14
    assert ("reduce_scatter", 2 << 20, pytest.approx(36787.82e-6)) in \
        cases(suite, "collective", "bytes", "measured_seconds")
