"""The choices that all rankings share."""

from collections.abc import Mapping
from typing import Any, TypeVar

from kg.analytics.methods import GeneRanker, Method, PhenotypeRanker, method_named
from kg.analytics.network import EXACT, Accuracy
from kg.assembly.knowledge import ASSEMBLIES, ready
from kg.errors import KgError
from kg.feedback import Feedback
from kg.progress import log
from kg.store.catalog import Catalog, Selection
from kg.store.snapshot import Snapshot

M = TypeVar("M", bound=Method)
DEFAULT_TOP = 20
# Best first: the default is the first that the graph has the data for, and that takes the parameters given.
PREFERRED: dict[type[Method], tuple[str, ...]] = {
    PhenotypeRanker: ("enrichment", "learned", "rcnet-corr"),
    GeneRanker: ("learned", "prince"),
}


def choose_method(
    snapshot: Snapshot,
    selection: Selection,
    name: str | None,
    direction: type[M],
    parameters: Mapping[str, Any],
    of_patient: bool = False,
    hides: bool = False,
) -> type[M]:
    """The method that was named, or else the best that applies."""
    given = {parameter for parameter, value in parameters.items() if value is not None}
    *better, fallback = [method_named(one, direction) for one in ([name] if name else PREFERRED[direction])]
    fitting = (one for one in better if applies(snapshot.catalog, selection, one) and given <= set(one.parameters))
    chosen = next((one for one in fitting if can_hide(one) or not hides), fallback)
    check_hiding(chosen, hides)
    for parameter in given & set(chosen.parameters):
        if chosen.parameters[parameter].of_patients and not of_patient:
            raise KgError(f"--{parameter} bears only on a patient's symptoms: leave it out.")
    if caveat := ASSEMBLIES[chosen.knowledge_type].caveat(snapshot.catalog, selection):
        log.warning("%s", caveat)
    return chosen


def can_hide(method: type[Method]) -> bool:
    """Whether the method can rank as if the query genes' own associations were unknown."""
    return not issubclass(method, PhenotypeRanker) or method.can_hide


def check_hiding(method: type[Method], hides: bool) -> None:
    """Refuse --hide-known where it would do nothing."""
    if hides and not can_hide(method):
        raise KgError(f"The method {method.name} cannot hide associations: choose another, or leave out --hide-known.")


def chosen_ranker(
    snapshot: Snapshot,
    selection: Selection,
    name: str | None,
    parameters: Mapping[str, Any],
    feedback: Feedback,
    accuracy: Accuracy = EXACT,
    of_patient: bool = False,
) -> GeneRanker:
    """That method, ready to rank genes."""
    method = choose_method(snapshot, selection, name, GeneRanker, parameters, of_patient)
    ranker = ready(snapshot, selection, method, parameters, accuracy)
    note_missing_evidence(ranker, feedback)
    return ranker


def note_missing_evidence(method: Method, feedback: Feedback) -> None:
    """Say which kinds of evidence the method's weights expect, and the graph lacks."""
    if missing := method.missing_evidence:
        feedback.note(
            f"The weights of {method.name} expect evidence that the graph lacks ({', '.join(missing)}), so its scores "
            "are less accurate: `kg fetch` gets it, and `kg train` fits weights to what there is."
        )


def applies(catalog: Catalog, selection: Selection, method: type[Method]) -> bool:
    """Whether the graph has what the method needs to be used, or measured, without being named."""
    return ASSEMBLIES[method.knowledge_type].suits(catalog, selection)


def checked_top(top: int | None, filtered: bool = False) -> int:
    """0 means all, which is the default where a filter already chooses the rows."""
    if top is not None and top < 0:
        raise KgError("--top must be 0 (all) or more.")
    return (0 if filtered else DEFAULT_TOP) if top is None else int(top)
