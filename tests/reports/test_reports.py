"""Pictures and pages of comparisons and replays, and the report command."""

import importlib
import json
import shlex
import subprocess
import sys

import pytest

COMPARE = ["compare", "bcast", "-p", "textbook", "-a", "linear,binomial"]
SMALL = [*COMPARE, "-n", 8, "-s", "984,1K"]


def save(collsim, name, *question):
    (collsim.folder / name).write_text(collsim(*question, "--json").stdout)


@pytest.mark.parametrize("name, start", [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"),
                                         ("a.html", b"<!DOCTYPE html>")])
def test_a_saved_result_gives_the_same_bytes_in_any_process(collsim, draw, name, start):
    result = collsim.json(*SMALL, "--report", name)
    written = (collsim.folder / name).read_bytes()
    assert written.startswith(start)
    assert written == draw.render(result, name[2:].lower())


@pytest.mark.parametrize("ranks, sizes, expected", [
    ("4,8", "0,1K,1M", {"textbook, 8 ranks", "0 B", "1 MiB", "linear", "binomial"}),
    ("4..16", "1K", {"textbook, 1 KiB", "ranks", "16", "linear"}),
    ("8", "984", {"33 µs", "77 µs"})])
def test_a_chart_suits_what_varies(collsim, draw, ranks, sizes, expected):
    assert expected <= set(draw.texts(collsim.json(*COMPARE, "-n", ranks, "-s", sizes)))


def test_the_page_leads_with_the_gain_over_open_mpi(collsim, draw):
    result = collsim.json("compare", "allreduce", "-p", "textbook", "-n", 6, "-s", "8,16M",
                          "-a", "ring,recursive_doubling,openmpi/default")
    seconds = {row["algorithm"]: row["seconds"] for row in result["results"] if row["bytes"] > 8}
    page = draw.page(result)
    assert page.headline == result["answer"]
    assert page.headline.endswith(
        f"with ring at 16 MiB; Open MPI's choice is up to "
        f"{seconds['openmpi/default'] / seconds['ring']:.2f}× slower, at 16 MiB")
    assert result["command"] in page.texts and not page.addresses


def test_a_command_that_needs_an_output_still_runs(collsim, root):
    result = collsim.json("calibrate", root / "tests/fuzz/seeds/measurements/osu-latency",
                          "--nodes", 2, "-o", "mine.xml")
    assert "mine" not in result["command"]
    assert collsim.json(*shlex.split(result["command"])[1:])["results"] == result["results"]


def test_the_command_is_canonical_and_remakes_the_result(collsim):
    name = "-it's $HOME.txt"
    (collsim.folder / name).write_text("0 bcast 984 0 6\n1 bcast 984 0 6\n")
    first = collsim("replay", "--json", "-j", 1, "--no-cache", "--platform=textbook",
                    "--use", "bcast=linear", "--no-local-cost", "--", name).stdout
    words = shlex.split(json.loads(first)["command"])
    assert words == ["collsim", "replay", "--use", "bcast=linear", "-p", "textbook",
                     "--no-local-cost", "--", name]
    assert collsim("replay", "--json", *words[2:]).stdout == first


def test_names_stay_text(collsim, draw):
    name = "<b>$x$ & \"co\"\x01\uffff.txt"
    (collsim.folder / name).write_text("0 bcast 984 0 6\n1 bcast 984 0 6\n")
    result = collsim.json("replay", name, "-p", "textbook", "--compare", "bcast", "-a", "linear")
    expected = name.replace("\x01\uffff", "??") + " takes 11.0 µs"
    assert any(text.startswith(expected) for text in draw.texts(result))
    page = draw.page(result)
    assert page.headline.startswith(expected) and "b" not in page.tags


def test_a_legend_has_every_name(collsim, draw):
    result = json.loads(collsim(*SMALL, "--json").stdout.replace("linear", "_mine"))
    assert "_mine" in draw.texts(result)


def test_a_name_has_one_look_that_no_neighbour_shares(draw):
    pens = importlib.import_module("collsim_reports.style").pens
    names = [f"algorithm{i}" for i in range(40)]
    charts = [names[:20], names[12:32], names[32:] + names[:4]]
    pen_of = pens(*charts)
    assert pen_of == pens(*(chart[::-1] for chart in charts[::-1]))
    for chart in charts:
        assert len({(pen_of[name].color, pen_of[name].linestyle) for name in chart}) == len(chart)


def test_a_replays_failed_choices_are_on_the_page(collsim, draw):
    (collsim.folder / "a").write_text("0 bcast 984 0 6\n1 bcast 984 0 6\n")
    result = collsim.json("replay", "a", "-p", "textbook", "--compare", "bcast", "-a", "linear")
    result["failed"] = [{"label": "bcast=mine", "platform": "textbook", "reason": "deadlock"}]
    assert "deadlock" in draw.page(result).texts


