"""Messages and progress of long steps. The library logs them; the command line shows the log."""

import logging
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
log = logging.getLogger("kg")

SECONDS_BETWEEN_UPDATES = 2


class _Silence(logging.Filter):
    """Since when the user has heard nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.since, self.bars, self.watcher = time.monotonic(), 0, threading.Lock()

    def filter(self, record: logging.LogRecord) -> bool:
        self.since = time.monotonic()
        return True


_silence = _Silence()
log.addFilter(_silence)


@contextmanager
def step(title: str) -> Iterator[None]:
    """Say that a long step begins."""
    log.info("%s …", title)
    with signs_of_life():
        yield


@contextmanager
def signs_of_life() -> Iterator[None]:
    """Break the silence of work that cannot be counted, such as one long statement; less often if it goes on."""
    if not log.isEnabledFor(logging.INFO) or not _silence.watcher.acquire(blocking=False):
        yield
        return
    finished, start = threading.Event(), time.monotonic()

    def watch() -> None:
        while not finished.wait(0.25):
            now = time.monotonic()
            patience = SECONDS_BETWEEN_UPDATES + min((now - start) / 10, 5)
            if not _silence.bars and now - max(start, _silence.since) > patience:
                log.info("  still working, after %.0f s", now - start)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        _silence.watcher.release()


def track(items: Iterable[T], total: int, title: str) -> Iterator[T]:
    """Pass `items` through, and show how far they have got: as a bar on a terminal, and otherwise in the log."""
    if total > 1 and log.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        yield from _with_bar(items, total, title)
        return
    start = last = time.monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        if done < total and time.monotonic() - last > SECONDS_BETWEEN_UPDATES:
            last = time.monotonic()
            log.info("  %s: %d%%, about %.0f s to go", title, 100 * done // total, (last - start) * (total / done - 1))


def _with_bar(items: Iterable[T], total: int, title: str) -> Iterator[T]:
    from rich.markup import escape
    from rich.progress import Progress

    _silence.bars += 1
    try:
        # Rows that are printed meanwhile must still reach a file that standard output leads to.
        with Progress(console=_console(), transient=True, redirect_stdout=False) as bar:
            yield from bar.track(items, total, description=escape(title))
    finally:
        _silence.bars -= 1


@cache
def _console() -> Any:
    """One for all bars, so that one may appear within another."""
    from rich.console import Console

    return Console(stderr=True)
