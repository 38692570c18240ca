"""What the program's exit statuses and warnings become."""


class Error(Exception):
    """The program failed. The message is its own."""


class InputError(Error, ValueError):
    """A plant, a design or an option was refused."""


class DeadlockError(Error):
    """The model came to a standstill."""


class RunWarning(UserWarning):
    """The program warned of something, or was stopped early."""
