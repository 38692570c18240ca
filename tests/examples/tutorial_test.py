"""Follows docs/models/tutorial.md as a reader would, with an empty home folder and this build as the checkout's.

A fenced block with a file name after its language is saved, an `sh` block is run, and a `text` block must
match what the block before it printed. In a `text` block, `...` stands for anything.
"""
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import BLOCK, MPIRUN, require_shown

PAGE = Path(__file__).resolve().parents[2] / "docs/models/tutorial.md"


def follow(home):
    folder = home / "simwarp"
    folder.mkdir()
    (folder / "build").symlink_to(os.environ["SIMWARP_BUILD"])
    tools = f'cmake() {{ command {shlex.quote(os.environ["CMAKE"])} "$@"; }}\n{MPIRUN}'
    environment = {**os.environ, "HOME": str(home), "CXXFLAGS": "-Wall -Wextra -Werror"}
    printed = ""
    compared = 0
    for language, name, text in BLOCK.findall(PAGE.read_text()):
        if name:
            (folder / name).write_text(text)
        elif language == "sh":
            done = subprocess.run(["bash", "-e", "-c", f"{tools}{text}pwd > ~/folder"], cwd=folder, timeout=300,
                                  env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            printed = done.stdout
            if done.returncode != 0:
                sys.exit(f"{text}failed:\n{printed}")
            folder = Path((home / "folder").read_text().rstrip("\n"))
        elif language == "text":
            require_shown(text, printed)
            compared += 1
        else:
            sys.exit(f"this block is neither saved nor run:\n{text}")
    if compared == 0:
        sys.exit("the page shows no output")


with tempfile.TemporaryDirectory() as temporary:
    follow(Path(temporary))
