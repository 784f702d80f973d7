"""The private Java, installed from conda-forge as a user without one would get it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from kg.server import java


def test_java_installs_while_an_event_loop_runs_as_in_jupyter(tmp_path, monkeypatch):
    monkeypatch.setenv("KG_DOWNLOADS", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)

    async def cell():
        return java.find_java()

    with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop running in this thread
        installed = pool.submit(asyncio.run, cell()).result()
    assert installed.startswith(str(tmp_path))
    assert java.major_version(installed) == 21
    assert java.find_java() == installed
