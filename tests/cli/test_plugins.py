"""--plugin: right, wrong and unruly algorithms."""

import pytest

RELAY = """
#include <collsim/schedule.h>
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
%(top)s
static void build(collsim_schedule *s, const collsim_call *call)
{
    %(first)s;
    if (call->rank != call->root)
        collsim_recv(s, collsim_wrap(call, call->rank - 1), call->output);
    if (collsim_wrap(call, call->rank + 1) != call->root)
        collsim_send(s, collsim_wrap(call, call->rank + 1), call->output);
}
COLLSIM_ALGORITHM(relay) = {.collective = COLLSIM_BCAST, .name = "%(name)s", %(rest)s};
"""
HOP = 10e-6 + 1016e-9  # 1000 bytes on the textbook platform
TIMING = ("compare", "bcast", "-p", "textbook", "-s", 1000, "-a", "relay")


@pytest.fixture
def plugin(collsim):
    def write(first="", top="", name="relay", rest=".build = build", file="relay.c"):
        source = RELAY % {"first": first, "top": top, "name": name, "rest": rest}
        (collsim.folder / file).write_text(source)
        return (f"--plugin={file}",)
    return write


@pytest.fixture
def trace(collsim):
    lines = [f"{rank} {action}" for rank in range(8)
             for action in ("init", "bcast 1000 5 2", "finalize")]
    (collsim.folder / "bcast.txt").write_text("\n".join(lines) + "\n")
    return ("replay", "bcast.txt", "-p", "textbook", "--use", "bcast=relay")


def test_the_smallest_plugin_serves_every_command(collsim, plugin, trace):
    mine = plugin(file="-my $file.c")
    listed = {row["algorithm"]: row for row in collsim.json("list", "bcast", *mine)["results"]}
    assert listed["relay"]["plugin"] == "-my $file.c" and "plugin" not in listed["binomial"]
    assert [row["status"] for row in collsim.json("check", *mine)["results"]] == ["ok"]
    story = collsim.json("explain", "bcast", "relay", "-n", 8, "-s", 1000, "-p", "textbook", *mine)
    assert story["counted"]["rounds"] == 7 and "formula" not in story
    assert "rounds (α)" in collsim("explain", "bcast", "relay", "-n", 8, *mine).stdout
    for seconds in (story["time"]["seconds"],
                    collsim.json(*TIMING, "-n", 8, *mine)["results"][0]["seconds"],
                    collsim.json(*trace, *mine)["results"][0]["seconds"]):
        assert seconds == pytest.approx(7 * HOP, rel=1e-3)


def test_the_template_is_right_and_its_formula_too(collsim, root):
    story = collsim.json("explain", "bcast", "my_bcast", "-n", 16,
                         "--plugin", root / "examples" / "my_bcast.c")
    assert story["formula"].items() <= story["counted"].items()


def test_the_cache_follows_a_local_header(collsim, plugin):
    mine = plugin('for (int i = 1; i < TIMES; i++) collsim_include(s, call, "linear")',
                  '#include "times.h"')
    for times in (1, 2):
        (collsim.folder / "times.h").write_text(f"#define TIMES {times}\n")
        row = collsim.json(*TIMING, "-n", 2, *mine)["results"][0]
        assert row["seconds"] == pytest.approx(times * HOP, rel=1e-3)


def test_fine_segments_need_no_formula(collsim, plugin):
    mine = plugin('collsim_include(s, call, "pipeline:segment=64"); return')
    assert collsim.json("check", "-n", "1..8", *mine)["results"][0]["status"] == "ok"


@pytest.mark.parametrize("fault, asked, shown", [
    ("call->size >= 7", ("-n", 32), "7 ranks"),
    ("call->size >= 70 && call->size % 10 == 0", ("-n", 100), "70 ranks"),
    ("call->size == 300", ("-n", 300), "300 ranks"),
    ("call->root == 70 && call->count == 1000", ("-n", 80, "--root", 70), "71 ranks, root 70"),
])
def test_a_fault_is_shown_with_the_fewest_ranks(collsim, plugin, fault, asked, shown):
    done = collsim(*TIMING, *asked, *plugin(f"if ({fault}) return"), status=1)
    assert f"bcast relay: {shown}" in done.stderr and "is never written" in done.stderr
    assert not done.stdout


@pytest.mark.parametrize("slip, call, told", [
    ("collsim_recv(s, collsim_wrap(call, call->rank - 1), call->output)", "root 0",
     "deadlock: waits to receive from rank 1; rank 1, step 0: waits to receive from rank 0"),
    ("call->rank ? collsim_recv(s, 0, call->output) : collsim_send(s, 1, call->output)", "root 1",
     "its send to rank 1 reads output element 0, which this rank has neither received nor written"),
    ("collsim_isend(s, 0, collsim_output_block(call, 0))", "root 0", "those of collsim_split"),
])
def test_a_counter_example_has_only_what_the_fault_needs(collsim, plugin, slip, call, told):
    mine = plugin(f"if (call->size == 2) {slip}")
    row, = collsim.json("check", "-n", 2, *mine, status=1)["results"]
    assert row["call"] == f"relay: 2 ranks, {call}, count 5" and told in row["reason"]


