"""collsim run on several rank counts and platforms, and where a run's time goes."""

import csv
import json
import os
import subprocess

import pytest

STEP = 11e-6  # 984 bytes on textbook
RUN = ["run", "-p", "textbook", "--use", "bcast=binomial"]


def column(result, field):
    return [row.get(field) for row in result["results"]]


@pytest.mark.parametrize("how, kind, computed", [
    ("fixed", "strong", [32e-3, 16e-3, 4e-3]), ("grows", "weak", [64e-3] * 3)])
def test_efficiency_is_of_the_kind_that_the_work_shows(collsim, compiled, how, kind, computed):
    result = collsim.json(*RUN, "-n", "2,4,16", compiled("scaling"), how)
    times = [seconds + rounds * STEP for seconds, rounds in zip(computed, [1, 2, 4])]
    assert result["scaling"] == kind and any(f"{kind} scaling" in n for n in result["notes"])
    assert column(result, "seconds") == pytest.approx(times)
    assert column(result, "efficiency") == pytest.approx(
        [times[0] / time * seconds / computed[0] for time, seconds in zip(times, computed)])
    assert result["results"][0]["shares"] == pytest.approx(
        {"compute": computed[0] / times[0], "point_to_point": 0, "bcast": STEP / times[0],
         "finished": 0}, abs=1e-7)


def test_work_that_fits_neither_kind_gets_no_efficiency_unless_told(collsim, compiled):
    question = [*RUN, "-n", "1,4", compiled("scaling"), "faster"]
    result = collsim.json(*question)
    assert (result["scaling"], column(result, "efficiency")) == ("unknown", [None, None])
    assert column(result, "work") == pytest.approx([1, 16])
    assert "efficiency if strong" in collsim(*question).stdout
    result = collsim.json(*question, "--scaling", "weak")
    assert column(result, "efficiency") == pytest.approx([1, 0.25], 1e-3)
    assert any("weak scaling does not explain" in note for note in result["notes"])


def test_platforms_differ_by_computation_and_communication(collsim, compiled):
    collsim.edited("textbook", "other.xml", ("1Gf", "4Gf"), ("5us", "15us"))
    question = [*RUN, "-p", "other.xml", "-n", "2,4", compiled("scaling"), "serial"]
    rows = list(csv.DictReader(collsim(*question, "--csv").stdout.splitlines()))
    for field, expected in [("computation_difference", [0, -48e-3, 0, -48e-3]),
                            ("communication_difference", [0, 20e-6, 0, 40e-6])]:
        assert [float(row[field]) for row in rows] == pytest.approx(expected, abs=1e-8)
    assert float(rows[2]["shares.bcast"]) == pytest.approx(0.75, 1e-3)
    shown = collsim(*question, "--report", "a.html").stdout
    assert shown.split()[-4:] == ["-48.0", "ms", "+40.0", "µs"] and "ranks read" not in shown
    page = (collsim.folder / "a.html").read_text()
    assert "50.0% in strong scaling" in page and "+40 µs" in page and "<svg" in page


@pytest.mark.parametrize("feature", ["unrooted", "exchanges", "communicators"])
def test_the_split_is_that_of_the_replay(collsim, compiled, feature):
    run, = collsim.json("run", "-p", "fat-tree", "-n", 4, "--record", "t", compiled("features"),
                        feature)["results"]
    replayed, = collsim.json("replay", "t", "-p", "fat-tree")["results"]
    for part in {*run["split"], *replayed["split"]}:
        assert run["split"].get(part, 0) == pytest.approx(replayed["split"].get(part, 0),
                                                          abs=0.01 * run["seconds"]), part


