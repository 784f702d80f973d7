"""How a costly set-up is kept between calls, by whoever has a place to keep it."""

from collections.abc import Callable
from typing import Any, TypeAlias

Arrays: TypeAlias = dict[str, Any]
# Takes a key that names a computation by the content of its inputs, and may return a kept result.
Memo: TypeAlias = Callable[[str, Callable[[], Arrays]], Arrays]


def forgetful(key: str, compute: Callable[[], Arrays]) -> Arrays:
    """The memo that keeps nothing."""
    return compute()
