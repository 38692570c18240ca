"""Installs the Python package as users do, outside the checkout, and uses it there.  Usage: install_test.py SIMWARP"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
ROOT = Path(__file__).resolve().parents[3]
NEEDED = "pandas tomli_w scipy matplotlib pip setuptools wheel".split()
OFFLINE = ["--no-index", "--no-build-isolation", "--disable-pip-version-check", "--no-cache-dir"]


def has_what_is_needed(python):
    code = f"import importlib.util as u; exit(not all(map(u.find_spec, {NEEDED})))"
    return Path(python).exists() and subprocess.run([python, "-c", code], timeout=60).returncode == 0


PYTHON = next(filter(has_what_is_needed, [sys.executable, "/usr/bin/python3"]), None)


class Installed(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="simwarp python ")))
        shutil.copytree(ROOT / "models/python", self.folder / "source/models/python",
                        ignore=shutil.ignore_patterns("build", "*.egg-info", "__pycache__"))
        self.call(PYTHON, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
        self.python = self.folder / "venv/bin/python"

    def call(self, *command):
        environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "MPLBACKEND": "agg"}
        environment.pop("SIMWARP", None)
        done = subprocess.run(command, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=500)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}")
        return done.stdout

    def test_from_a_wheel_it_has_the_programs_version_and_does_all_that_it_promises(self):
        self.call(self.python, "-m", "pip", "wheel", *OFFLINE, "--no-deps", "source/models/python")
        [wheel] = self.folder.glob("simwarp-*.whl")
        self.assertEqual(wheel.name.split("-")[1], self.call(PROGRAM, "--version").split()[1])
        self.call(self.python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", "--no-deps", wheel)
        self.assertEqual(len(list(self.folder.glob("venv/lib/*/*/simwarp/py.typed"))), 1)
        self.assertRegex(self.call(self.python, "-B", Path(__file__).with_name("usage.py")), r"Ran \d\d tests")

    def test_from_a_git_url_it_takes_a_latin_hypercube_to_a_plot(self):
        git = ["git", "-C", "source", "-c", "user.name=test", "-c", "user.email=test@localhost"]
        for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "Add the package"]):
            self.call(*git, *words)
        url = f"git+{(self.folder / 'source').as_uri()}#subdirectory=models/python"
        self.call(self.python, "-m", "pip", "install", *OFFLINE, url)
        output = self.call(self.python, "source/models/python/examples/latin_hypercube.py", "plot.png")
        correlations = {name: float(number) for name, number in re.findall(r"\.(\w+).* (-?\d\.\d+)", output)}
        self.assertLess(correlations["mttr"], -0.4)
        self.assertGreater(correlations["buffer_after"], 0.4)
        self.assertTrue((self.folder / "plot.png").read_bytes().startswith(b"\x89PNG"))


if __name__ == "__main__":
    if PYTHON is None:
        print(f"skipped: no Python has {', '.join(NEEDED)}")
        sys.exit(77)
    unittest.main()
