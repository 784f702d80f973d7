"""Messages and progress of long steps. The library logs them; the command line shows the log."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
log = logging.getLogger("kg")

SECONDS_BETWEEN_UPDATES = 3


@contextmanager
def step(title: str) -> Iterator[None]:
    """Say that a long step begins."""
    log.info("%s …", title)
    yield


def track(items: Iterable[T], total: int, title: str) -> Iterator[T]:
    """Pass `items` through, and show how far they have got: as a bar on a terminal, and otherwise in the log."""
    if total > 1 and log.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        from rich import progress
        from rich.console import Console
        from rich.markup import escape

        yield from progress.track(items, escape(title), total, console=Console(stderr=True), transient=True)
        return
    start = last = time.monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        if done < total and time.monotonic() - last > SECONDS_BETWEEN_UPDATES:
            last = time.monotonic()
            log.info("  %s: %d%%, about %.0f s to go", title, 100 * done // total, (last - start) * (total / done - 1))