def test_sorted_keys_and_whole_numbers_with_a_point_change_nothing(collsim, draw):
    (collsim.folder / "a").write_text("0 bcast 984 0 6\n1 bcast 984 0 6\n")
    result = collsim.json("replay", "a", "-p", "textbook")
    resaved = json.loads(json.dumps(result, sort_keys=True), parse_int=float)
    assert draw.render(resaved, "html") == draw.render(result, "html")


def test_a_result_saved_on_windows_and_a_chart_by_name(collsim, draw):
    text = collsim(*SMALL, "--json").stdout
    (collsim.folder / "a.json").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    collsim("report", "a.json", "-o", "a.svg", "--chart", "standings")
    assert (collsim.folder / "a.svg").read_bytes() == draw.render(json.loads(text), "svg",
                                                                  "standings")
    assert "2.3" in draw.texts(json.loads(text), "standings")  # 7 messages in a row against 3
    done = collsim("report", "a.json", "-o", "a.svg", "--chart", "nope", status=2)
    assert "main, standings" in done.stderr


@pytest.mark.parametrize("edit, complaint", [
    (lambda r: "", "is not JSON"),
    (lambda r: "{\n\n oops", "a.json:3: is not JSON"),
    (lambda r: "[1]", "a.json: is not a result: the JSON is not an object"),
    (lambda r: "{}", "'schema' is missing"),
    (lambda r: json.dumps({**r, "schema": "collsim/2"}), "reads only 'collsim/1'"),
    (lambda r: json.dumps({**r, "results": 3}), "'results' is not an array"),
    (lambda r: json.dumps({**r, "kind": "later", "results": [3]}), "'results[0]' is not an object"),
    (lambda r: json.dumps(r).replace('"sent_bytes"', '"x"'),
     "a.json: is not a result: the field 'results[0].sent_bytes' is missing"),
    (lambda r: json.dumps({**r, "winners": 7}), "'winners' is not an array"),
    (lambda r: json.dumps(r).replace('"seconds"', '"x"', 1), "'results[0].seconds' is missing"),
    (lambda r: json.dumps(r).replace('"ok"', '"failed"', 1), "lacks the field 'reason'")])
def test_what_is_no_result_is_refused(collsim, edit, complaint):
    (collsim.folder / "a.json").write_text(edit(collsim.json(*SMALL)))
    assert complaint in collsim("report", "a.json", "-o", "a.html", status=2).stderr
    assert not (collsim.folder / "a.html").exists()


def test_the_drawing_script_reports_a_result_that_trips_it(collsim, root):
    done = subprocess.run([sys.executable, "-B", root / "reports" / "draw.py", "html"], text=True,
                          input=json.dumps({**collsim.json(*SMALL), "winners": 7}),
                          capture_output=True)
    assert done.returncode == 2 and "not as collsim writes it" in done.stderr


def test_two_results_show_what_changed(collsim, root, read_page):
    save(collsim, "a.json", *COMPARE, "-n", 8, "-s", "984")
    platform = root / "platforms" / "textbook.xml"
    (collsim.folder / "slow.xml").write_text(platform.read_text().replace('"5us"', '"16us"'))
    save(collsim, "b.json", "compare", "bcast", "-p", "slow.xml", "-a", "linear", "-n", 8,
         "-s", "984")
    collsim("report", "a.json", "b.json", "-o", "a.html")
    page = read_page("a.html")
    assert page.headline.endswith("bcast, linear, 8 ranks, 984 B, now 3× slower")
    assert {"77 µs", "231 µs", "removed", "slow.xml", "Winners that changed"} <= set(page.texts)

    save(collsim, "c.json", "list", "scan")
    assert "same kind" in collsim("report", "a.json", "c.json", "-o", "a.html", status=2).stderr


def test_rows_without_a_time_are_compared_whole(collsim, read_page):
    for name, size in ("a", 8), ("b", 9):
        (collsim.folder / name).write_text(f"0 bcast {size} 0 6\n1 bcast {size} 0 6\n")
        save(collsim, f"{name}.json", "trace", "info", name)
    collsim("report", "a.json", "b.json", "-o", "a.html")
    assert read_page("a.html").headline.endswith("1 of 1 result changed")


def test_without_matplotlib_the_table_is_still_printed(collsim):
    (collsim.folder / "matplotlib.py").write_text("raise ImportError('not installed')")
    (collsim.folder / "a.png").write_text("old")
    done = collsim(*SMALL, "--report", "a.png", status=2, env={"PYTHONPATH": str(collsim.folder)})
    assert "binomial" in done.stdout and "python3-matplotlib" in done.stderr
    assert (collsim.folder / "a.png").read_text() == "old"
