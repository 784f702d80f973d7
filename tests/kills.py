"""Kill a command or its server in the middle of a job, and check what the next command finds.

A kill is aimed at the job's visible steps and not at a time, so it lands inside the write on a machine of any speed.
"""

import shutil
import signal
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

import kg
from kg.store.state import State
from tests.commands import Command
from tests.mirror import Mirror
from tests.world import table

GENES, PHENOTYPES = 600, 800  # a prediction writes 128 phenotypes at a time
BLOWS = ("kill", "interrupt", "kill the server")


def disease(number):
    return f"OMIM:{600000 + number % PHENOTYPES}"


def build(graph, folder):
    """A graph that takes several transactions to predict for."""
    files = {
        "ring": [("entrez_a", "entrez_b")] + [(1 + g, 1 + (g + k) % GENES) for g in range(GENES) for k in (1, 7, 49)],
        "alike": [(disease(p), disease(p + 1), 0.8) for p in range(PHENOTYPES)],
        "known": [("entrez_id", "disease_id")] + [(1 + p % GENES, disease(p)) for p in range(PHENOTYPES)],
    }
    for name, rows in files.items():
        (folder / f"{name}.tsv").write_text(table(*rows))
    graph.load_interactions(folder / "ring.tsv", "ring")
    graph.load_similarity(folder / "alike.tsv", "alike")
    graph.load_associations(folder / "known.tsv", "2020-01-01")


def rows(graph, text):
    """Past the product, whose `query` first clears up after a killed one."""
    with graph.database.session() as session:
        return session.run(text).values()


class Job:
    """A command, how to watch it, and what must hold after it was cut short."""

    steps = 0  # about how often `progress` changes
    pause = 0.2  # about how many seconds lie between two changes

    def __init__(self, graph, folder):
        self.graph, self.folder = graph, folder
        self.server, self.command = graph.database.server, Command(graph.home)

    def prepare(self):
        """Note the state before, and return the command's words."""
        raise NotImplementedError

    def start(self, words):
        return self.command.start(*words, preexec_fn=heed_interrupts)

    def progress(self):
        return State.read(self.graph.database).bookmarks.raw_values

    def is_writing(self):
        return bool(rows(self.graph, "MATCH (n:GenekgPending) RETURN 1") or self._open_writes())

    def next_command(self):
        assert self.command.json("rank", "genes", disease(0), "--method", "prince", "--top", 1)[0]["id"] == "NCBIGene:1"

    def check(self):
        """Return `old`, `new` or `partly new`."""
        raise NotImplementedError

    def _open_writes(self):
        return self.graph.database.open_transactions("write")


class LoadNetwork(Job):
    """By turns a first load and a replacement, in several transactions and with genes of its own."""

    steps, edges = 4, 45_000

    def prepare(self):
        if self._state()[0] == [["big", 0.25, self.edges]]:
            self.graph.delete_network("big")
        self.old = self._state()
        weight = 0.25 if self.old[0] else 0.5
        first = self.old[2] + 1
        pairs = [(a, first + b, weight) for a in range(1, 451) for b in range(100)]
        self.new = [["big", weight, self.edges]], ["big"], self.old[2] + 100
        (self.folder / "big.tsv").write_text(table(("entrez_a", "entrez_b", "weight"), *pairs))
        return "load", "interactions", self.folder / "big.tsv", "--network", "big", "--replace"

    def _state(self):
        edges = "MATCH ()-[r:INTERACTS_WITH WHERE r.network <> 'ring']->() RETURN r.network, r.weight, count(*)"
        listed = [name for name in self.graph.networks()["name"] if name not in ("ring", "alike")]
        return rows(self.graph, edges), listed, rows(self.graph, "MATCH (g:Gene) RETURN count(g)")[0][0]

    def check(self):
        return either(self._state(), self.old, self.new)


