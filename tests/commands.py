"""Run `kg` as a user does."""

import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from kg.server import local, settings

# The tests empty and fill their graphs all the time, after which Neo4j would plan every statement anew.
local.local_settings = lambda *ports: {**settings.local_settings(*ports), "dbms.cypher.min_replan_interval": "1h"}

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["kg.cli.main", "kg.cli.load", "kg.cli.rank", "kg.api.graph", "scipy.optimize"])


class Command:
    """`kg` in one home. A call with any of `Popen`'s options starts Python anew, and the others are forked."""

    def __init__(self, home, **environment):
        self.environment = {**os.environ, "KG_HOME": str(home), **environment}

    def start(self, *words, **options):
        line = [sys.executable, "-m", "kg", *map(str, words)]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(line, env=self.environment, text=True, **{**streams, **options})

    def __call__(self, *words, fails=False, **options):
        process = self.start(*words, **options) if options else Forked(self.environment, words)
        process.out, process.err = process.communicate(timeout=900)
        process.err = re.sub(r"  still working.*\n", "", process.err)  # whether it is there depends on the machine
        assert "Traceback" not in process.err, process.err
        assert process.returncode is not None and bool(process.returncode) == fails, process.err
        return process

    def json(self, *words):
        return json.loads(self(*words, "--format", "json").out)


class Forked:
    """A command that has its imports already, which are most of a short one's time. It is used like `Popen`."""

    def __init__(self, environment, words):
        self._folder = tempfile.TemporaryDirectory()
        self._outputs = [Path(self._folder.name, name) for name in ("out", "err")]
        for file in self._outputs:
            file.touch()
        self._process = PROCESSES.Process(target=_run, args=(environment, list(map(str, words)), self._outputs))
        self._process.start()

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self._process.pid, number)

    def communicate(self, timeout):
        self._process.join(timeout)
        with self._folder:
            return tuple(file.read_text() for file in self._outputs)


def _run(environment, words, outputs):
    from kg.cli.main import main

    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor, file in enumerate(outputs, start=1):
        os.dup2(os.open(file, os.O_WRONLY), descriptor)
    sys.argv = ["kg", *words]
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        main()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
