"""Reads a page of the manual as a script."""
import os
import re
import shlex
import sys

BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
MPIRUN = f'mpirun() {{ command {shlex.quote(os.environ["MPIEXEC"])} "$@"; }}\n'


def require_shown(shown: str, printed: str) -> None:
    """In `shown`, `...` stands for anything."""
    pattern = ".*".join(r"\s+".join(map(re.escape, part.split())) for part in shown.split("..."))
    if not re.search(pattern, printed, re.DOTALL):
        sys.exit(f"the page shows\n{shown}but the program printed\n{printed}")
