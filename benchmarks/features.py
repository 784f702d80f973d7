"""Each feature, through each interface that users call."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import pandas as pd
import requests

from benchmarks.graphs import random_sets
from benchmarks.measure import commands, once, report, warm
from kg.analytics.knowledge import Knowledge
from kg.analytics.methods import GeneRanker, PhenotypeRanker, methods_for
from kg.assembly.knowledge import assembled
from kg.cypher.library import library

REQUESTS = 600


def command(graph, *words):
    line, environment = [sys.executable, "-m", "kg", *words], {**os.environ, "KG_HOME": str(graph.home)}
    return partial(subprocess.run, line, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)


def subjects(graph):
    """The phenotype with most genes up to ten, those genes, and some of its terms."""
    return graph.query(
        """MATCH (g:Gene)-[:ASSOCIATED_WITH {current: true}]->(p:Phenotype) WHERE EXISTS { (g)-[:INTERACTS_WITH]-() }
           WITH p, collect(g.id) AS genes WHERE size(genes) <= 10 WITH p, genes ORDER BY size(genes) DESC, p.id LIMIT 1
           RETURN p.id, genes, COLLECT { MATCH (p)-[:HAS_TERM {aspect: 'P'}]->(t) RETURN DISTINCT t.id }[..8]"""
    ).iloc[0]


def cohort(graph, size):
    """Each patient has up to eight signs of one disease."""
    signs = graph.query("MATCH (p:Phenotype)-[:HAS_TERM {aspect: 'P'}]->(t) RETURN p.id, collect(DISTINCT t.id) AS ids")
    chosen = signs["ids"].sample(size, replace=True, random_state=0)
    return pd.DataFrame({"patient": [f"p{at}" for at in range(size)], "terms": [",".join(ids[:8]) for ids in chosen]})


def run(graph):
    def time(name, work, measure=warm):
        report(name, measure(work, graph))

    phenotype, genes, terms = subjects(graph)
    status = graph.status().iloc[0]
    time("Python: predict", graph.predict, once)
    graph.rank_phenotypes(genes, save="benchmark")
    graph.modules(phenotype)
    for method in methods_for(PhenotypeRanker):
        time(f"Python: rank phenotypes, {method}", partial(graph.rank_phenotypes, genes, method=method))
    for method in methods_for(GeneRanker):
        time(f"Python: rank genes, {method}", partial(graph.rank_genes, phenotype, method=method))
    sets = random_sets(
        assembled(graph.store.snapshot(), graph.store.snapshot().catalog.select(), Knowledge).genes, 1000
    )
    time("Python: rank phenotypes, 1,000 sets", partial(graph.rank_phenotypes, sets), once)
    file = graph.home / "sets.gmt"
    file.write_text("".join("\t".join([name, "", *sets[name]]) + "\n" for name in list(sets)[:100]))
    all_rows = command(graph, "rank", "phenotypes", "--file", file, "--top", "0", "--format", "tsv")
    time("command: rank phenotypes, all rows of 100 sets", all_rows, once)
    time(
        "Python: rank phenotypes, with significance",
        partial(graph.rank_phenotypes, genes, method="learned", significance=True),
    )
    time("Python: rank genes like others", partial(graph.rank_genes, like=genes))
    time("Python: explain a gene", partial(graph.explain, phenotype, genes[:1]))
    time("Python: explain a set", partial(graph.explain, phenotype, genes))
    time("Python: modules", partial(graph.modules, phenotype, save=False))
    lines = {
        "rank phenotypes": ["rank", "phenotypes", *genes],
        "rank phenotypes --significance": ["rank", "phenotypes", *genes, "--method", "learned", "--significance"],
        "rank genes": ["rank", "genes", phenotype],
        "rank genes --like": ["rank", "genes", "--like", ",".join(genes)],
        "explain": ["explain", phenotype, genes[0]],
        "modules": ["modules", phenotype, "--no-save"],
        "query": ["query", "candidates", "-p", f"phenotype={phenotype}"],
        "status": ["status"],
    }
    posts = {
        "rank phenotypes": ("rank/phenotypes", {"genes": " ".join(genes)}),
        "rank genes": ("rank/genes", {"phenotype": phenotype}),
        "rank genes like others": ("rank/genes", {"like": " ".join(genes)}),
        "explain a gene": ("explain", {"phenotype": phenotype, "genes": genes[0]}),
        "explain a set": ("explain", {"phenotype": phenotype, "genes": " ".join(genes)}),
    }
    if terms:
        time("Python: rank genes by symptoms", partial(graph.rank_genes, terms=terms))
        time("Python: a differential diagnosis", partial(graph.rank_phenotypes, terms=terms))
        time("Python: rank genes, 10,000 patients", partial(graph.rank_genes, patients=cohort(graph, 10_000)), once)
        lines["rank phenotypes --terms"] = ["rank", "phenotypes", "--terms", ",".join(terms)]
        lines["rank genes --terms"] = ["rank", "genes", "--terms", ",".join(terms)]
        posts["rank genes by symptoms"] = "rank/genes", {"terms": terms}
        posts["a differential diagnosis"] = "rank/phenotypes", {"terms": terms}
    if status["collections"]:
        time("Python: rank functions", partial(graph.rank_functions, genes))
        lines["rank functions"] = ["rank", "functions", *genes]
    for name, words in lines.items():
        time(f"command: {name}", command(graph, *words))
    _library(graph, time, phenotype, genes, terms)
    with _web_tool(graph) as post:
        for name, request in posts.items():
            time(f"web: {name}", partial(post, *request))
        for name in ("rank genes", "rank phenotypes"):
            _many_clients(name, partial(post, *posts[name]))


def _many_clients(name, ask):
    """Fifty at once, each asking again as soon as it has its answer."""

    def gigabytes():
        return sum(one.memory_info().rss for one in commands()) / 2**30

    before = gigabytes()
    with ThreadPoolExecutor(50) as pool:
        cost = once(lambda: list(pool.map(lambda _: ask(), range(REQUESTS))))
    memory = f"{before:.2f} GB before, {cost.python_gb:.2f} at most and {gigabytes():.2f} after"
    print(f"  web: 50 clients, {name}: {REQUESTS / cost.seconds:.0f} requests a second; {memory}")


def _library(graph, time, phenotype, genes, terms):
    """As Browser runs them: over Bolt, with nothing of ours between."""
    releases = graph.releases()["name"].tolist()
    symbol = graph.query("MATCH (g:Gene {id: $id}) RETURN g.symbol", id=genes[0]).iloc[0, 0]
    given = {"phenotype": phenotype, "gene": symbol, "name": "benchmark", "term": (*terms, None)[0]}
    given |= {"old": releases[-2:][0], "new": releases[-1], "release": releases[-1]}
    with graph.database.session() as session:
        for name, query in library().items():
            values = {key: given.get(key, parameter.value) for key, parameter in query.parameters.items()}
            time(f"Cypher: {name}", lambda query=query, values=values: session.run(query.text, values).values())


@contextmanager
def _web_tool(graph):
    line, environment = [sys.executable, "-m", "kg", "serve", "--port", "0"], {"KG_HOME": str(graph.home)}
    with subprocess.Popen(line, env=os.environ | environment, stdout=subprocess.PIPE, text=True) as server:
        address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
        try:
            yield lambda path, body: requests.post(f"{address}api/{path}", json=body, timeout=600).raise_for_status()
        finally:
            server.terminate()
