"""The choices that all rankings share."""

from collections.abc import Mapping
from typing import Any, TypeVar

from analytics.methods import GeneRanker, Method, PhenotypeRanker, method_named
from analytics.network import EXACT, Accuracy
from kg.api.feedback import Feedback
from kg.errors import KgError
from kg.progress import log
from kg.store import matrices
from kg.store.catalog import Catalog, Selection
from kg.store.models import fair_model, is_shipped
from kg.store.snapshot import Snapshot

M = TypeVar("M", bound=Method)
DEFAULT_TOP = 20
# Best first: the default is the first that the graph has the data for, and that takes the parameters given.
PREFERRED: dict[type[Method], tuple[str, ...]] = {
    PhenotypeRanker: ("learned", "rcnet-corr"),
    GeneRanker: ("learned", "prince"),
}


def choose_method(
    snapshot: Snapshot,
    selection: Selection,
    name: str | None,
    direction: type[M],
    parameters: Mapping[str, Any],
    of_patient: bool = False,
) -> type[M]:
    """The method that was named, or else the best that applies."""
    catalog, given = snapshot.catalog, {key for key, value in parameters.items() if value is not None}
    *better, last = [method_named(one, direction) for one in ([name] if name else PREFERRED[direction])]
    chosen = next((one for one in better if applies(catalog, selection, one) and given <= {*one.parameters}), last)
    if idle := [key for key in given & {*chosen.parameters} if chosen.parameters[key].of_patients and not of_patient]:
        raise KgError(f"--{idle[0]} bears only on a patient's symptoms: leave it out.")
    if chosen.uses_all_evidence and fair_model(catalog, selection.release) is None:
        log.warning("The weights of %s have seen later releases than %s, so this is no test.", name, selection.release)
    return chosen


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
    ranker = matrices.ready(snapshot, selection, method, parameters, accuracy)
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
    """Weights must not have seen a later release. Those that ship need HPO's terms, as in their training."""
    if not method.uses_all_evidence:
        return True
    model = fair_model(catalog, selection.release)
    return model is not None and (not is_shipped(model) or catalog.annotations_as_of(selection.release) is not None)


def checked_top(top: int | None, filtered: bool = False) -> int:
    """0 means all, which is the default where a filter already chooses the rows."""
    if top is not None and top < 0:
        raise KgError("--top must be 0 (all) or more.")
    return (0 if filtered else DEFAULT_TOP) if top is None else int(top)
