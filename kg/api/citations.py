"""The papers and data sources that a graph rests on."""

import re
import tomllib
from pathlib import Path

import pandas as pd

from kg.api.operation import operation
from kg.store.store import Store

CITATIONS = Path(__file__).parent.parent / "citations.toml"


@operation
def cite(store: Store, /) -> pd.DataFrame:
    """A row for each method's paper, and for each source of the files that are loaded."""
    works = tomllib.loads(CITATIONS.read_text(encoding="utf-8"))
    catalog = store.snapshot().catalog
    rows: list[tuple[str | None, ...]] = [
        (work["for"], work["reference"], work.get("doi"), None) for work in works["methods"]
    ]
    uncited = {source["file"] for source in catalog.sources}
    for work in works["data"]:
        pattern = re.compile(work["files"], re.IGNORECASE)
        sources = [source for source in catalog.sources if pattern.search(f"{source['format']}: {source['file']}")]
        if sources:
            files = dict.fromkeys(source["file"] for source in sources)
            rows.append((work["for"], work["reference"], work.get("doi"), ", ".join(files)))
            uncited -= files.keys()
    if uncited:
        rows.append(("other files", "Cite wherever these came from.", None, ", ".join(sorted(uncited))))
    return pd.DataFrame(rows, columns=["for", "reference", "doi", "files"], dtype=object)
