"""Messages and progress of long steps. The library logs them; the command line shows the log."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
log = logging.getLogger("kg")

SECONDS_BETWEEN_UPDATES = 3


@contextmanager
def step(title: str) -> Iterator[None]:
    log.info("%s …", title)
    yield


def track(items: Iterable[T], total: int, title: str) -> Iterator[T]:
    """Pass `items` through, and say every few seconds how far they have got."""
    last = time.monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        if done < total and time.monotonic() - last > SECONDS_BETWEEN_UPDATES:
            last = time.monotonic()
            log.info("  %s: %d%%", title, 100 * done // total)
