"""Solved cases in the graph: load, list and delete them."""

from typing import Any

import pandas as pd

from kg.analytics.arrays import digest
from kg.api.delete import users_additions_to_cases, warn_of_additions
from kg.api.load_record import Load, checked_name
from kg.api.operation import File, operation, source_of
from kg.assembly.diseases import diseases_of
from kg.errors import KgError
from kg.loaders.inputs.solved_cases import read_solved_cases
from kg.output import records
from kg.store import contributions
from kg.store.database import Transaction
from kg.store.members import Turnover
from kg.store.nodes import NodeChanges
from kg.store.store import Store

CASES_PER_STATEMENT = 2000


@operation
def load_cases(store: Store, /, file: File, *, source: str | None = None, replace: bool = False) -> pd.DataFrame:
    """Add solved cases, from phenopackets or a table, to those of a `source`, which is by default the file's name.

    With `replace`, the source then has exactly these.
    """
    with store.writing() as snapshot:
        if not snapshot.catalog.hpo_versions() or not snapshot.genes.position:
            raise KgError("Cases need genes and HPO: run `kg load genes` and `kg load ontology hp.obo` first.")
        files = source_of(file)
        name = checked_name(source or files.path.resolve().name.partition(".")[0] or "cases", "source")
        load = Load(snapshot, "cases", files, name, adds_to_name=not replace)
        parsed = read_solved_cases(files, snapshot.genes, diseases_of(snapshot).phenotype_id, snapshot.terms)
        cases = {row["id"]: {**row, "content": digest(row)} for row in records(parsed.frame)}
        stored = dict(tuple(row) for row in snapshot.read("cases.contents", source=load.name))
        changed = [name for name, case in cases.items() if stored.get(name, case["content"]) != case["content"]]
        if changed and not replace:
            raise KgError(
                f"The source {load.name} has another case {changed[0]}: choose another --source, or add --replace."
            )
        new = [case for name, case in cases.items() if stored.get(name) != case["content"]]
        retired = sorted(set(stored) - set(cases)) if replace else []
        if not new and not retired:
            return load.report(parsed, changed=False)
        warn_of_additions(users_additions_to_cases(snapshot, load.name, retired))
        diagnosed = [case for case in cases.values() if case["diagnosis"]]
        nodes = NodeChanges(snapshot, "Phenotype").name(
            [case["diagnosis"] for case in diagnosed], [case["diagnosis_name"] for case in diagnosed]
        )

        def write(transaction: Transaction) -> None:
            nodes.write(transaction)
            contributions.record(transaction, load.kind, load.name, nodes)
            transaction.rows("cases.delete", source=load.name, ids=retired)
            transaction.rows("cases.unlink", source=load.name, ids=changed)
            for start in range(0, len(new), CASES_PER_STATEMENT):
                _write(transaction, load.name, new[start : start + CASES_PER_STATEMENT])

        load.publish(parsed, write)
        return load.report(parsed, True, Turnover(len(new), len(retired) + len(changed), "cases"))


def _write(transaction: Transaction, source: str, cases: list[dict[str, Any]]) -> None:
    """Each term is sent and looked up once, and the cases refer to it by number."""
    terms = sorted({term for case in cases for term in case["present"] + case["absent"]})
    number = {term: at for at, term in enumerate(terms)}
    rows = [
        {**case, **{side: [number[term] for term in case[side]] for side in ("present", "absent")}} for case in cases
    ]
    links = sum(len(row["present"]) + len(row["absent"]) + bool(row["gene"]) + bool(row["diagnosis"]) for row in rows)
    transaction.create_links("cases.write", {}, links, source=source, terms=terms, rows=rows)


@operation
def cases(store: Store, /) -> pd.DataFrame:
    """A row for each source of solved cases."""
    rows = store.snapshot().read("cases.sources")
    return pd.DataFrame([row.values() for row in rows], columns=["source", "cases", "genes", "diseases", "papers"])
