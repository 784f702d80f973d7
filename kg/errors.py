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
