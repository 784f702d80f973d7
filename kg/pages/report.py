"""An evaluation as one HTML file, with the plots of the two papers."""

import io
from collections.abc import Mapping
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from kg.analytics.evaluation.metrics import curves
from kg.analytics.methods import METHODS
from kg.output import with_intervals
from kg.pages.templates import render
from kg.store.catalog import Selection

HEADINGS = {"phenotypes": "Gene set → phenotype", "genes": "Phenotype → gene"}
Z_THRESHOLDS = np.linspace(0, 10, 51)


def evaluation_report(title: str, selection: Selection, seed: int, summary: pd.DataFrame, cases: pd.DataFrame) -> str:
    """A page with a table and plots for each direction and control."""
    labels = [name for name in ("direction", "control", "noise") if name in summary]
    summary, cases = (frame.fillna(dict.fromkeys(labels, "")) for frame in (summary, cases))
    sections = []
    for values, rows in summary.groupby(labels, sort=False):
        chosen = cases[(cases[labels] == list(values)).all(axis=1)]
        details = [f"{name}: {value}" for name, value in zip(labels[1:], values[1:], strict=True) if value != ""]
        table = with_intervals(rows.drop(columns=labels).dropna(axis=1, how="all"))
        sections.append((", ".join([HEADINGS[str(values[0])], *details]), table, _figures(chosen, str(values[0]))))
    return render("report.html", title=title, selection=selection, seed=seed, sections=sections)


def _figures(cases: pd.DataFrame, direction: str) -> list[tuple[str, str]]:
    by_method = {str(name): rows for name, rows in cases.groupby("method", sort=False)}
    ranked = {name: curves(rows) for name, rows in by_method.items()}
    if direction == "genes":
        return [
            (
                "Precision against recall, as the rank threshold goes from 1 to 100.",
                _plot(ranked, "recall", "precision"),
            ),
            (
                "Precision: the share of the genes above a rank that are hidden ones.",
                _plot(ranked, "rank", "precision"),
            ),
            ("Recall: the share of hidden genes found above a rank.", _plot(ranked, "rank", "recall")),
        ]
    figures = [("The queries whose phenotype is found above a rank.", _plot(ranked, "rank", "found"))]
    enriched = {
        name: pd.DataFrame(
            {"z-score": Z_THRESHOLDS, "queries": (rows["z_score"].to_numpy()[:, None] > Z_THRESHOLDS).sum(axis=0)}
        )
        for name, rows in by_method.items()
        if "z_score" in rows and rows["z_score"].notna().any()
    }
    if enriched:
        figures.append(
            (
                "The queries whose phenotype's fold enrichment has a z-score above a threshold.",
                _plot(enriched, "z-score", "queries"),
            )
        )
    return figures


def _plot(lines: Mapping[str, pd.DataFrame], x: str, y: str) -> str:
    figure = Figure(figsize=(5.6, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, points in lines.items():
        style: dict[str, Any] = (
            {"color": "grey", "linestyle": ":"} if name == "degree" else {"color": f"C{list(METHODS).index(name) % 10}"}
        )
        axes.plot(points[x], points[y], label=name, **style)
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, fontsize="small")
    text = io.StringIO()
    # A fixed salt and no date, so that the same evaluation gives the same file.
    with matplotlib.rc_context({"svg.hashsalt": "genekg", "svg.fonttype": "none"}):
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return "<svg" + text.getvalue().partition("<svg")[2]
