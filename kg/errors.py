"""The errors that the public interface raises."""


class KgError(Exception):
    """Something the user can put right. The message is one sentence that says how."""

    @classmethod
    def from_os_error(cls, error: OSError) -> "KgError":
        """An error of the system, in words that say what to do."""
        return cls(f"Cannot use {error.filename or 'the disk'}: {error.strerror or error}.")


class NoEvidenceError(KgError):
    """The graph holds nothing that bears on the query, so any ranking would be arbitrary."""


class ServerError(KgError):
    """Neo4j cannot be started, reached or used."""


class NameTakenError(KgError):
    """Saving would replace another gene set."""


class ManySetsError(KgError):
    """A file has more gene sets than the caller wants to rank at once. `sizes` has each one's, by its name."""

    def __init__(self, sizes: dict[str, int]) -> None:
        super().__init__(f"The file has {len(sizes):,} gene sets: pick one.")
        self.sizes = sizes
