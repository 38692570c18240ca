"""Progress in a terminal or a notebook."""
import sys


def is_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def is_watched() -> bool:
    return is_notebook() or (sys.stderr is not None and sys.stderr.isatty())


class ProgressLine:
    """One line that is written over. Notebooks obey a carriage return, but no code that clears a line."""

    def __init__(self) -> None:
        self._width = 0

    def __call__(self, text: str) -> None:
        print("\r" + text.ljust(self._width), end="", file=sys.stderr, flush=True)
        self._width = len(text)

    def clear(self) -> None:
        if self._width > 0:
            print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)
