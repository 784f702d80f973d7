"""Lists of names, as users give them."""

from collections.abc import Iterable


def listed(names: str | Iterable[str] | None) -> list[str]:
    """One name or several, each of which may be a list with commas."""
    texts = [names] if isinstance(names, str) else names or ()
    return [name.strip() for text in texts for name in text.split(",")]
