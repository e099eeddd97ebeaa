"""The errors that fkg reports to its users."""


class FkgError(Exception):
    """A fault that the user can fix. Its message is one line that names the cause."""


class UnknownNameError(FkgError):
    """A name that the taxonomy does not have."""


def first_line(message: object) -> str:
    return str(message).strip().partition("\n")[0]


def last_line(message: object) -> str:
    """Where a library ends a list of attempts, or a traceback, with the cause."""
    return str(message).strip().rpartition("\n")[2].strip()