def test_a_count_that_fails_spares_the_others(collsim, compiled):
    done = collsim(*RUN, "-n", "2..4:+1", "-p", "torus", "--record", "a.trace.gz", "--json",
                   compiled("scaling"), "fixed", status=1)
    result = json.loads(done.stdout)
    assert column(result, "ranks") == [2, 2, 4, 4]
    assert [run["ranks"] for run in result["failed"]] == [3, 3]
    assert "on 3 ranks of torus: rank 0, in MPI_Abort" in done.stderr
    assert {path.name for path in collsim.folder.glob("a*")} == {
        "a-2.trace.gz", "a-3.trace.gz.partial", "a-4.trace.gz"}
    assert collsim.json("trace", "info", "a-4.trace.gz")["trace"]["ranks"] == 4


def test_bad_input_is_refused_before_the_first_run(collsim, compiled):
    (collsim.folder / "a-4").write_text("precious")
    for options in ["-n", "2,2000"], ["-n", "2,4", "--record", "a"]:
        assert "ranks read" not in collsim(*RUN, *options, compiled("scaling"), "fixed",
                                           status=2).stderr
    assert (collsim.folder / "a-4").read_text() == "precious"


def test_every_run_gets_all_of_standard_input(collsim, compiled):
    def bytes_read(*arguments, **given):
        done = subprocess.run([collsim.program, *RUN, "-n", "1,2", compiled("scaling"), *arguments],
                              capture_output=True, text=True, check=True, timeout=300, **given)
        return [int(line.split()[-1]) for line in done.stderr.splitlines() if "ranks read" in line]

    text = "x" * 300000  # more than a pipe holds
    assert bytes_read("fixed", "read", input=text) == [len(text)] * 2
    assert bytes_read("fixed", input=text) == [0, 0]
    (collsim.folder / "in").write_text(text)
    with (collsim.folder / "in").open() as file:
        assert bytes_read("fixed", "read", stdin=file) == [len(text)] * 2
    reader, writer = os.pipe()
    with open(reader) as endless, open(writer, "w"):
        assert bytes_read("fixed", stdin=endless) == [0, 0]


def test_the_answer_says_how_computation_was_counted(collsim, compiled):
    program = [compiled("scaling"), "grows"]
    assert ("64.0 ms of simulated time on 2 ranks of textbook, with declared computation"
            in " ".join(collsim(*RUN, "-n", 2, *program).stderr.split()))
    assert ("11.0 µs of simulated time on 2 ranks of textbook, in communication alone"
            in " ".join(collsim(*RUN, "-n", 2, "--no-compute", *program).stderr.split()))
    done = collsim(*RUN, "-n", "2,4", "--no-compute", *program)
    assert "communication alone" in done.stdout and "say which with --scaling" in done.stderr


def test_measured_computation_takes_as_long_on_other_cores(collsim, compiled):
    done = collsim(*RUN, "-n", 2, "--record", "t", compiled("failures"), "burn")
    assert "with measured computation" in done.stderr
    slow, fast = collsim.json("replay", "t", "-p", "textbook,fat-tree")["results"]
    assert fast["split"]["compute"] == pytest.approx(slow["split"]["compute"])
    assert fast["split"]["compute"] > 3e-4 and fast["computation_difference"] == 0


def test_all_platforms_get_the_same_measured_computation(collsim, compiled, root):
    (collsim.folder / "twin.xml").write_text((root / "platforms" / "textbook.xml").read_text())
    (collsim.folder / "tmp").mkdir()
    done = collsim(*RUN, "-p", "twin.xml,fat-tree", "-n", "2,3", "--measure-cpu", "--json",
                   compiled("scaling"), "fixed", status=1, env={"TMPDIR": collsim.folder / "tmp"})
    first, twin, other = json.loads(done.stdout)["results"]
    assert done.stderr.count("measured CPU time") == 1
    assert first["computation"] == "measured" and first["seconds"] == twin["seconds"] > 32e-3
    assert other["computation_difference"] == pytest.approx(32e6 / 30e9 - 32e-3)
    assert other["algorithms"][0]["algorithm"] == "binomial"
    assert "recorded" not in done.stderr and not list((collsim.folder / "tmp").iterdir())
