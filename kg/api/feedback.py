"""What a call tells its user beside the result."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import pandas as pd

from kg.progress import log
from loaders.ids import Resolution

LISTED_IDS = 25


class Feedback:
    """Goes to the log, and into the result's `attrs` as `ids`, `notes` and `reading`."""

    def __init__(self) -> None:
        self.ids: list[Resolution] = []
        self.notes: list[str] = []
        self.reading: list[str] = []

    def note(self, text: str) -> None:
        """Something that needs the user's attention."""
        self.notes.append(text)
        log.warning("%s", text)

    def say_how_read(self, text: str) -> None:
        """How a file or a region was understood."""
        self.reading.append(text)
        self.notes.append(text)
        log.info("%s", text)

    def tell(self, resolutions: Iterable[Resolution]) -> None:
        """What became of some ids. A long list is cut down to the doubtful ones and a count."""
        resolutions = list(dict.fromkeys(resolutions))
        self.ids += resolutions
        doubtful = [one for one in resolutions if one.status not in ("used", "left out")]
        for one in resolutions if len(resolutions) <= LISTED_IDS else doubtful[:LISTED_IDS]:
            (log.info if one.status in ("used", "left out") else log.warning)("%s", one)
        if len(resolutions) > LISTED_IDS:
            counts = Counter(one.status for one in resolutions)
            summary = ", ".join(f"{count:,} {status}" for status, count in counts.items())
            (log.warning if doubtful else log.info)("%s ids: %s", f"{len(resolutions):,}", summary)

    def attach(self, frame: pd.DataFrame, **more: Any) -> pd.DataFrame:
        frame.attrs = {"ids": _Shared(map(vars, self.ids)), "notes": self.notes, "reading": self.reading}
        frame.attrs.update(more.items())
        return frame


class _Shared(list[dict[str, Any]]):
    """pandas deep-copies `attrs` in every operation, which thousands of ids would make slow."""

    def __deepcopy__(self, memo: Any) -> "_Shared":
        return self
