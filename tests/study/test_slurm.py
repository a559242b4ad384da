"""--slurm, on a real one-node Slurm that these tests start on loopback."""

import getpass
import json
import os
import shutil
import signal
import socket
import subprocess

import pytest
from studying import ONE_LONG, SHORT, entries, eventually, outcomes, start, write_trace

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=node Default=YES State=UP MaxTime=60
"""


class Slurm:
    def __init__(self, configuration):
        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith(("SLURM", "SBATCH", "SQUEUE", "SCANCEL"))}
        self.env["SLURM_CONF"] = str(configuration)

    def __call__(self, *words):
        return subprocess.run(words, env=self.env, capture_output=True, text=True).stdout.split()

    def tasks(self, *options):
        return self("squeue", "--noheader", "--array", "--format=%i", *options)

    def await_tasks(self, state, besides=()):
        return eventually(lambda: sorted(set(self.tasks("-t", state)) - set(besides)), 0.1)


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    path = os.environ["PATH"] + ":/usr/sbin"
    controller, node, client = (shutil.which(n, path=path)
                                for n in ("slurmctld", "slurmd", "sbatch"))
    if not (controller and node and client):
        pytest.skip("Slurm is absent: these tests need slurmctld, slurmd and slurm-client")

    folder = tmp_path_factory.mktemp("slurm")
    (folder / "slurm.conf").write_text(CONFIGURATION.format(
        host=socket.gethostname().split(".")[0], ports=free_ports(), user=getpass.getuser(),
        folder=folder))
    cluster, log = Slurm(folder / "slurm.conf"), folder / "log"
    with log.open("w") as file:
        daemons = [subprocess.Popen(words, env=cluster.env, stdout=file, stderr=file)
                   for words in ([controller, "-D"], [node, "-D", "-N", "node"])]

    def ready():
        assert all(daemon.poll() is None for daemon in daemons), log.read_text()
        return cluster("sinfo", "--noheader", "--format=%t") == ["idle"]

    try:
        eventually(ready, 0.1)
        yield cluster
        cluster("scancel", "--partition=main")
        eventually(lambda: not cluster.tasks(), 0.1)
    finally:
        for daemon in reversed(daemons):
            daemon.terminate()
            daemon.wait()


@pytest.fixture
def collsim(collsim, slurm):
    collsim.env = {**slurm.env, "XDG_CACHE_HOME": collsim.env["XDG_CACHE_HOME"]}
    yield collsim
    assert not list(collsim.folder.rglob("collsim-slurm-*"))


def test_the_bytes_are_those_of_a_local_run(collsim, slurm):
    shared = collsim.folder / "it's 100%a $shared"
    shared.mkdir()
    hpl = ["hpl", "-ptextbook", "--n=500", "--nb=64", "--grid=2x2", "--bcast=all", "--json"]
    for question in [*SHORT, "-ptorus", "--skew=9us"], [*write_trace(collsim, 6, 2), "--json"], hpl:
        there = collsim(*question, "--slurm", "-j4", "--slurm-folder", shared,
                        "--sbatch", "-J 'my study' --time=5")
        here = collsim(*question, "--no-cache")
        assert (there.stdout, there.stderr) == (here.stdout, here.stderr)
        assert collsim(*question, "--slurm", "--sbatch=-pnone").stdout == there.stdout  # cached
    assert len(slurm.tasks("--states=all", "--name=my study")) >= 12


def test_a_search_of_many_rounds_finds_the_same(collsim):
    tune = ["tune", "barrier", "-ptextbook", "-n4", "--json"]
    assert collsim(*tune, "--slurm").stdout == collsim(*tune, "--no-cache").stdout


def test_a_refused_job_is_bad_usage(collsim):
    assert "partition" in collsim(*SHORT, "--slurm", "--sbatch=-pnone", status=2).stderr
    assert "no job id" in collsim(*SHORT, "--slurm", "--sbatch=--test-only", status=2).stderr


def test_a_job_that_can_never_start_is_told(collsim, slurm):
    study = start(collsim, *SHORT, "--slurm", "--sbatch=--time=61")
    eventually(lambda: "may never start: PartitionTimeLimit" in study.stderr.readline())
    study.send_signal(signal.SIGINT)
    assert (study.communicate()[0], study.returncode) == ("", 130)
    eventually(lambda: not slurm.tasks(), 0.1)


def test_a_lost_task_is_submitted_again(collsim, slurm):
    study = start(collsim, *SHORT, "--slurm", "--sbatch=--hold")
    first = slurm.await_tasks("PENDING")
    slurm("scancel", first[0])
    slurm("scontrol", "release", ",".join(first[1:]))
    second = slurm.await_tasks("PENDING", besides=first)
    slurm("scontrol", "release", second[0])
    output, said = study.communicate()
    assert (len(first), len(second), study.returncode) == (3, 1, 0)
    assert output == collsim(*SHORT, "--no-cache").stdout and "lost 1 of 3 cells" in said


def test_a_trace_that_changes_in_the_queue_is_not_replayed(collsim, slurm):
    study = start(collsim, *write_trace(collsim, 4, 1), "--slurm", "-j1", "--sbatch=--hold")
    held, = slurm.await_tasks("PENDING")
    write_trace(collsim, 4, 2)
    slurm("scontrol", "release", held)
    assert "changed" in study.communicate()[1] and study.returncode == 2
    assert not entries(collsim)


def test_a_cell_whose_task_always_dies_is_reported(collsim, slurm):
    study, ended = start(collsim, *ONE_LONG, "--slurm", "-j1"), []
    eventually(lambda: len(entries(collsim)) == 2)
    for _ in range(3):
        eventually(lambda: set(collsim.folder.glob("collsim-slurm-*/0.started")) - set(ended))
        ended += collsim.folder.glob("collsim-slurm-*/0.started")
        slurm("scancel", "--partition=main")
    *others, last = outcomes(json.loads(study.communicate()[0]))
    assert (study.returncode, others) == (1, ["ok", "ok"])
    assert "ended early 3 times" in last or "killed" in last


def test_an_interrupt_cancels_the_job_and_keeps_finished_cells(collsim, slurm):
    study = start(collsim, *ONE_LONG, "--slurm", "-j1", "--sbatch=--job-name=cut")
    eventually(lambda: len(entries(collsim)) == 2)
    study.send_signal(signal.SIGINT)
    assert (study.communicate()[0], study.returncode) == ("", 130)
    eventually(lambda: not slurm.tasks(), 0.1)
    assert slurm("squeue", "--noheader", "--states=all", "--name=cut", "-o%T") == ["CANCELLED"]
    assert len(entries(collsim)) == 2


def test_a_job_that_is_held_is_told(collsim, slurm):
    study = start(collsim, *SHORT, "--slurm", "--sbatch=--hold")
    assert "may never start: JobHeldUser" in study.stderr.readline()
    assert "(waiting: JobHeldUser): 0 of 3 cells done" in study.stderr.readline()
    study.send_signal(signal.SIGINT)
    study.communicate()
    eventually(lambda: not slurm.tasks(), 0.1)
