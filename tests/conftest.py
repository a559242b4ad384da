"""Fixtures for the tests that start programs."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("COLLSIM_BUILD", ROOT / "build")).resolve()
HYDRA_OPTIONS = ["-launcher", "fork", "-iface", "lo", "-genv", "UCX_TLS", "self,sm"]
COLLECTIVES = ("barrier bcast reduce allreduce gather gatherv scatter scatterv allgather "
               "allgatherv alltoall alltoallv reduce_scatter scan exscan").split()


class Collsim:
    """Runs the command in a scratch folder, with a cache of its own."""

    def __init__(self, folder):
        self.program = BUILD / "src" / "cli" / "collsim"
        self.folder = folder
        self.env = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}

    def __call__(self, *arguments, status=0, env=None):
        done = subprocess.run(
            [self.program, *map(str, arguments)], cwd=self.folder, env={**self.env, **(env or {})},
            capture_output=True, text=True, timeout=600)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr and "Backtrace" not in done.stderr
        # Whether progress is logged depends on how busy this computer is.
        done.stderr = re.sub(r"(?m)^collsim: progress: .*\n", "", done.stderr)
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def edited(self, source, name, *edits):
        """Copies a file, or the shipped platform so named, with each (old, new) replaced."""
        path = source if isinstance(source, Path) else ROOT / "platforms" / f"{source}.xml"
        text = path.read_text()
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        (self.folder / name).write_text(text)
        return name

    def seconds(self, *arguments, **options):
        """The time in the first row of the result."""
        return self.json(*arguments, **options)["results"][0]["seconds"]

    def interrupt(self, arguments, number, is_time):
        """Sends the signal once it is time. It must end the command with 130, and all its children.

        Returns the names in the folder, but for the cache, and those of temporary files."""
        scratch = self.folder / "scratch"
        scratch.mkdir()
        with subprocess.Popen([self.program, *map(str, arguments)], cwd=self.folder,
                              env={**self.env, "TMPDIR": str(scratch)},
                              stdin=subprocess.PIPE) as process:
            while not is_time():
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.005)
            process.send_signal(number)
            assert process.wait(60) == 130
            assert not self.processes()
        return set(os.listdir(self.folder)) - {"cache", "scratch"}, os.listdir(scratch)

    def processes(self):
        """Those that have the folder as their working folder."""
        def works_there(process):
            try:
                return (process / "cwd").readlink() == self.folder
            except OSError:
                return False
        return [process for process in Path("/proc").glob("[0-9]*") if works_there(process)]


@pytest.fixture
def collsim(tmp_path):
    return Collsim(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(params=sorted((ROOT / "platforms").glob("*.xml")), ids=lambda path: path.stem)
def shipped(request):
    """Runs the test with the path of each shipped platform."""
    return request.param


@pytest.fixture(params=COLLECTIVES)
def collective(request):
    """Runs the test with the name of each collective, unless it names its own."""
    return request.param


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installed copy, moved from where it was meant to be to a folder with a blank."""
    tree = tmp_path_factory.mktemp("installed") / "a folder"
    subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", tree],
                   check=True)
    return next(tree.rglob("bin/collsim")).parent.parent


@pytest.fixture(scope="session")
def outside_data():
    """Other people's platforms, traces and measurements, which the project does not ship."""
    if "COLLSIM_TEST_DATA" not in os.environ:
        pytest.skip("no outside data; set COLLSIM_TEST_DATA")
    return Path(os.environ["COLLSIM_TEST_DATA"]).resolve(strict=True)


def launch(command, folder, env):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("COLLSIM_")}
    return subprocess.run(list(map(str, command)), cwd=folder, env={**inherited, **env},
                          capture_output=True, text=True, timeout=300)


@pytest.fixture
def smpirun(tmp_path):
    """Runs on the textbook platform with some of its text replaced, on hosts given by number."""
    def run(hosts, program, *arguments, edits=(), options=(), **env):
        Collsim(tmp_path).edited("textbook", "platform.xml", *edits)
        (tmp_path / "hosts").write_text("".join(f"node-{host}\n" for host in hosts))
        # smpirun splits a path at its blanks.
        (tmp_path / "program").write_bytes(program.read_bytes())
        return launch(["smpirun", "-np", len(hosts), "-platform", "platform.xml", "-hostfile",
                       "hosts", *(options or ["--cfg=smpi/simulate-computation:no"]), "./program",
                       *arguments], tmp_path, env)
    return run


@pytest.fixture
def time_pairs(tmp_path):
    """Runs platform/pairs.c under plain smpirun; returns each receiver's host and time.

    `hosts` are the senders' and then the receivers'. If `quiet`, SimGrid must not warn."""
    def run(platform, size, *options, hosts=(), quiet=True):
        if hosts:
            (tmp_path / "ranks").write_text("".join(f"{host}\n" for host in hosts))
            options += "-np", len(hosts), "-hostfile", "ranks"
        done = launch(["smpirun", "-platform", platform, *options, "--cfg=smpi/wtime:0",
                       "--cfg=smpi/simulate-computation:no", "--log=root.thres:warning",
                       BUILD / "tests" / "platform" / "pairs.so", size], tmp_path, {})
        assert done.returncode == 0 and not (quiet and done.stderr), done.stdout + done.stderr
        return [(host, float(time)) for host, time in map(str.split, done.stdout.splitlines())]
    return run


@pytest.fixture(scope="session")
def hydra():
    """Debian's launcher of MPICH, whichever MPI is the default."""
    return ["mpirun.mpich", *HYDRA_OPTIONS]


@pytest.fixture(scope="session")
def launcher(build):
    """The mpirun on the PATH, with its options for shared memory and more ranks than cores."""
    if not (build / "src" / "mpi" / "runtime" / "libcollsim.so").exists():
        pytest.skip("built without a real MPI")
    if b"HYDRA" in subprocess.run(["mpirun", "--version"], capture_output=True).stdout:
        return ["mpirun", *HYDRA_OPTIONS]
    settings = {"mpi_yield_when_idle": "1", "pml": "ob1", "btl": "self,vader", "osc": "^ucx",
                "oob_tcp_if_include": "lo", "odls_base_sigkill_timeout": "0"}
    return [str(ROOT / "tests" / "on-loopback"), "mpirun",
            *["--allow-run-as-root"] * (os.geteuid() == 0), "--oversubscribe",
            *(word for setting in settings.items() for word in ("--mca", *setting))]


@pytest.fixture
def mpirun(launcher, tmp_path):
    def run(ranks, program, *arguments, **env):
        return launch([*launcher, "-np", ranks, program, *arguments], tmp_path, env)
    return run
