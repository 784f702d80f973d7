"""Several processes that answer on one socket, as one Python process uses only one core."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import uvicorn
from threadpoolctl import threadpool_limits

import kg
from kg.api.graph import Graph
from kg.cypher import statement
from kg.errors import KgError
from kg.web.app import create_app


@dataclass(frozen=True)
class Site:
    """Where the web tool listens, and what it allows."""

    listener: socket.socket
    hosts: tuple[str, ...]
    can_save: bool


def run_workers(graph: Graph, site: Site, workers: int) -> None:
    """Answer until interrupted. The other processes join in once this one has filled the caches, and end with it."""
    _keep_queries_out_of_the_log()
    others = [_start_worker(site) for _ in range(workers - 1)]

    def prepare() -> None:
        _warm_up(graph)
        for pipe in others:
            with suppress(OSError):  # it was killed, and the rest do its work
                pipe.send("start")

    threading.Thread(target=prepare, daemon=True).start()
    _answer(graph, site)


def _start_worker(site: Site) -> Any:
    """Returns our end of a pipe to it."""
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # it inherits this, or Ctrl-C would break its imports
    context.Process(target=_work, args=(site, theirs), daemon=True).start()
    signal.signal(signal.SIGINT, handler)
    return ours


def _work(site: Site, pipe: Any) -> None:
    may_start = threading.Event()

    def follow_first_worker() -> None:
        with suppress(EOFError, OSError):  # the pipe closes however that one ends
            while pipe.recv():
                may_start.set()
        os._exit(0)

    threading.Thread(target=follow_first_worker, daemon=True).start()
    may_start.wait()
    _keep_queries_out_of_the_log()
    with kg.connect() as graph:
        _warm_up(graph)
        _answer(graph, site)


def _keep_queries_out_of_the_log() -> None:
    """They have patients' terms and genes."""
    logging.getLogger("kg").setLevel(logging.ERROR)
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)


def _answer(graph: Graph, site: Site) -> None:
    app = create_app(graph, site.hosts, site.can_save)
    config = uvicorn.Config(app, log_level="warning", access_log=False, limit_concurrency=500)
    # BLAS's threads would spin on the cores that the requests need.
    with suppress(KeyboardInterrupt), threadpool_limits(1, "blas"):
        uvicorn.Server(config).run([site.listener])


def _warm_up(graph: Graph) -> None:
    """Ask one question of each kind, so that the first visitor does not wait for the set-up."""
    with suppress(KgError):
        for gene, phenotype in graph.query(statement("graph.any_association")).to_numpy():
            graph.rank_phenotypes([gene])
            graph.explain(phenotype, [gene])
            graph.search("a")
            graph.explain(phenotype, [gene], as_set=True)
            graph.rank_genes(terms=graph.search("a", kind="term")["id"].head(1).tolist())
    gc.freeze()  # or each collection would walk through all the names of genes and diseases
