"""The users' queries. Each file opens with its title, then a line per parameter:

// $phenotype: "OMIM:154700"   a required parameter, with an example
// $top = 10                   one with a default
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Parameter:
    """What a query takes, with its default or an example."""

    value: Any  # the default, or an example
    required: bool


@dataclass(frozen=True)
class LibraryQuery:
    """One of the queries that users can run by name."""

    name: str
    title: str
    parameters: dict[str, Parameter]
    text: str

    def usage(self) -> list[str]:
        """Its parameters as they are written on a command line."""
        return [
            f"{name}=…" if one.required else f"[{name}={'…' if one.value is None else one.value}]"
            for name, one in self.parameters.items()
        ]

    def example(self) -> str:
        """Ready to run in Browser."""
        return inlined(self.text, {name: parameter.value for name, parameter in self.parameters.items()})


@cache
def library() -> dict[str, LibraryQuery]:
    """All the queries, by name."""
    return {file.stem: _read(file) for file in sorted(Path(__file__).parent.glob("*.cypher"))}


def _read(file: Path) -> LibraryQuery:
    title, *lines = file.read_text(encoding="utf-8").strip().split("\n")
    declared = [match for line in lines if (match := re.fullmatch(r"// \$(\w+)(:| =) (.*)", line))]
    parameters = {match[1]: Parameter(json.loads(match[3]), match[2] == ":") for match in declared}
    return LibraryQuery(file.stem, title.removeprefix("// "), parameters, "\n".join(lines[len(declared) :]))


def inlined(text: str, parameters: Mapping[str, Any]) -> str:
    """Cypher with its parameters written out. JSON's strings, numbers and lists are Cypher's too."""
    return re.sub(r"\$(\w+)", lambda match: json.dumps(parameters[match[1]]), text)
