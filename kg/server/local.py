"""One home's Neo4j process."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import psutil

from kg.errors import ServerError
from kg.home import replacing
from kg.progress import step
from kg.server.processes import end, has_ended, is_java_with, java_processes
from kg.server.settings import HEAP, local_settings

USERNAME = "neo4j"
ENTRY_POINT = "org.neo4j.server.CommunityEntryPoint"
JVM_OPTIONS = (
    "-XX:+UseParallelGC",
    "-XX:+ExitOnOutOfMemoryError",
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
)
BROWSER_FOLDER = "static"
START_SECONDS = 300
MIN_FREE_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Record:
    """What the last start wrote down. The ports are kept, so that bookmarks of Browser stay valid."""

    bolt_port: int = 0
    http_port: int = 0
    pid: int = 0  # set once the server answers
    wanted: bool = False  # from a launch until a stop is asked for


class LocalServer:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.folder = home / "neo4j"
        self.data = self.folder / "data"
        self.restored_data = self.folder / "data.restored"
        self.scratch = self.folder / "scratch"
        self._admin_arguments = self.folder / "admin.args"

    @property
    def pid(self) -> int:
        return self._record().pid

    @property
    def bolt(self) -> str:
        return f"bolt://127.0.0.1:{self._record().bolt_port}"

    @property
    def browser(self) -> str:
        return f"http://localhost:{self._record().http_port}/browser/"

    def started_at(self) -> float | None:
        """When its process began, if there is one."""
        with suppress(psutil.Error):
            return psutil.Process(self.pid).create_time()
        return None

    def password(self) -> str:
        file = self.home / "password"
        if not file.exists():
            with self.locked():
                if not file.exists():
                    with replacing(file) as temporary:
                        temporary.write_text(secrets.token_hex(16))
        return file.read_text().strip()

    def status(self) -> dict[str, Any]:
        process = self._process()
        if process is None:
            return {"running": False, "pid": None, "bolt": None, "browser": None}
        return {"running": True, "pid": process.pid, "bolt": self.bolt, "browser": self.browser}

    def locked(self) -> Any:
        """Held while the server is started or stopped, or its files are touched. Re-entrant."""
        from filelock import FileLock

        return FileLock(self.home / "server.lock", is_singleton=True)

    def start(self) -> None:
        """Return once the server answers, starting it if need be."""
        if self._is_started():
            self._clear_abandoned_scratch()
            return
        with self.locked():
            if self._is_started():
                return
            with step("Starting Neo4j"):
                has_moved = (process := self._process()) and not is_java_with(process.pid, self._home_argument())
                if has_moved or not self._record().wanted:  # or a stop was killed halfway, or the record is lost
                    self.stop()
                for _ in range(3):
                    if self._answers(self._process() or self._launch()):
                        return
                    if "already in use" not in self._output():  # else a port was taken meanwhile: pick again
                        break
        raise ServerError(f"Neo4j did not start: see {self.folder / 'console.log'}.")

    def stop(self, at_once: bool = False) -> None:
        with self.locked():
            process = self._process()
            if process is None:
                return
            with suppress(OSError):  # a full disk must not keep the server from stopping
                self._write(replace(self._record(), pid=0, wanted=False))
            end(process, at_once or self.is_disk_full())

    def is_disk_full(self) -> bool:
        """Neo4j then neither starts nor stops, but retries its writes for minutes."""
        return shutil.disk_usage(self.home).free < MIN_FREE_BYTES

    def admin(self, *arguments: str, failure: str) -> None:
        """Run neo4j-admin. Its arguments go through a private file, which keeps a password out of `ps`."""
        words = ("org.neo4j.cli.AdminTool", *arguments)
        with replacing(self._admin_arguments) as file:
            file.write_text("\n".join(json.dumps(word, ensure_ascii=False) for word in words), encoding="utf-8")
        try:
            command = [*self._java(), f"@{self._admin_arguments}"]
            result = subprocess.run(command, cwd=self.folder, env=self._environment(), capture_output=True)
        finally:
            self._admin_arguments.unlink()
        if result.returncode:
            lines = (result.stderr or result.stdout).decode(errors="replace").strip().splitlines()
            reasons = [line for line in lines if "--verbose" not in line] or ["no reason given"]
            raise ServerError(f"{failure} ({reasons[-1].strip()[:200]}).")

    def clear_scratch(self) -> None:
        """neo4j-admin outlives a killed command, and goes on writing or keeps the database locked."""
        for leftover in java_processes(f"@{self._admin_arguments}"):
            end(leftover, at_once=True)
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _clear_abandoned_scratch(self) -> None:
        """That of a backup or a restore that was killed. One that still runs holds the lock."""
        if self.scratch.exists():
            with suppress(TimeoutError), self.locked().acquire(blocking=False):
                self.clear_scratch()

    def _is_started(self) -> bool:
        return is_java_with(self.pid, self._home_argument())

    def prepare(self) -> None:
        """Lay out the folder and its configuration, on ports that are free now."""
        for name in ("conf", "web"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o700)
        last = self._record()
        bolt_port, http_port = _free_ports(last.bolt_port, last.http_port)
        settings = local_settings(bolt_port, http_port)
        (self.folder / "conf/neo4j.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        self._write(Record(bolt_port, http_port, wanted=True))
        self.adopt_restored_data()

    def adopt_restored_data(self) -> None:
        """Finish a restore. Its one decisive step was to name the new folder, so a killed one ends here too."""
        if self.restored_data.exists():
            shutil.rmtree(self.data, ignore_errors=True)
            shutil.rmtree(self.home / "cache", ignore_errors=True)
            self.restored_data.rename(self.data)

    def _launch(self) -> psutil.Process:
        from kg.server.browser import install_browser

        self.clear_scratch()
        self.prepare()
        install_browser(self.folder / BROWSER_FOLDER)
        initialised = self.data / "password-set"
        if not initialised.exists():
            (self.data / "dbms/auth.ini").unlink(missing_ok=True)
            self.admin("dbms", "set-initial-password", self.password(), failure="Could not set Neo4j's password")
            initialised.touch()
        command = [*self._java(), ENTRY_POINT, self._home_argument(), "--config-dir=conf", "--console-mode"]
        with (self.folder / "console.log").open("wb") as output:
            return psutil.Popen(
                command,
                cwd=self.folder,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # Ctrl-C in the command's terminal, and its closing, must not reach the server.
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),  # the same on Windows
            )

    def _answers(self, process: psutil.Process) -> bool:
        deadline = time.monotonic() + START_SECONDS
        while not has_ended(process):
            if "Started." in self._output():
                self._write(replace(self._record(), pid=process.pid))
                return True
            if self.is_disk_full():
                self.stop()
                raise ServerError(f"The disk of {self.home} is full: make room, and run the command again.")
            if time.monotonic() > deadline:
                raise ServerError(f"Neo4j is taking too long to start: see {self.folder / 'console.log'}.")
            time.sleep(0.05)
        return False

    def _java(self) -> list[str]:
        from kg.server.jars import neo4j_folder
        from kg.server.java import find_java

        classpath = os.pathsep.join((str(neo4j_folder() / "lib/*"), BROWSER_FOLDER))
        return [find_java(), f"-Xmx{os.environ.get('KG_HEAP', HEAP)}", *JVM_OPTIONS, "-cp", classpath]

    def _environment(self) -> dict[str, str]:
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("NEO4J_", "OMIM_"))}
        # Java reads paths in the locale's encoding, and the C locale has no accents.
        return {**inherited, "NEO4J_HOME": str(self.folder), "LC_ALL": "C.UTF-8"}

    def _output(self) -> str:
        return (self.folder / "console.log").read_text(errors="replace")

    def _home_argument(self) -> str:
        return f"--home-dir={self.folder}"

    def _process(self) -> psutil.Process | None:
        """Known by its folder, which follows a home that is moved. A start that was killed recorded no pid."""
        for process in java_processes(ENTRY_POINT):
            with suppress(psutil.Error):
                folder = Path(process.cwd())
                if folder == self.folder.resolve() or (
                    not folder.exists() and self._home_argument() in process.cmdline()
                ):
                    return process
        return None

    def _record(self) -> Record:
        try:
            return Record(**json.loads((self.home / "server.json").read_text()))
        except (FileNotFoundError, ValueError, TypeError):
            return Record()

    def _write(self, record: Record) -> None:
        with replacing(self.home / "server.json") as file:
            file.write_text(json.dumps(asdict(record)))


def _free_ports(*preferred: int) -> list[int]:
    """Each preferred port if it is free, or else one that the system picks."""
    probes = []
    for port in preferred:
        try:
            probes.append(socket.create_server(("127.0.0.1", port)))
        except OSError:
            probes.append(socket.create_server(("127.0.0.1", 0)))
    ports = [probe.getsockname()[1] for probe in probes]
    for probe in probes:
        probe.close()
    return ports
