"""The options, the bookkeeping and the files that all evaluations share."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from kg.analytics.evaluation import gene_sets, metrics
from kg.analytics.knowledge import Knowledge
from kg.analytics.methods import METHODS, Method, PhenotypeRanker, methods_for
from kg.analytics.methods.base import CoherentRanker
from kg.analytics.network import BULK, EXACT
from kg.api.choices import applies, note_missing_evidence
from kg.assembly.knowledge import assembled
from kg.assembly.provenance import provenance_of
from kg.errors import KgError
from kg.feedback import Feedback
from kg.names import listed
from kg.output import write_tsv
from kg.progress import log, step
from kg.provenance import Provenance
from kg.store.catalog import Networks, Selection
from kg.store.snapshot import Snapshot
from kg.store.store import Store

M = TypeVar("M", bound=Method)
EXACT_UP_TO = 1e9  # cases × edges; beyond it, single precision


@dataclass
class Evaluation:
    """The options that all protocols take, and the results so far."""

    snapshot: Snapshot
    method: str | Iterable[str] | None = None
    network: Networks = None
    similarity: str | None = None
    all_kinds: bool = False
    grid: bool = False
    seed: int = 0
    ranks: str | os.PathLike[str] | None = None
    report: str | os.PathLike[str] | None = None
    parameters: Mapping[str, float] = field(default_factory=dict)
    _rows: list[dict[str, Any]] = field(default_factory=list)
    _provenance: dict[str, Provenance] = field(default_factory=dict)
    _cases: list[pd.DataFrame] = field(default_factory=list)

    @classmethod
    def of(cls, store: Store, options: dict[str, Any]) -> "Evaluation":
        """From a call's options, of which the rest are the methods' parameters."""
        own = {name: options.pop(name) for name in list(options) if name in cls.__dataclass_fields__}
        evaluation = cls(
            store.snapshot(), **own, parameters={name: value for name, value in options.items() if value is not None}
        )
        if evaluation.seed < 0:
            raise KgError("The seed must be 0 or more.")
        for file in filter(None, (evaluation.ranks, evaluation.report)):
            if not Path(file).parent.is_dir():
                raise KgError(f"There is no folder {Path(file).parent} to write {Path(file).name} in.")
        return evaluation

    def select(self, release: str | None) -> Selection:
        """The part of the graph that is known as of this release."""
        return self.snapshot.catalog.select(self.network, self.similarity, release, self.all_kinds)

    def methods(self, direction: type[M], selection: Selection) -> list[type[M]]:
        """Those that were named, or else all, as far as they apply."""
        named = [name.lower() for name in listed(self.method)]
        if unknown := [name for name in named if name not in METHODS]:
            raise KgError(f"There is no method {unknown[0]!r}: choose from {', '.join(METHODS)}.")
        if unused := [
            name for name in self.parameters if all(name not in METHODS[one].parameters for one in named or METHODS)
        ]:
            raise KgError(f"None of the methods has a parameter {unused[0]}.")
        offered = [one for one in methods_for(direction).values() if not named or one.name in named]
        applying = [one for one in offered if applies(self.snapshot.catalog, selection, one)]
        for one in set(offered) - set(applying) if named else ():
            log.warning(
                "%s is left out: it has no weights for release %s. See `kg train`.", one.name, selection.release
            )
        return applying

    def measure(
        self,
        method: type[M],
        selection: Selection,
        labels: dict[str, Any],
        run: Callable[[Knowledge, Callable[[Knowledge], M]], pd.DataFrame],
    ) -> None:
        """`run` takes the method's knowledge and a way to build the method, and gives a row per case."""
        knowledge = assembled(self.snapshot, selection, method.knowledge_type)
        fixed = {name: value for name, value in self.parameters.items() if name in method.parameters}
        untuned = method(knowledge, EXACT, **fixed)
        note_missing_evidence(untuned, Feedback())
        self._provenance[method.name] = provenance_of(self.snapshot, selection, untuned)
        accuracy = EXACT if knowledge.associations.nnz * knowledge.network.matrix.nnz < EXACT_UP_TO else BULK

        def at(point: Mapping[str, float]) -> pd.DataFrame:
            return run(knowledge, lambda known: method(known, accuracy, **point))

        with step(f"Measuring {method.name}: {', '.join(map(str, labels.values()))}"):
            cases, points = metrics.tuned(method, fixed, at, self.seed) if self.grid else (at(fixed), [fixed])
        settings = (" ".join(f"{name}={value:g}" for name, value in method.checked(point).items()) for point in points)
        row = {"method": method.name, **labels, **metrics.summarise(cases["rank"].to_numpy(), self.seed)}
        if "novel" in cases:
            novel = cases.loc[cases["novel"], "rank"]
            row |= {
                "novel_cases": len(novel),
                "novel_top10": int((novel <= 10).sum()),
                "novel_top100": int((novel <= 100).sum()),
            }
        self._rows.append({**row, "parameters": " | ".join(dict.fromkeys(settings))})
        self._cases.append(cases.assign(method=method.name, **labels)[["method", *labels, *cases.columns]])

    def rank_targets(self, method: PhenotypeRanker, cases: list[gene_sets.SetCase], hide_own: bool) -> pd.DataFrame:
        """A row per case, with the z-score of its fold enrichment if a file will show it."""
        frame = gene_sets.rank_targets(method, cases, hide_own)
        if isinstance(method, CoherentRanker) and (self.ranks or self.report):
            frame["z_score"] = gene_sets.z_scores(method, cases, hide_own)
        return frame

    def finish(self, title: str, selection: Selection) -> pd.DataFrame:
        """Write the files that were asked for, and give the summary."""
        if not self._rows:
            raise KgError("None of the chosen methods applies to this protocol and release.")
        summary, cases = pd.DataFrame(self._rows), pd.concat(self._cases, ignore_index=True)
        summary = summary.astype({name: "Int64" for name in summary.columns if name.startswith("novel")})
        summary["parameters"] = summary.pop("parameters")
        if self.ranks:
            with Path(self.ranks).open("w", encoding="utf-8", newline="") as file:
                write_tsv(cases.replace(np.inf, np.nan), file)
        if self.report:
            from kg.pages.report import evaluation_report

            Path(self.report).write_text(
                evaluation_report(title, selection, self.seed, summary, cases), encoding="utf-8"
            )
        summary.attrs = {"provenance": [record.to_data() for record in self._provenance.values()]}
        return summary
