"""Neo4j serves only what is inside Browser's own jar, so each home has a copy with our style and guide in it."""

import shutil
import textwrap
import zipfile
from pathlib import Path

from cypher.guide import browser_files
from kg.server.jars import neo4j_folder


def install_browser(folder: Path) -> None:
    jar = folder / "browser.jar"
    shutil.copyfile(next((neo4j_folder() / "browser").glob("*.jar")), jar)
    with zipfile.ZipFile(jar, "a") as archive:
        for name, text in browser_files().items():
            archive.writestr(f"browser/genekg/{name}", text)
    # Java spells an accent in a class path's address otherwise than Jetty, which then refuses to serve the jar.
    # An address in a manifest is taken as it is written.
    address = "\n ".join(textwrap.wrap(jar.as_uri(), 58, break_on_hyphens=False))
    with zipfile.ZipFile(folder / "lib/browser.jar", "w") as link:
        link.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\nClass-Path: {address}\n")
