"""What every verb shares: one kind of error, and a fresh start if a load is published under it."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import wraps
from io import IOBase
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from neo4j.exceptions import DriverError, Neo4jError

from kg.analytics.errors import AnalysisError
from kg.errors import KgError
from kg.loaders.reading.report import InputError
from kg.loaders.reading.source import Source
from kg.progress import signs_of_life
from kg.store.snapshot import GraphChanged
from kg.store.store import Store

P = ParamSpec("P")
R = TypeVar("R")
File: TypeAlias = str | os.PathLike[str] | Source
ATTEMPTS = 20


@dataclass
class _Watched:
    stream: Callable[[Any], None]
    was_called: bool = False

    def __call__(self, rows: Any) -> None:
        self.was_called = True
        self.stream(rows)


def operation(verb: Callable[Concatenate[Store, P], R]) -> Callable[Concatenate[Store, P], R]:
    """Make a function one of the API's verbs."""

    @wraps(verb)
    def run(store: Store, /, *arguments: Any, **options: Any) -> R:
        arguments = tuple(map(_repeatable, arguments))
        options = {name: _repeatable(value) for name, value in options.items()}
        if stream := options.get("stream"):
            options["stream"] = stream = _Watched(stream)
        for _ in range(ATTEMPTS):
            if stream and stream.was_called:  # starting again would repeat the rows that are out
                raise KgError("A load or a restore changed the graph, so these rows are not all: run it again.")
            try:
                with signs_of_life():
                    return verb(store, *arguments, **options)
            except GraphChanged:
                continue
            except (InputError, AnalysisError) as error:
                raise KgError(str(error)) from None
            except (Neo4jError, DriverError) as error:
                if "Bookmark" not in str(getattr(error, "code", "")):
                    raise store.database.explain(error) from error
                store.database.close()  # the driver remembers a write that a restore has undone
            except OSError as error:
                raise KgError.from_os_error(error) from error
        raise KgError("The graph keeps changing: try again when the loads have finished.")

    return run


def source_of(file: File) -> Source:
    """A path as a source of text."""
    return file if isinstance(file, Source) else Source(Path(file).expanduser())


def _repeatable(value: Any) -> Any:
    return list(value) if isinstance(value, Iterator) and not isinstance(value, IOBase) else value
