"""Every Cypher statement: the store's own in `store`, the users' in `library`. Needs only the standard library."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def statements(file: str) -> dict[str, str]:
    """The statements of `store/<file>.cypher`, each of which follows a line `//: name`."""
    _, *parts = re.split(r"(?m)^//: (\S+)\n", (FOLDER / "store" / f"{file}.cypher").read_text(encoding="utf-8"))
    return {name: text.strip() for name, text in zip(parts[::2], parts[1::2], strict=True)}


def statement(name: str, **words: str) -> str:
    """The statement `file.name`. Cypher has no parameters for labels and types, so `«word»` stands for one of ours."""
    file, _, section = name.partition(".")
    return re.sub("«(\\w+)»", lambda match: words[match[1]], statements(file)[section])