def test_a_traces_own_calls_are_proved(collsim, plugin, trace):
    mine = plugin("if (call->root == 5 && call->count == 1000) return")
    assert "6 ranks, root 5, count 1000" in collsim(*trace, *mine, status=1).stderr


@pytest.mark.parametrize("deed, told", [
    ("*(volatile int *)0 = 1", "crashes (Segmentation fault)"),
    ("*(volatile int *)malloc((size_t)call->size << 59) = 1", "crashes (Segmentation fault)"),
    ("assert(call->size < 5)", "failed assertion"),
    ("exit(0)", "calls exit(0)"),
    ("_exit(3)", "calls exit(3)"),
    ("for (volatile int i = 0;; i = 1 - i)", "endless loop"),
    ("for (;;) collsim_isend(s, 0, call->output)", "more than 512 MiB"),
])
def test_a_mishap_fails_only_its_own_row(collsim, plugin, deed, told):
    mine = plugin(f"if (call->size >= 5 && call->rank == 3) {deed}")
    other = plugin(name="sound", file="sound.c")
    bad, good = collsim.json("check", "-n", "1..8:+1", *mine, *other, status=1)["results"]
    assert (bad["status"], bad["ranks"], good["status"]) == ("failed", 5, "ok")
    assert bad["reason"].startswith("rank 3: ") and told in bad["reason"]


def test_a_mishap_in_the_simulator_is_told_too(collsim, plugin):
    mine = plugin('if (strstr(program_invocation_name, "collsim-sim")) _exit(0)',
                  "extern char *program_invocation_name;")
    assert "rank 0: it calls exit(0)" in collsim(*TIMING, "-n", 4, *mine, status=1).stderr


def test_what_it_prints_stays_out_of_the_result(collsim, plugin):
    mine = plugin('printf("I am %d\\n", call->rank); fputs("!\\n", stderr); getchar()')
    result = collsim.json(*TIMING, "-n", 4, *mine)
    assert result["results"][0]["seconds"] == pytest.approx(3 * HOP, rel=1e-3)
    assert "I am 0" in result["notes"][0] and len(result["notes"][0]) < 1000


@pytest.mark.parametrize("parts, status, told", [
    ({"first": "int x = y"}, 2, "relay.c:11:"),
    ({"first": "missing()", "top": "void missing(void);"}, 2, "undefined symbol: missing"),
    ({"name": "Binomial"}, 2, "already has an algorithm binomial, built in"),
    ({"name": "a,b"}, 2, "needs a .name"),
    ({"rest": '.same_as = "linear"'}, 2, "needs a .build"),
    ({"rest": '.build = build, .parameters = {{"k", .initial = 2}}'}, 2, ".initial <= .max"),
    ({"rest": ".build = build, .settle = (void *)abort"}, 2, "cannot have a .settle"),
    ({"top": 'static const char *const w[2] = {"a"};',
      "rest": '.build = build, .parameters = {{"k", .max = 1}}, .words = {w}'}, 2, "a plain word"),
    ({"rest": '.build = build, .cost = {"p-"}'}, 2, "cannot evaluate the cost formula 'p-'"),
    ({"rest": ".build = build, .summary = (char *)8"}, 1, "while it is loaded: it crashes"),
    ({"top": "__attribute__((constructor)) static void f(void) { abort(); }"}, 1, "it crashes"),
    ({"top": '__attribute__((destructor)) static void f(void) { puts("bye"); }'}, 2, "prints"),
])
def test_a_bad_file_is_refused(collsim, plugin, parts, status, told):
    done = collsim("list", *plugin(**parts), status=status)
    assert told in done.stderr and not done.stdout


def test_other_slips_are_named(collsim, plugin):
    (collsim.folder / "empty.c").write_text("int x;\n")
    assert "defines no algorithm" in collsim("list", "--plugin", "empty.c", status=2).stderr
    assert "no such file" in collsim("list", "--plugin", "none.c", status=2).stderr
    assert "set $CC" in collsim("list", *plugin(), env={"CC": "./none"}, status=2).stderr
    twin = plugin("getpid()", file="twin.c")
    assert "relay, from relay.c" in collsim("list", *plugin(), *twin, status=2).stderr
    again = plugin(rest='.build = build}; COLLSIM_ALGORITHM(b) = {1, "relay", .build = build')
    assert "relay, from this file" in collsim("list", *again, status=2).stderr


def test_a_descriptor_that_is_not_what_was_meant(collsim, plugin):
    mine = plugin(name="mine", rest='.build = build, .parameters = {{"k"}}')
    assert ".name is mine" in collsim("check", "bcast", "relay", *mine, status=2).stderr
    assert "makes that a bcast" in collsim("check", "scan", "mine", *mine, status=2).stderr
    assert "  k=0 (0 to 0)\n" in collsim("list", "bcast", *mine).stdout
