"""For the soak: every other kind of write, on the small world, by commands that start without their imports."""

import kg
from tests import world
from tests.commands import Forked
from tests.kills import Job, either, rows
from tests.world import GENES, table

# Ids and times differ from run to run, so a state is known by what it has of each label and type.
SHAPE = (
    """MATCH (n) WHERE NOT n:Genekg|GenekgCounter|GenekgContribution|Run WITH n ORDER BY n.content, n.checksum
       RETURN labels(n)[0] AS label, count(*), sum(size(keys(n))), collect(n.content), collect(n.checksum)
       ORDER BY label""",
    "MATCH ()-[r]->() RETURN type(r) AS type, count(*), sum(size(keys(r))), sum(size(r.releases)) ORDER BY type",
)


class Alternating(Job):
    """Two commands, each of which leads from the other's state to its own."""

    steps, pause = 1, 0.02

    def __init__(self, graph, folder, commands):
        super().__init__(graph, folder)
        self.commands = commands

    def start(self, words):
        return Forked(self.command.environment, words)

    def learn_states(self):
        """The first round may leave nodes that stay."""
        self.states = [self._after(words) for words in 2 * self.commands][2:]
        assert self.states[0] != self.states[1], self.commands

    def _after(self, words):
        process = self.start(words)
        errors = process.communicate(timeout=900)[1]
        assert process.returncode == 0, errors
        return self._state()

    def prepare(self):
        self.turn = 1 - self.states.index(self._state())
        return self.commands[self.turn]

    def progress(self):
        return self._open_writes()

    def next_command(self):
        with kg.connect(self.graph.home) as graph:
            assert graph.rank_genes("OMIM:600301", method="prince", top=1)["name"][0].startswith("FAMC")

    def check(self):
        return either(self._state(), self.states[1 - self.turn], self.states[self.turn])

    def _state(self):
        return [rows(self.graph, text) for text in SHAPE]


def kinds_of_write(folder):
    """For each, its two commands."""

    def file(name, text):
        (folder / name).write_text(text, encoding="utf-8")
        return folder / name

    def replacing(kind, suffix, text, *options):
        shorter = text[: text.rstrip().rindex("\n") + 1]
        versions = (file(f"{kind}-{number}{suffix}", one) for number, one in enumerate((text, shorter)))
        return [("load", kind, version, "--replace", *options) for version in versions]

    constraint = table(("gene", "oe_lof_upper", "pLI", "mis_z", "exp_mis"), *((gene, 1, 0.5, 1, 300) for gene in GENES))
    papers = table(("#tax_id", "GeneID", "PubMed_ID"), *((9606, number, 7) for number in GENES.values()))
    cases = table(("case", "gene", "terms"), *((gene, gene, "Sign A1, Sign B2") for gene in GENES))
    catalog = "".join(world.gwas_catalog().splitlines(keepends=True)[:-3])
    alike = table((600101, 600201, 0.6), (600102, 600202, 0.7))
    older = world.annotations(world.OLD) + table(("OMIM:600999", "Only here", "", world.term(1, 1), "", "P"))
    return {
        "ontology": replacing("ontology", ".obo", world.mondo() + f"is_a: {world.COMMON}\n"),
        "loci": replacing("loci", ".tsv", catalog),
        "functions": replacing("functions", ".gmt", table(("one", "", *GENES), ("two", "", "FAMA1")), "--collection=x"),
        "profiles": replacing("profiles", ".tsv", constraint),
        "literature": replacing("literature", ".tsv", papers),
        "similarity": replacing("similarity", ".tsv", alike, "--network=x"),
        "cases": [("load", "cases", file("lab.tsv", cases), "--source=lab"), ("cases", "delete", "lab", "--yes")],
        "annotations": [
            ("load", "annotations", file("older.hpoa", older), "--release=2021-01-01"),
            ("releases", "delete", "2021-01-01", "--yes"),
        ],
        "saved set": [("rank", "phenotypes", *genes, "--save=mine") for genes in (["FAMA1"], ["FAMB1", "FAMB2"])],
        "modules": [("modules", "600201", f"--max-size={size}") for size in (5, 12)],
        "training": [("train",), ("train", "--forget", "--yes")],
    }
