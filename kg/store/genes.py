"""Merge a gene table into the graph's genes, so that a renamed gene stays one node."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from kg.store.nodes import NodeChanges
from kg.store.schema import LIST_PROPERTIES
from kg.store.snapshot import Snapshot

Gene = dict[str, Any]


def gene_changes(snapshot: Snapshot, table: pd.DataFrame, date: str | None) -> NodeChanges:
    """What a table of this date changes about the graph's genes."""
    changes, index = NodeChanges(snapshot, "Gene"), snapshot.genes
    taken = set(table["id"]) & set(index.position)

    def same_gene(gene: Gene) -> str | None:
        """HGNC's and HPRD's ids outlive a change of Entrez id. The others count only where one side has none."""
        if gene["id"] in index.position:
            return str(gene["id"])
        lasting = (gene["id"], gene["hgnc"], gene["hprd"] and f"HPRD:{gene['hprd']}")
        for number, key in enumerate((*lasting, gene["ensembl"], gene["symbol"], *gene["previous"])):
            found = index.resolve(key) if key and index.position else None
            if found and found.id and found.id not in taken and found.note != "an alias":
                old = changes.stored(found.id)
                differ = any(old[name] and gene[name] and old[name] != gene[name] for name in ("hgnc", "hprd"))
                if number < len(lasting) or not (differ or (_has_entrez(old) and _has_entrez(gene))):
                    taken.add(found.id)
                    return found.id
        return None

    for row in table.to_numpy().tolist():
        gene = {**dict(zip(table.columns, row, strict=True)), "as_of": date}
        if key := same_gene(gene):
            changes.set(key, _merged(changes.stored(key), gene))
        else:
            changes.set(gene["id"], {name: value for name, value in gene.items() if value})
    return changes


def _has_entrez(gene: Gene) -> bool:
    return str(gene["id"]).startswith("NCBIGene:")


def _merged(stored: Gene, loaded: Gene) -> Gene:
    """The newer table's word stands, in whichever order they come. What it displaces still resolves."""
    newer, older = (loaded, stored) if (loaded["as_of"] or "") >= (stored["as_of"] or "") else (stored, loaded)
    gene = {
        name: _union(stored[name], loaded[name]) if name in LIST_PROPERTIES else newer[name] or older[name]
        for name in loaded
    }
    gene["id"] = older["id"] if _has_entrez(older) and not _has_entrez(newer) else newer["id"]
    gene["chromosome"] = stored["chromosome"] if stored["start"] else gene["chromosome"]
    for name in ("aliases", "previous"):
        gene[name] = [symbol for symbol in _union(gene[name], [older["symbol"]]) if symbol != gene["symbol"]]
    prefixes = {"id": "", "hgnc": "", "hprd": "HPRD:", "ensembl": "ENSEMBL:"}
    displaced = (
        prefix + side[name]
        for name, prefix in prefixes.items()
        for side in (newer, older)
        if side[name] not in (None, gene[name])
    )
    gene["xrefs"] = _union(gene["xrefs"], displaced)
    return gene


def _union(*lists: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(item for items in lists for item in items if item))
