"""Download Neo4j's jars, each checked against its pinned checksum."""

import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from kg.errors import ServerError
from kg.home import downloads_folder, sha256
from kg.progress import step, track

NEO4J_VERSION = "5.26.30"
BROWSER_ARTIFACT = "neo4j-browser"


def neo4j_folder() -> Path:
    """A folder with the server's jars in `lib` and Browser's in `browser`, downloaded on first use."""
    folder = downloads_folder() / f"neo4j-{NEO4J_VERSION}"
    lines = Path(__file__).with_name("jars.txt").read_text().splitlines()
    pins = [line.split() for line in lines if not line.startswith("#")]
    with FileLock(f"{folder}.lock"):
        if len(list(folder.glob("*/*.jar"))) < len(pins):  # a system may clean single files out of its cache folder
            shutil.rmtree(folder, ignore_errors=True)
            with step(f"Downloading Neo4j {NEO4J_VERSION} Community (150 MB, once)"):
                _download(folder, pins)
    return folder


def _download(folder: Path, pins: list[list[str]]) -> None:
    partial = folder.with_name(f"{folder.name}.part")
    with ThreadPoolExecutor(8) as pool:
        fetched = pool.map(lambda pin: _fetch(pin[0], pin[1], partial / "repository"), pins)
        jars = list(track(fetched, len(pins), "Neo4j"))
    for jar in jars:
        target = partial / ("browser" if jar.name.startswith(BROWSER_ARTIFACT) else "lib")
        target.mkdir(exist_ok=True)
        jar.replace(target / jar.name)
    shutil.rmtree(partial / "repository")
    partial.rename(folder)


def _fetch(checksum: str, coordinates: str, repository: Path) -> Path:
    from jgo.maven import MavenContext

    group, name, version, *classifier = coordinates.split(":")
    mirror = os.environ.get("KG_MAVEN_MIRROR", "").rstrip("/")
    maven = MavenContext(repo_cache=repository, remote_repos={"mirror": mirror} if mirror else None, timeout=60)
    artifact = maven.project(group, name).at_version(version).artifact(classifier="".join(classifier))
    problem = "its checksum is wrong"
    for _ in range(3):
        try:
            jar = Path(artifact.resolve())
        except (OSError, RuntimeError) as error:
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise ServerError(
                    f"The disk of {downloads_folder()} is full: make room, or set KG_DOWNLOADS."
                ) from error
            problem = type(error).__name__
            continue
        if sha256(jar) == checksum:
            return jar
        jar.unlink()  # jgo does not write atomically, so this may be left from a killed download
    raise ServerError(f"Could not download {coordinates} ({problem}): check the network and run the command again.")
