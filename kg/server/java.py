"""Find a Java that Neo4j supports, or install a private one."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from kg.errors import ServerError
from kg.home import downloads_folder
from kg.progress import step

SUPPORTED_VERSIONS = (17, 21)


def find_java() -> str:
    java_home = os.environ.get("JAVA_HOME")
    for java in (java_home and shutil.which("java", path=Path(java_home, "bin")), shutil.which("java")):
        if java and major_version(java) in SUPPORTED_VERSIONS:
            return java
    return _private_java()


def major_version(java: str) -> int | None:
    try:
        banner = subprocess.run([java, "-version"], capture_output=True, text=True, timeout=30).stderr
    except (OSError, subprocess.TimeoutExpired):
        return None
    match = re.search(r'version "(\d+)', banner)
    return int(match[1]) if match else None


def _private_java() -> str:
    prefix = downloads_folder() / "java-21"
    finished = prefix / "installed"
    with FileLock(f"{prefix}.lock"):
        if not finished.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            with step("Installing a private Java 21 from conda-forge (240 MB, once)"):
                _install(prefix)
            finished.touch()
    folders = (prefix / "lib/jvm/bin", prefix / "Library/lib/jvm/bin")
    java = shutil.which("java", path=os.pathsep.join(map(str, folders)))
    if java is None:
        raise ServerError(f"The Java in {prefix} is damaged: delete that folder and run the command again.")
    return java


def _install(prefix: Path) -> None:
    import asyncio

    import rattler

    packages = prefix / "packages"

    async def solve_and_install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            ["openjdk=21"],
            gateway=rattler.Gateway(cache_dir=packages),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=packages, show_progress=False, execute_link_scripts=False)

    try:
        # On a thread of its own, as Jupyter already runs an event loop on the caller's.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, solve_and_install()).result()
    except Exception as error:  # rattler's errors share no base class
        raise ServerError(
            f"Could not download Java ({type(error).__name__}): check the network, or install Java 17 or 21."
        ) from error
    shutil.rmtree(packages, ignore_errors=True)
