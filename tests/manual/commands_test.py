"""The manual's commands work.  Usage: commands_test.py SIMWARP

A block of commands is run if it needs only the bundled plants and examples. Of the others, the flags must exist.
The pages that hold whole programs are tested in tests/examples.
"""
import functools
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from manual import FENCED, PAGES, ROOT, prose_of

SIMWARP = Path(sys.argv.pop(1)).resolve()
FLAG = re.compile(r"(?<![\w=-])--[a-z][a-z-]*")


def blocks_of(page):
    return [text for language, text in FENCED.findall(page.read_text()) if language == "sh"]


def commands_of(page):
    lines = "".join(blocks_of(page)).replace("\\\n", "").splitlines()
    return [re.sub(r"'[^']*'| #.*", "", line) for line in [*lines, *re.findall(r"`([^`\n]+)`", prose_of(page))]]


@functools.cache
def flags_of(*command):
    return set(FLAG.findall(subprocess.check_output([*command, "--help"], text=True, timeout=60)))


class Commands(unittest.TestCase):
    def test_the_blocks_that_need_only_bundled_models_run(self):
        blocks = [(page, block) for page in PAGES for block in blocks_of(page)
                  if re.search(r"models/plants/|simwarp (example|phold)", block)]
        self.assertIn(ROOT / "README.md", dict(blocks))
        for page, block in blocks:
            with self.subTest(page.name), tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                for shared in ("models", "scripts"):
                    (folder / shared).symlink_to(ROOT / shared)
                opening = 'mpirun() { command "$MPIEXEC" "$@"; }\n'
                done = subprocess.run(["bash", "-e", "-c", opening + block], cwd=folder, timeout=300, text=True,
                                      env=os.environ | {"PATH": f"{SIMWARP.parent}:{os.environ['PATH']}"},
                                      stdin=subprocess.DEVNULL, capture_output=True)
                if "libxlsxwriter" not in done.stderr:  # a build may lack it
                    self.assertEqual(done.returncode, 0, block + done.stderr)
                    self.assertNotEqual(done.stdout, "")

    def test_each_flag_is_one_that_its_command_takes(self):
        programs = {r"simwarp (example \w[\w-]*|optimize (?:buffers|wip|stock)|[a-z]+)\b": [SIMWARP],
                    r"(?:scripts/|simwarp-)benchmark() ": [sys.executable, "-B", ROOT / "scripts/benchmark"]}
        checked = 0
        for page in PAGES:
            for command in commands_of(page):
                for pattern, program in programs.items():
                    found = re.search(rf"(?<![\w/-]){pattern}(.*)", command)
                    if found and (used := set(FLAG.findall(found[2]))):
                        self.assertEqual(used - flags_of(*program, *found[1].split()), set(), f"{page}: {command}")
                        checked += 1
        self.assertGreater(checked, 20)

    def test_each_script_and_bundled_file_exists(self):
        named = {(page.name, path) for page in PAGES for command in commands_of(page)
                 for path in re.findall(r"(?<![\w/])(?:scripts|models/plants)/[\w./-]*\w", command)}
        self.assertTrue(named)
        self.assertEqual([(page, path) for page, path in named if not (ROOT / path).exists()], [])


unittest.main()
