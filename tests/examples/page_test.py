"""page_test.py PAGE PROGRAMS: runs the page's commands, with its programs as they were built in that folder.

A `text` block must match what the `sh` block before it printed. Commands may fail only if the page shows that.
"""
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import BLOCK, MPIRUN, require_shown

blocks = BLOCK.findall(Path(sys.argv[1]).read_text())
compared = 0
with tempfile.TemporaryDirectory() as folder:
    for (language, name, text), (next_language, _, shown) in zip(blocks, [*blocks[1:], ("", "", "")]):
        if language == "cpp":
            (Path(folder) / Path(name).stem).symlink_to(Path(sys.argv[2]) / Path(name).stem)
        if language != "sh" or (text.startswith("gdb") and not shutil.which("gdb")):
            continue
        done = subprocess.run(["bash", "-e", "-c", MPIRUN + text], cwd=folder, timeout=120, text=True,
                              env={**os.environ, "DEBUGINFOD_URLS": ""},  # or gdb may look for symbols on the web
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if text.startswith("gdb") and "ptrace" in done.stdout:
            continue
        if next_language == "text":
            require_shown(shown, done.stdout)
            compared += 1
        elif done.returncode != 0:
            sys.exit(f"{text}failed:\n{done.stdout}")
if compared == 0 or compared < sum(language == "cpp" for language, _, _ in blocks):
    sys.exit("the page has a program whose output it does not show")
