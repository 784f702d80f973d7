"""Neo4j serves Browser from one place on its class path, so each home has a copy with our style and guide in it."""

import shutil
import zipfile
from pathlib import Path

from kg.cypher.guide import browser_files
from kg.server.jars import neo4j_folder


def install_browser(folder: Path) -> None:
    """Unpacked, because Jetty takes the files of a jar whose path has an accent for aliases, and refuses them."""
    jar = next((neo4j_folder() / "browser").glob("*.jar"))
    unpacked = folder / f"{jar.stem}.unpacked"
    if not unpacked.exists():
        shutil.rmtree(folder, ignore_errors=True)
        with zipfile.ZipFile(jar) as archive:
            archive.extractall(folder, [name for name in archive.namelist() if name.startswith("browser/")])
        (folder / "browser/genekg").mkdir()
        unpacked.touch()
    for name, text in browser_files().items():
        (folder / "browser/genekg" / name).write_text(text, encoding="utf-8")
