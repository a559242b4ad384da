"""An interrupt ends a run or a recording with status 130, and leaves nothing of it."""

import shlex
import signal

import pytest

OLD = "collsim-trace 1\nranks 1\n"


def interrupt(collsim, words, number, is_time):
    """An earlier trace must stay as it was. Returns the temporary files that are left."""
    (collsim.folder / "t").write_text(OLD)
    files, temporary = collsim.interrupt(words, number, is_time)
    assert files == {"t"} and (collsim.folder / "t").read_text() == OLD
    return temporary


@pytest.mark.parametrize("ranks, number, signs", [
    (1024, signal.SIGINT, ["scratch/**/*.so", "t.partial"]),
    (4, signal.SIGTERM, ["t.partial/rank-3.trace"])], ids=["while it is copied", "while it runs"])
def test_a_simulated_run(collsim, compiled, ranks, number, signs):
    words = ["run", "-p", "textbook", "-n", ranks, "--record", "t", compiled("failures"), "read"]
    assert not interrupt(collsim, words, number,
                         lambda: any(any(collsim.folder.glob(sign)) for sign in signs))


@pytest.mark.parametrize("number, by_script", [(signal.SIGINT, False), (signal.SIGTERM, True)])
def test_a_real_run(collsim, compiled, launcher, number, by_script):
    words = [*launcher, "-np", "2", str(compiled("transpose", real=True)), str(1 << 30), "1"]
    if by_script:
        words = ["sh", "-c", shlex.join(words) + "; echo done"]
    interrupt(collsim, ["record", "-o", "t", "--", *words], number,
              (collsim.folder / "t.partial" / "rank-1.trace").exists)
