"""A few of the kills that tests/soak.py makes by the hundred."""

import os
import signal
import threading

import pytest

from tests import kills


@pytest.fixture
def large(empty, tmp_path):
    kills.build(empty, tmp_path)
    return empty


def ends_as(found, job, blow, step):
    """Each try checks the graph. On a busy machine the command may outrun the blow, so there are several."""
    outcomes = (kills.cut_short(job, blow, step) for _ in range(5))
    return any(outcome.mid_write and outcome.found == found for outcome in outcomes)


def test_a_load_is_whole_or_absent(large, tmp_path):
    network, release = kills.LoadNetwork(large, tmp_path), kills.LoadRelease(large, tmp_path)
    assert ends_as("old", network, "kill", step=2)
    assert ends_as("old", release, "interrupt", step=1)


def test_each_phenotype_has_its_old_predictions_or_its_new(large, tmp_path):
    job = kills.Predict(large, tmp_path)
    assert ends_as("partly new", job, "kill the server", step=2)


def test_a_killed_first_download_goes_on_where_it_was(tmp_path):
    job = kills.FirstStart(None, tmp_path)
    try:
        assert kills.cut_short(job, "kill", step=2).mid_write
    finally:
        job.server.stop()
    assert len(job.mirror.jars) <= len(job.mirror.served) < len(job.mirror.jars) + 50


def test_an_interrupt_within_a_long_write_ends_it_at_once_and_the_connection_goes_on(fresh):
    def endless(transaction):
        transaction.rows("graph.save", {"label": "Note"}, name="half", properties={})
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        transaction._transaction.run("UNWIND range(1, 100000000000) AS n RETURN sum(n % 7)").consume()

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), fresh.store.writing():
            fresh.database.write(endless)
    finally:
        signal.signal(signal.SIGINT, handler)
    fresh.use_network("ppi")
    assert fresh.query("MATCH (n:Note) RETURN n").empty
