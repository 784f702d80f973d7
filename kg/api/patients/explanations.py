"""Why a disease, or a gene, scores for a patient."""

from typing import Any

import numpy as np

from kg.analytics.ranks import shared_rank
from kg.analytics.terms import UNSTATED_FREQUENCY
from kg.api.account import Account
from kg.api.candidates import Pool
from kg.api.explain_gene import GeneAccount
from kg.api.patients.rankings import PatientRankings, Scored
from kg.api.patients.reading import patient_query
from kg.api.queries import Files, Genes, find_disease, in_network, read_sets
from kg.assembly.diseases import diseases_of
from kg.errors import KgError, NoEvidenceError
from kg.loaders.inputs.entries import ReadingOptions
from kg.pages.picture import Picture

DRAWN_GENES = 6
DRAWN_SIGNS = 25


def explain_patient(
    rankings: PatientRankings, phenotype: str | int | None, genes: Genes, file: Files, options: ReadingOptions
) -> Account:
    """For the gene or the disease that is named. A word that is no gene's own symbol or id may be a disease's name."""
    snapshot, feedback = rankings.snapshot, rankings.feedback
    if rankings.cohort.size > 1:
        raise KgError(
            f"An explanation is for one patient, and there are {rankings.cohort.size:,}: pick one with --only."
        )
    one = next(rankings.scored(np.arange(1)))
    if phenotype is None and isinstance(genes, str) and snapshot.genes.resolve(genes).status != "used":
        is_disease = diseases_of(snapshot).resolve(genes).usable and not (
            snapshot.genes.resolve(genes).usable and genes.isupper()
        )
        phenotype, genes = (genes, None) if is_disease else (None, genes)
    if genes is None and file is None:
        rankings.check_differential()
        return _of_disease(rankings, one, None if phenotype is None else find_disease(snapshot, phenotype, feedback))
    sets = read_sets(snapshot, feedback, genes, file, options)
    usable = in_network(sets, rankings.ranker.knowledge, feedback)
    if phenotype is not None or len(sets.resolutions) != 1:
        raise KgError("Symptoms are explained for one gene or one disease at a time.")
    return _of_gene(rankings, one, next(iter(usable[0].weights)))


def _of_gene(rankings: PatientRankings, one: Scored, gene_id: str) -> Account:
    """The method's own reasons, after the label that the gene has in the ranking."""
    wording = rankings.wording
    account = GeneAccount(rankings.snapshot, rankings.selection, rankings.ranker.knowledge)
    query = patient_query(rankings.snapshot, rankings.annotations, [one.patient])
    account.of_gene(rankings.ranker, query, "these terms", gene_id)
    gene = rankings.learned.knowledge.gene_position[gene_id]
    label = wording.gene_rows(one.assessment, np.array([gene]))[0]
    account.figures |= {name: label[name] for name in ("known", "finding", "disease_id", "disease")}
    if not label["known"]:
        account.figures["summary"] += " It has no known disease, so it would be a discovery."
        return account
    standing = "; ".join(filter(None, (label["kind"], label["grade"], f"from {label['source']}")))
    account.figures["summary"] += (
        f" Of its diseases, {label['disease']} fits best ({standing}). The finding: {label['finding']}."
    )
    row = wording.best_disease(one.assessment, gene)[0]
    account.rows += _sign_rows(rankings, one, row) if row >= 0 else []
    return account


