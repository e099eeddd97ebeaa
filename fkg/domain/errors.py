"""The errors that fkg reports to its users."""


class FkgError(Exception):
    """A fault that the user can fix. Its message is one line that names the cause."""


class UnknownNameError(FkgError):
    """A name that the taxonomy does not have."""
