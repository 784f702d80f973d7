"""What a call tells its user beside the result."""

import logging
from collections import Counter
from collections.abc import Iterable

from kg.loaders.ids.forms import Resolution
from kg.progress import log

LISTED_IDS = 25


class Feedback:
    """Goes to the log as it comes, and is kept for the result."""

    def __init__(self, is_quiet: bool = False) -> None:
        """A quiet one logs nothing, for queries that the product makes itself."""
        self._is_quiet = is_quiet
        self.ids: list[Resolution] = []
        self.notes: list[str] = []
        self.reading: list[str] = []

    def note(self, text: str) -> None:
        """Something that needs the user's attention."""
        self.notes.append(text)
        self._log(logging.WARNING, text)

    def note_each(self, texts: list[str], more: str) -> None:
        """All are kept, and a long list is cut short in the log."""
        for text in texts[:LISTED_IDS]:
            self.note(text)
        if rest := texts[LISTED_IDS:]:
            self.notes += rest
            self._log(logging.WARNING, f"{len(rest):,} {more}")

    def say_how_read(self, text: str) -> None:
        """How a file or a region was understood."""
        self.reading.append(text)
        self.notes.append(text)
        self._log(logging.INFO, text)

    def tell(self, resolutions: Iterable[Resolution]) -> None:
        """What became of some ids. A long list is cut down to the doubtful ones and a count."""
        resolutions = list(dict.fromkeys(resolutions))
        self.ids += resolutions
        doubtful = [one for one in resolutions if one.status not in ("used", "left out")]
        for one in resolutions if len(resolutions) <= LISTED_IDS else doubtful[:LISTED_IDS]:
            self._log(logging.WARNING if one in doubtful[:LISTED_IDS] else logging.INFO, str(one))
        if len(resolutions) > LISTED_IDS:
            counts = Counter(one.status for one in resolutions)
            summary = ", ".join(f"{count:,} {status}" for status, count in counts.items())
            self._log(logging.WARNING if doubtful else logging.INFO, f"{len(resolutions):,} ids: {summary}")

    def _log(self, level: int, text: str) -> None:
        if not self._is_quiet:
            log.log(level, "%s", text)