def _of_disease(rankings: PatientRankings, one: Scored, identifier: str | None) -> Account:
    """The signs for and against a disease, by default the likeliest; and those that would tell it from its rivals."""
    wording, learned = rankings.wording, rankings.learned
    probabilities = one.assessment.diseases
    row = int(probabilities.argmax()) if identifier is None else wording.row_of(identifier)
    if row is None:
        raise NoEvidenceError(
            f"This release gives {identifier} no signs or genes of its own: name one of its subtypes."
        )
    (identifier, name), rank = wording.name_of(row), shared_rank(probabilities[row], probabilities)
    placed = f"ranks {rank:,} of {len(probabilities):,} for {one.patient.name or 'these terms'}"
    summary = f"{name} {placed}, with a probability of {probabilities[row]:.3g}."
    account = Account(rankings.snapshot, rankings.selection, learned.knowledge)
    account.figures = {"summary": summary, "method": learned.name, "score": float(probabilities[row]), "rank": rank}
    query = patient_query(rankings.snapshot, rankings.annotations, [one.patient])
    log_odds = learned.diagnosis.log_odds(query, learned.as_new_genes(query), row)
    total = sum(map(abs, log_odds.values()))
    account.rows += [
        _row("evidence", "", kind, share=part / total)
        for kind, part in sorted(log_odds.items(), key=lambda one: -one[1])
        if abs(part) > 1e-3 * total
    ]
    signs = _sign_rows(rankings, one, row)
    account.rows += signs
    account.picture = picture = Picture(summary, ["The patient's signs", "Disease", "Genes"])
    picture.node(identifier, name, 1, "target")
    for sign in [sign for sign in signs if sign["id"]][:DRAWN_SIGNS]:
        is_absent, is_linked = sign["part"] == "conflict", sign["part"] in ("match", "related")
        picture.node(sign["id"], "no " * is_absent + sign["name"], 0, "query" if is_linked else "gene", sign["part"])
        if is_linked:
            picture.edge(sign["id"], identifier, "association" if sign["part"] == "match" else "similarity", 0.3)
    for place, gene in enumerate(wording.genes_of(one.assessment, row, Pool())):
        gene_id, standing = learned.knowledge.genes[gene], wording.standing(gene, row)
        account.rows.append(
            _row("gene", gene_id, wording.symbol(gene), "; ".join(filter(None, vars(standing).values())))
        )
        if place < DRAWN_GENES:
            picture.node(gene_id, wording.symbol(gene), 2, "gene", standing.kind)
            picture.edge(identifier, gene_id, "association", 0.3)
    if cases := wording.cases(one.assessment, learned.diagnosis.similar_cases.by_disease.get(row)):
        account.rows.append(_row("solved cases", "", cases))
    account.rows += [
        _row("to check", sign["id"], sign["sign"], f"points to {sign['points_to']}")
        for sign in rankings.signs_to_check(one)
    ]
    return account


def _sign_rows(rankings: PatientRankings, one: Scored, row: int) -> list[dict[str, Any]]:
    wording, ids = rankings.wording, rankings.snapshot.terms.ids
    found = wording.compare(one.assessment, np.array([row]))
    rows = []
    for sign, frequency, ancestor in zip(
        found.present.tolist(), found.frequencies[0], found.related_through[0].tolist(), strict=True
    ):
        if frequency:
            rows.append(_row("match", ids[sign], wording.term(sign), _how_often(frequency)))
        elif ancestor >= 0:
            rows.append(
                _row(
                    "related", ids[sign], wording.term(sign), f"the disease has {wording.term(ancestor)}, in some form"
                )
            )
        else:
            rows.append(_row("unexplained", ids[sign], wording.term(sign)))
    rows += [_row("conflict", "", conflict) for conflict in wording.other_conflicts(one.assessment, row)]
    for sign, frequency in zip(found.absent.tolist(), found.absent_frequencies[0], strict=True):
        rows += (
            [_row("conflict", ids[sign], wording.term(sign), f"absent here; {_how_often(frequency)}")]
            if frequency
            else []
        )
    return sorted(rows, key=lambda one: ("match", "related", "conflict", "unexplained").index(one["part"]))


def _how_often(frequency: float) -> str:
    return (
        "a sign of the disease"
        if np.isclose(frequency, UNSTATED_FREQUENCY)
        else f"in about {frequency:.0%} of its patients"
    )


def _row(part: str, identifier: str, name: str, detail: str = "", share: float = np.nan) -> dict[str, Any]:
    return {"part": part, "id": identifier, "name": name, "share": share, "detail": detail}
