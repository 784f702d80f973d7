"""genekg: which diseases does this gene set point to, and which genes may cause this disease?

>>> import kg
>>> with kg.connect() as graph:
...     graph.rank_phenotypes(["FBN1", "TGFBR1", "TGFBR2", "SMAD3"])
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from kg.errors import KgError, NoEvidenceError, ServerError

if TYPE_CHECKING:
    from kg.api.graph import Graph

__all__ = ["KgError", "NoEvidenceError", "ServerError", "connect"]

# Started in a clone, Python finds this folder before the installed package. The other three then lie beside it.
if not Path(__file__).with_name("analytics").is_dir():
    __path__.append(str(Path(__file__).parent.parent))


def connect(
    home: str | os.PathLike[str] | None = None,
    *,
    uri: str | None = None,
    username: str = "neo4j",
    password: str = "",
    database: str | None = None,
) -> "Graph":
    """The graph in `home` (default: KG_HOME), whose server starts when it is needed.

    With `uri`, or else with NEO4J_URI set, the graph is on that server, and `home` holds only its caches.
    """
    # Imported here, so that `kg --help` need not wait for NumPy and the driver.
    from kg.api.graph import Graph
    from kg.assembly.staleness import mark_stale_runs
    from kg.home import home_folder
    from kg.store.database import Address
    from kg.store.store import Store

    remote = Address(uri, username, password, database) if uri else Address.from_environment()
    return Graph(Store(home_folder(home), remote, mark_stale_runs))