class LoadRelease(Job):
    """One large transaction. The release is older than the current one, so that rankings stay as they are."""

    steps, pause, name = 1, 0.6, "2010-01-01"

    def prepare(self):
        self.old = self._state()
        count = 4_000 if self.old == ([5_000], 5_000) else 5_000
        pairs = [(1 + k % GENES, disease(count + k // GENES)) for k in range(count)]
        self.new = [count], count
        (self.folder / "old.tsv").write_text(table(("entrez_id", "disease_id"), *pairs))
        options = "--source", "table", "--replace"
        return "load", "associations", self.folder / "old.tsv", "--release", self.name, *options

    def progress(self):
        return self._open_writes()

    def _state(self):
        releases = self.graph.releases()
        pairs = f"MATCH ()-[r:ASSOCIATED_WITH WHERE '{self.name}' IN r.releases]->() RETURN count(r)"
        return list(releases["associations"][releases["name"] == self.name]), rows(self.graph, pairs)[0][0]

    def check(self):
        return either(self._state(), self.old, self.new)


class Predict(Job):
    steps, pause = 7, 0.1

    def prepare(self):
        self.graph.predict(method="prince", top=10)
        self.old, self.runs, self.top = self._rankings(), set(self.graph.runs()["id"]), 30
        return "predict", "--method", "prince", "--top", self.top

    def _rankings(self):
        text = (
            "MATCH ()-[r:PREDICTED_FOR]->(p) WITH p, r ORDER BY r.rank RETURN p.id, collect([r.run, r.rank, r.score])"
        )
        return dict(rows(self.graph, text))

    def check(self):
        started = [run for run in self.command.json("runs", "list") if run["id"] not in self.runs]
        rankings = self._rankings()
        assert rankings.keys() == self.old.keys()
        changed = [ranking for phenotype, ranking in rankings.items() if ranking != self.old[phenotype]]
        for ranking in changed:
            assert [row[0] for row in ranking] == [started[0]["id"]] * (self.top + 1)  # one is known
        if len(changed) == PHENOTYPES:
            assert started[0]["status"] in ("complete", "incomplete")  # the kill may precede the last transaction
            return "new"
        assert all(run["status"] == "incomplete" for run in started)
        return "partly new" if changed else "old"


class Restore(Job):
    steps, pause = 5, 1.5

    def __init__(self, graph, folder):
        super().__init__(graph, folder)
        self.file = folder / "graph.dump"
        self.command("db", "backup", self.file, "--yes")
        self.new = self._state()

    def prepare(self):
        self.graph.query("CREATE (:Note {text: randomUUID()})", write=True)
        self.old = self._state()
        return "db", "restore", self.file, "--yes"

    def _state(self):
        notes = self.graph.query("MATCH (n:Note) RETURN n.text AS text ORDER BY text")["text"]
        return list(notes), rows(self.graph, "MATCH ()-[r]->() RETURN type(r), count(*) ORDER BY type(r)")

    def progress(self):
        unpacked, system = self.server.scratch / "data/databases/neo4j", self.server.data / "databases/system"
        return self.server.scratch.exists(), unpacked.exists(), system.exists(), self.server.pid

    def is_writing(self):
        return self.server.scratch.exists() or not self.server.pid

    def check(self):
        return either(self._state(), self.old, self.new)


class FirstStart(Job):
    """In a new home with nothing downloaded: the download, and then the making of the database."""

    steps, pause = 6, 0.5

    def __init__(self, graph, folder):
        self.folder, self.mirror = folder / "first", Mirror()
        self.graph = kg.connect(self.folder / "home")
        self.server = self.graph.database.server
        self.command = Command(self.graph.home, KG_DOWNLOADS=str(self.folder / "jars"), KG_MAVEN_MIRROR=self.mirror.url)

    def prepare(self):
        shutil.rmtree(self.folder)
        self.mirror.served.clear()
        return "db", "start"

    def progress(self):
        databases = [(self.server.data / "databases" / name).exists() for name in ("system", "neo4j")]
        return len(self.mirror.served) // 50, *databases

    def is_writing(self):
        return bool(self.mirror.served) and not self.server.pid

    def next_command(self):
        self.command("query", "CREATE (:Note)", "--write")

    def check(self):
        assert rows(self.graph, "MATCH (n:Note) RETURN count(n)") == [[1]]
        self.graph.close()
        self.server.stop()
        return "new"


def either(found, old, new):
    assert found in (old, new), f"{found} is neither {old} nor {new}"
    return "old" if found == old else "new"


@dataclass(frozen=True)
class Outcome:
    landed: bool  # the command had not finished yet
    mid_write: bool
    found: str


def cut_short(job, blow, step, pause=0.0):
    """Strike `pause` seconds after the job's `step`th sign of progress."""
    words, seen = job.prepare(), job.progress()
    job.is_writing()  # Neo4j plans a query at its first use, which would delay the blow
    process = job.start(words)
    while step and process.poll() is None:
        time.sleep(0.02)
        step -= seen != (seen := job.progress())
    time.sleep(pause)
    server = None
    while blow == "kill the server" and process.poll() is None and not (server := job.server.status()["pid"]):
        time.sleep(0.1)
    mid_write, landed = job.is_writing(), process.poll() is None
    if server:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(server).kill()
    elif blow != "kill the server":
        process.send_signal(signal.SIGKILL if blow == "kill" else signal.SIGINT)
    errors = process.communicate(timeout=900)[1]
    # Python itself reports an interrupt that comes before the program's first line.
    assert "Traceback" not in errors or (errors.startswith("Traceback") and "KeyboardInterrupt" in errors), errors
    job.next_command()
    job.graph.status()  # a ranking does not wait for the clean-up
    assert not rows(job.graph, "MATCH (n:GenekgPending) RETURN n.name")
    found = job.check()
    assert found == "new" or process.returncode, "the command claimed success"
    return Outcome(landed, landed and mid_write, found)


def at_random(job, blow, chance):
    return cut_short(job, blow, chance.randint(0, job.steps) or chance.randint(0, 3) > 0, chance.uniform(0, job.pause))


def heed_interrupts():
    """A shell's background jobs inherit an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
