"""The hash of assembled knowledge."""

from collections.abc import Hashable
from typing import TypeVar

from kg.analytics.knowledge import Knowledge
from kg.store.snapshot import Snapshot

K = TypeVar("K", bound=Knowledge)


def with_kept_digest(snapshot: Snapshot, key: Hashable, knowledge: K) -> K:
    """Hashing all its content would take each command a fifth of a second, so the hash is cached with the export."""
    vars(knowledge)["digest"] = snapshot.part(("digest", key), lambda: {"digest": knowledge.digest})["digest"]
    return knowledge
