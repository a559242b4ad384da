"""An interrupt ends calibrate and validate with nothing left running or half written."""

import signal

import pytest

TIMINGS = "collective,algorithm,ranks,ranks_per_node,bytes,seconds\n" + "".join(
    f"alltoall,pairwise,256,1,{size},{1e-3 + size * 1e-7}\n" for size in (4**i for i in range(11)))


@pytest.mark.parametrize("command", [
    "calibrate in.csv --nodes 256 -o old.xml --write-hostfile hosts --report out.png",
    "validate in.csv -p textbook --report out.png"])
@pytest.mark.parametrize("processes, number", [(2, signal.SIGINT), (4, signal.SIGTERM)])
def test_an_interrupt_leaves_nothing(collsim, command, processes, number):
    """The signal comes with the first child, or once a worker simulates."""
    (collsim.folder / "in.csv").write_text(TIMINGS)
    (collsim.folder / "old.xml").write_text("old")
    left = collsim.interrupt([*command.split(), "-j2"], number,
                             lambda: len(collsim.processes()) >= processes)
    assert left == ({"in.csv", "old.xml"}, [])
    assert (collsim.folder / "old.xml").read_text() == "old"
