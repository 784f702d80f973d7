"""kg serve."""

import socket
from typing import Annotated

import typer

import kg
from kg.cli.common import say
from kg.errors import KgError
from kg.web.guard import LOOPBACK_NAMES
from kg.web.workers import Site, run_workers

DEFAULT_PORT = 8765


def serve(
    port: Annotated[int | None, typer.Option(help=f"Default: {DEFAULT_PORT}, or a free one.", min=0, max=65535)] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. There is no login, so widen it with care.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(help="Another name under which browsers may reach it.")
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Do not let users save gene sets.")] = False,
    workers: Annotated[
        int, typer.Option(help="Processes that answer. Each needs a core and its own memory.", min=1, max=32)
    ] = 2,
) -> None:
    with kg.connect() as graph:
        graph.choices()  # an empty graph is refused here, with what to do
        listener = _listen(host, port)
        name = "localhost" if host == "127.0.0.1" else f"[{host}]" if ":" in host else host
        print(
            f"The web tool is at http://{name}:{listener.getsockname()[1]}/ (API: /openapi.json). Ctrl-C stops it.",
            flush=True,
        )
        if host not in LOOPBACK_NAMES:
            say("It has no login: anyone who can reach this address can query the graph.")
        run_workers(graph, Site(listener, (host, *(allow_host or ())), can_save=not read_only), workers)


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for attempt in (DEFAULT_PORT, 0) if port is None else (port,):
        try:
            listener = socket.create_server((host, attempt), family=family)
        except OSError as error:
            problem = error.strerror
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each answer waits 40 ms for an ACK
            return listener
    raise KgError(f"Cannot listen on {host} ({problem}): choose another --host or --port.")
