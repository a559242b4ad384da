"""Commands in a difficult environment: unwritable outputs, signals, locales, odd paths, no home."""

import json
import os
import resource
import shutil
import signal
import stat
import subprocess

import pytest

# Each reads the file given for IN, if any, and writes the one given for OUT.
WRITERS = {
    "platform new --nodes 64 --network hdr -o OUT": None,
    "platform upgrade -o OUT -- IN": "tests/platform/old.xml",
    "trace convert -o OUT -- IN": "tests/trace/version1.trace",
    "tune bcast -n4 -s8,1.5K -o OUT -p IN": "platforms/textbook.xml",
    "replay -ptextbook --timeline OUT -- IN": "tests/trace/version1.trace",
    "calibrate --nodes 4 -o OUT -- IN": "tests/fuzz/seeds/measurements/osu-latency",
    "hpl -ptextbook --n 512 --nb 128 --grid 2x2 --bcast 1 --depth 0 -o OUT -- IN":
        "examples/HPL.dat",
}
PRINTERS = {
    "list": None,
    "check bcast binomial -n4": None,
    "explain bcast binomial -n4 -s1.5K -p IN": "platforms/textbook.xml",
    "compare bcast -n4 -s1.5K -abinomial --skew 1.5us -p IN": "platforms/ethernet-1g.xml",
    "compare bcast -n4 -s1.5K -abinomial --csv -ptextbook --hostfile IN":
        "platforms/textbook.hostfile",
    "matmul -ptextbook --n 512 --nb 128 --grid 2x2 --json": None,
    "platform show --json -- IN": "tests/sim/calibrated.xml",
    "trace info --json -- IN": "tests/trace/version1.trace",
    "validate -ptextbook --json -- IN": "tests/fuzz/seeds/measurements/collectives.csv",
}
COMMANDS = {**WRITERS, **PRINTERS}
AWKWARD = os.fsdecode(b"-a b,c'\"$%s&<\xff\xc3\xa9")


@pytest.fixture
def run(collsim, root):
    """Runs one of the commands; its output is bytes."""
    def run(command, source="in", target="out", status=0, before=(), **options):
        if COMMANDS.get(command):
            shutil.copyfile(root / COMMANDS[command], collsim.folder / source)
        words = [{"IN": source, "OUT": target}.get(word, word) for word in command.split()]
        done = subprocess.run(
            [*before, collsim.program, *words], cwd=collsim.folder, timeout=600,
            **{"env": collsim.env, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options})
        assert done.returncode == status, done.stderr
        assert b"GLib" not in done.stderr and b"Traceback" not in done.stderr
        return done
    return run


def left_in(folder):
    return {path.name for path in folder.iterdir()} - {"in", "cache"}


def without_privilege():
    """The prefix of a command that drops root's right to write anywhere."""
    if os.geteuid() != 0:
        return []
    words = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if not shutil.which("setpriv") or subprocess.run([*words, "true"]).returncode != 0:
        pytest.skip("root cannot give up its right to write here")
    return words


@pytest.mark.parametrize("command", WRITERS)
def test_an_output_that_may_not_be_written(run, collsim, command):
    (collsim.folder / "locked").mkdir(mode=0o555)
    (collsim.folder / "out").write_text("old")
    (collsim.folder / "out").chmod(0o444)
    for target in "locked/out", "out":
        done = run(command, target=target, status=2, before=without_privilege())
        assert f"{target}: cannot be written: Permission denied".encode() in done.stderr
    assert (collsim.folder / "out").read_text() == "old"


