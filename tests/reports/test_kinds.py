"""Every command's result makes a page."""

import json

import pytest

NAME = "<i>$x$ & \"it's\""


@pytest.mark.parametrize("question, headline, shown", [
    (["list", "scan"], "algorithms for scan", "hillis_steele"),
    (["check", "scan", "linear", "-n", 3], "1 of 1 algorithm proved", "linear"),
    (["platform", "list"], "shipped platforms", "fat-tree"),
    (["platform", "show", "textbook"], "textbook: The alpha-beta model", "1 GB/s"),
    (["trace", "info", "a.txt"], "2 ranks and 2 events; bcast moves the most data", "984 B")])
def test_a_page_for_each_kind(collsim, draw, question, headline, shown):
    (collsim.folder / "a.txt").write_text("0 bcast 984 0 6\n1 bcast 984 0 6\n")
    result = collsim.json(*question)
    page = draw.page(result)
    assert headline in page.headline and shown in page.texts
    assert result["command"] in page.texts and not page.addresses
    assert "--report" in collsim(*question, "--help").stdout


def test_a_failed_check_leads_the_page(collsim, draw):
    result = collsim.json("check", "scan", "linear", "-n", 3)
    result["results"][0].update(status="failed", reason="rank 1 lacks a block")
    page = draw.page(result)
    assert page.headline == "scan by linear fails the check"
    assert "rank 1 lacks a block" in page.texts


def test_a_platforms_names_show_as_typed(collsim, draw, root):
    escaped = "&lt;i&gt;$x$ &amp; &quot;it's&quot;"
    text = (root / "platforms/textbook.xml").read_text().replace('"textbook"', f'"{escaped}"')
    (collsim.folder / f"{NAME}.xml").write_text(text)
    shown = draw.page(collsim.json("platform", "show", f"{NAME}.xml"))
    assert f"· {NAME}" in shown.texts and "i" not in shown.tags

    (collsim.folder / "hosts.xml").write_text(text.replace('"node-"', f'"{escaped}"'))
    result = collsim.json("compare", "bcast", "-a", "linear", "-n", 2, "-s", 8,
                          "-p", "hosts.xml", "--why")
    assert f"{NAME}0's NIC, outgoing" in draw.texts(result, "traffic")


def test_an_unknown_kind_is_tabulated_and_has_no_picture(collsim, draw):
    result = {"schema": "collsim/1", "kind": "later", "settings": {},
              "versions": {"collsim": "9", "simgrid": "9"},
              "results": [{"name": NAME, "bytes": 2048, "seconds": 0.5}]}
    assert {NAME, "2 KiB", "500 ms"} <= set(draw.page(result).texts)
    (collsim.folder / "a.json").write_text(json.dumps(result))
    assert "has no chart" in collsim("report", "a.json", "-o", "a.png", status=2).stderr


def test_a_programs_run(collsim, read_page):
    (collsim.folder / "a.c").write_text(
        "#include <mpi.h>\nint main(int argc, char **argv) { char data[984];"
        " MPI_Init(&argc, &argv); MPI_Bcast(data, 984, MPI_CHAR, 0, MPI_COMM_WORLD);"
        " return MPI_Finalize(); }\n")
    collsim("cc", "a.c", "-o", "a")
    collsim("run", "-p", "textbook", "-n", 2, "--use", "bcast=linear", "--report", "a.html",
            "--no-compute", "--", "./a", "-x y")
    page = read_page("a.html")
    assert page.headline == "a takes 11 µs on 2 ranks of textbook, in communication alone"
    command = "collsim run -n 2 --use bcast=linear --no-compute -p textbook -- ./a '-x y'"
    assert {"MPI_Bcast", command} <= set(page.texts)
