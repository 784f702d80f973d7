"""What has been published: releases, networks, ontologies and collections, and which of them a ranking uses."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeAlias, TypeVar

from kg.errors import KgError
from kg.names import listed

T = TypeVar("T")
Networks: TypeAlias = str | Iterable[str] | Mapping[str, float] | None


@dataclass(frozen=True)
class Release:
    """One version of a source's associations, of HPO's annotations, or of both."""

    name: str
    date: str = ""
    source: str = ""
    loaded: int = 0
    checksum: str | None = None  # of the file
    content: str | None = None  # of the associations; None if it has only annotations
    associations: int = 0
    annotations: str | None = None  # of the annotations, likewise
    ontology: str | None = None  # the version of HPO that its annotations are read with

    @property
    def order(self) -> tuple[str, int]:
        """What releases are sorted by."""
        return self.date, self.loaded


@dataclass(frozen=True)
class StoredNetwork:
    """A network of genes or of phenotypes."""

    name: str
    kind: str
    release: str | None = None  # set if it is derived from that release's annotations
    loaded: float = math.inf
    content: str | None = None
    edges: int | None = None
    tags: list[str] | None = None  # while a replacement is put in place: the `network` values of its edges


@dataclass(frozen=True)
class Selection:
    """The part of the graph that a ranking sees."""

    networks: tuple[tuple[str, float], ...]
    similarity: str | None
    release: str | None
    current: bool
    all_kinds: bool = False
    loci_before: str | None = None  # a date that hides later GWAS, beyond what the release hides

    @property
    def network(self) -> str:
        return ",".join(name if weight == 1 else f"{name}={weight:g}" for name, weight in self.networks)


def _records(kind: type[T], rows: Iterable[Mapping[str, Any]]) -> list[T]:
    """Users may have added properties of their own."""
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    return [kind(**{name: row[name] for name in names if name in row}) for row in rows]


class Catalog:
    """The records of all that is loaded."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.settings: dict[str, Any] = stored["graph"] or {}
        releases = _records(Release, ({**row, "date": str(row.get("date", ""))} for row in stored["releases"]))
        self.releases = {release.name: release for release in sorted(releases, key=lambda release: release.order)}
        networks = sorted(_records(StoredNetwork, stored["networks"]), key=lambda network: network.loaded)
        self.networks = {
            kind: {network.name: network for network in networks if network.kind == kind}
            for kind in ("interactions", "similarity")
        }
        self.ontologies = {row["name"]: row for row in sorted(stored["ontologies"], key=lambda row: row["version"])}
        self.collections = {row["name"]: row for row in sorted(stored["collections"], key=lambda row: row["loaded"])}
        self.profiles = {row["name"]: row for row in stored["profiles"]}
        self.loci = {row["name"]: row for row in stored["loci"]}
        self.models = sorted(stored["models"], key=lambda row: row["name"])
        self.diagnosis_models = sorted(stored["diagnosis_models"], key=lambda row: row["loaded"])
        self.sources: list[dict[str, Any]] = sorted(stored["sources"], key=lambda row: row["loaded"])

    def release(self, name: str) -> Release:
        """It is an error if there is none of this name."""
        return _named(self.releases, str(name), "release")

    def network(self, kind: str, name: str) -> StoredNetwork:
        return _named(self.networks[kind], name, "network" if kind == "interactions" else "similarity network")

    def hpo_versions(self) -> list[str]:
        """Oldest first."""
        return [row["version"] for row in self.ontologies.values() if row["prefix"] == "HP"]

    def is_closed(self, kind: str) -> bool:
        """The user's own table says which genes or phenotypes there are. A publisher's list does not limit them."""
        publishers = {row["publisher"] for row in self.sources if row["kind"] == kind}
        annotated = kind == "phenotypes" and self.annotations_as_of(None) is not None
        return publishers == {"table"} and not annotated

    def associations_as_of(self, name: str | None) -> list[str]:
        """Each source's newest release up to the named one."""
        return list({release.source: release.name for release in self.up_to(name) if release.content}.values())

    def annotations_as_of(self, name: str | None) -> Release | None:
        """The newest release with annotations, up to the named one."""
        return next((release for release in reversed(self.up_to(name)) if release.annotations), None)

    def cited_papers(self, name: str | None) -> set[str]:
        """The PubMed ids that the annotations as of a release were drawn from."""
        release = self.annotations_as_of(name)
        records = [
            row for row in self.sources if release and (row["kind"], row["name"]) == ("annotations", release.name)
        ]
        return {paper for row in records for paper in row.get("papers", "").split()}

    def default_network(self, kind: str) -> StoredNetwork | None:
        """The one that the user chose, or else the first loaded."""
        networks = self.networks[kind]
        return networks.get(self.settings.get(f"default_{kind}", "")) or next(iter(networks.values()), None)

    def select(
        self,
        network: Networks = None,
        similarity: str | None = None,
        release: str | None = None,
        all_kinds: bool = False,
        needs_phenotypes: bool = True,
    ) -> Selection:
        """The selection that these options of a call make."""
        release = self.release(release).name if release is not None else next(reversed(self.releases), None)
        current = all(as_of(release) == as_of(None) for as_of in (self.associations_as_of, self.annotations_as_of))
        chosen = self._similarity(similarity, release) if needs_phenotypes else None
        return Selection(self._mix(network), chosen, release, current, all_kinds)

    def up_to(self, name: str | None) -> list[Release]:
        """The releases that are no later than the named one, oldest first."""
        if name is None:
            return list(self.releases.values())
        last = self.release(name)
        return [
            release
            for release in self.releases.values()
            if release.order <= last.order or (release.date == last.date and release.source != last.source)
        ]

    def _mix(self, network: Networks) -> tuple[tuple[str, float], ...]:
        if not network:
            if (default := self.default_network("interactions")) is None:
                raise KgError("The graph has no gene network: run `kg quickstart` or `kg load interactions`.")
            return ((default.name, 1.0),)
        weights: dict[str, Any] = dict(network) if isinstance(network, Mapping) else {}
        for part in () if weights else listed(network):
            name, weighted, weight = part.partition("=")
            weights[name.strip()] = weight if weighted else 1
        return tuple(
            (self.network("interactions", name).name, _weight(name, weight)) for name, weight in weights.items()
        )

    def _similarity(self, name: str | None, release: str | None) -> str:
        network = self.network("similarity", name) if name else self.default_network("similarity")
        if network is None:
            raise KgError("The graph has no phenotype similarity: run `kg load annotations` or `kg load similarity`.")
        if network.release is None:
            return network.name
        annotated = self.annotations_as_of(release)
        if annotated is None or (name and self.release(network.release).order > annotated.order):
            raise KgError(
                f"The similarity network {network.name} comes from annotations newer than release {release}: "
                "load that release's annotations, or choose another --similarity."
            )
        return name or derived_network_name(annotated.name)


def derived_network_name(release: str) -> str:
    """The name of the similarity network that is computed from a release's annotations."""
    return f"hpo-{release}"


def _named(things: Mapping[str, T], name: str, what: str) -> T:
    if name not in things:
        raise KgError(
            f"There is no {what} {name!r}: " + (f"choose from {', '.join(things)}." if things else "none is loaded.")
        )
    return things[name]


def _weight(name: str, weight: Any) -> float:
    try:
        if 0 < float(weight) < math.inf:
            return float(weight)
    except ValueError:
        pass
    raise KgError(f"The weight of network {name} must be a positive number, as in --network {name}=0.5.")