@pytest.mark.parametrize("command", [c for c in WRITERS if "--timeline" not in c])
def test_a_full_disk_leaves_the_old_file(run, collsim, command):
    """RLIMIT_FSIZE stands in for a full disk. A timeline would reach it earlier, in the worker."""
    run(command)
    if command.startswith("calibrate"):
        # The limit also holds for the workers' files in memory, each of which has a platform. The
        # output records the options as typed, so a long one makes it the largest.
        command = command.replace("--nodes 4", "--nodes " + "4".zfill(4000))
        run(command)
    room = (collsim.folder / "out").stat().st_size - 1
    (collsim.folder / "out").write_text("old")
    done = run(command, status=2,
               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert b"out: cannot be written: File too large" in done.stderr
    assert left_in(collsim.folder) == {"out"} and (collsim.folder / "out").read_text() == "old"


def test_a_file_that_is_replaced_keeps_its_link_and_its_permissions(run, collsim):
    private = collsim.folder / "private"
    private.touch(mode=0o600)
    (collsim.folder / "out").symlink_to("private")
    run("trace convert -o OUT -- IN")
    assert private.read_text().startswith("collsim-trace 2")
    assert stat.S_IMODE(private.stat().st_mode) == 0o600


def test_an_output_that_is_standard_output_keeps_what_is_around_it(run, collsim):
    log = collsim.folder / "log"
    log.write_text("before\n")
    with log.open("a") as appended:
        run("tune bcast -n4 -s8,1.5K -o OUT -p IN", target="/dev/stdout", stdout=appended)
    text = log.read_text()
    assert text.startswith("before\ncollsim-rules 1") and "Wrote /dev/stdout" in text


@pytest.mark.parametrize("command, source", [
    ("tune bcast -n4 -s8 -p in -o alias", "platforms/textbook.xml"),
    ("tune bcast -n4 -s8 -ptextbook --hostfile in -o alias", "platforms/textbook.hostfile"),
    ("compare bcast -n4 -s8 -p in --timeline alias", "platforms/textbook.xml"),
    ("replay in -ptextbook --timeline alias", "tests/trace/version1.trace"),
    ("replay in -ptextbook --optimize -o alias", "tests/trace/version1.trace"),
    ("calibrate in --nodes 4 -o alias", "tests/fuzz/seeds/measurements/osu-latency"),
    ("calibrate in --nodes 4 -o new --report hard.svg",
     "tests/fuzz/seeds/measurements/osu-latency"),
    ("compare bcast -n4 -s8 -p in --report hard.svg", "platforms/textbook.xml"),
    ("compare bcast -n4 -s8 -ptextbook --plugin in --timeline alias", "examples/my_bcast.c"),
    ("replay cg.trace -ptextbook --rules in --optimize -o alias",
     "tests/released/inputs/ours.rules"),
    ("trace info in --report hard.svg", "tests/trace/version1.trace"),
    ("report in -o hard.svg", "tests/released/results/replay.json"),
    ("hpl in -ptextbook -o alias", "examples/HPL.dat"),
    ("hpl --n 512 --nb 128 --grid 2x2 -p in -o alias", "platforms/textbook.xml"),
])
def test_an_output_never_replaces_an_input(collsim, root, command, source):
    shutil.copyfile(root / source, collsim.folder / "in")
    shutil.copy(root / "traces" / "cg.trace", collsim.folder)
    (collsim.folder / "alias").symlink_to("in")
    os.link(collsim.folder / "in", collsim.folder / "hard.svg")
    assert "in: would be overwritten" in collsim(*command.split(), status=2).stderr
    assert (collsim.folder / "in").read_bytes() == (root / source).read_bytes()


@pytest.mark.parametrize("command", [
    "compare bcast -n4 -s8 -ptextbook --timeline a.svg --report here/a.svg",
    "tune bcast -n4 -s8 -ptextbook -o a.svg --report ./a.svg"])
def test_two_outputs_never_share_a_file(collsim, command):
    (collsim.folder / "here").symlink_to(".")
    assert "a.svg: is named for two outputs" in collsim(*command.split(), status=2).stderr


@pytest.mark.parametrize("command", PRINTERS)
def test_standard_output_that_is_closed_or_full(run, command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed, open("/dev/full", "wb") as full:
        assert b"error" not in run(command, stdout=closed).stderr
        assert b"No space left on device" in run(command, stdout=full, status=1).stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_awkward_names_and_no_home(run, collsim, command):
    env = {"XDG_CACHE_HOME": "/dev/null"}
    plain = run(command, env=env)
    awkward = run(command, source=AWKWARD, target=AWKWARD + "2", env=env)
    assert (command in WRITERS) == (collsim.folder / (AWKWARD + "2")).exists()
    assert len(awkward.stdout.splitlines()) >= len(plain.stdout.splitlines())
    if "--json" in command:
        assert awkward.stdout.decode().count("\n") == plain.stdout.count(b"\n")


@pytest.fixture(scope="module")
def commas(tmp_path_factory):
    """The variables that choose a locale with decimal commas."""
    folder = tmp_path_factory.mktemp("locale")
    (folder / "source").write_text(
        'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n')
    (folder / "charmap").write_text(
        "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n"
        + "".join(f"<U{code:04X}> /x{code:02x}\n" for code in range(128)) + "END CHARMAP\n")
    subprocess.run(["localedef", "--quiet", "-c", "-f", folder / "charmap", "-i", folder / "source",
                    folder / "commas"])
    env = {"LOCPATH": str(folder), "LC_ALL": "commas"}
    assert subprocess.check_output(["env", "printf", "%.1f", "1"], env=env) == b"1,0"
    return env


@pytest.mark.parametrize("command", COMMANDS)
def test_decimal_commas_change_nothing(run, collsim, commas, command):
    def outcome(**env):
        done = run(command, env={**collsim.env, "XDG_CACHE_HOME": "/dev/null", **env})
        return done.stdout, command in WRITERS and (collsim.folder / "out").read_bytes()
    assert outcome(**commas) == outcome()


def test_a_report_under_decimal_commas_and_without_a_home(run, collsim, root, commas):
    shutil.copyfile(root / "tests/fuzz/seeds/result/compare.json", collsim.folder / AWKWARD)
    done = run("report -o OUT -- IN", source=AWKWARD, target=AWKWARD + ".html",
               env={**commas, "HOME": "/dev/null"})
    assert "2.12 ms" in (collsim.folder / (AWKWARD + ".html")).read_text()
    assert done.stderr == b""


@pytest.fixture(scope="module")
def localised(root, build, tmp_path_factory):
    program = tmp_path_factory.mktemp("program") / AWKWARD
    subprocess.run([build / "src/cli/collsim", "cc", "-o", program,
                    root / "tests/pmpi/localised.c"], check=True)
    return program


@pytest.mark.parametrize("platform", ["ethernet-10g", "calibrated.xml"])
def test_a_program_that_chooses_decimal_commas(run, collsim, root, commas, localised, platform):
    """The program prints commas, but its time and its trace do not change."""
    def outcome(said, **env):
        done = run(f"run -n4 -p{platform} --json --record OUT -- IN", source=localised,
                   target=AWKWARD, env={**collsim.env, **env})
        assert done.stderr.startswith(said)
        return json.loads(done.stdout)["results"], (collsim.folder / AWKWARD).read_text()

    shutil.copy(root / "tests/sim/calibrated.xml", collsim.folder)
    plain = outcome(b"0.5")
    assert 1.5e-3 < plain[0][0]["seconds"] < 2e-3
    assert outcome(b"0,5", **commas) == plain


def test_no_room_for_the_copies_of_a_program(run, collsim, localised):
    done = run("run -n4 -ptextbook -- IN", source=localised, status=2,
               env={**collsim.env, "TMPDIR": "missing"})
    assert b"missing: cannot be written: No such file or directory; set TMPDIR" in done.stderr

    shutil.copy(localised, collsim.folder / "large")
    os.truncate(collsim.folder / "large", 1 << 40)
    done = run("run -n1024 -ptextbook -- large", status=2)
    assert b"has no room for 1 PiB" in done.stderr


def test_an_ignored_sigchld_hides_no_failure(run, collsim):
    run("list --report out.html", status=1, env={**collsim.env, "COLLSIM_PYTHON": "false"},
        preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert not left_in(collsim.folder)


def test_an_interrupt_while_a_plugin_is_compiled(run, collsim):
    scratch = collsim.folder / "scratch"
    scratch.mkdir()
    (collsim.folder / "empty.c").touch()
    run("list --plugin empty.c", status=130,
        env={**collsim.env, "TMPDIR": str(scratch), "CC": "sh -c 'kill -INT $PPID'"})
    assert not left_in(scratch)


LONG = {
    "compare alltoall -ptextbook -n1024 -s1K..1M -apairwise --report out.png": 4,
    "hpl -ptextbook --n 100000 --nb 64 --grid 16x16 --full -o out": 4,
    "tune alltoall -ptextbook -n1024 --for openmpi -o out": 4,
    "replay long.trace -ptextbook --timeline out": 4,
    "report result.json -o out.html": 2,
}


@pytest.mark.parametrize("command, processes", LONG.items())
@pytest.mark.parametrize("stage", ["start", "work"])
def test_an_interrupt_leaves_nothing(collsim, root, command, processes, stage):
    """The signal comes with the first child, or once all of that many processes run."""
    (collsim.folder / "long.trace").write_text(
        "collsim-trace 1\nranks 1024\n" + "all alltoall 64K\n" * 4)
    shutil.copyfile(root / "tests/fuzz/seeds/result/compare.json", collsim.folder / "result.json")
    number, awaited = (signal.SIGINT, 2) if stage == "start" else (signal.SIGTERM, processes)
    left = collsim.interrupt(command.split(), number, lambda: len(collsim.processes()) >= awaited)
    assert left == ({"long.trace", "result.json"}, [])
