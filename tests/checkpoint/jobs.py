"""Runs a program as the jobs of a chain would."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path


def without_run(results):
    return {**results, "run": {name: results["run"][name] for name in ("digest", "events_committed", "runs")}}


class JobCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.saved = self.folder / "saved"
        self.result = self.folder / "out.json"

    def start(self, ranks, *words, environment=None, **options):
        launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
        job = subprocess.Popen([*launcher, *map(str, words), "--json", self.result], cwd=self.folder, text=True,
                               env={**os.environ, **(environment or {})}, stdin=subprocess.DEVNULL,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)
        self.enterContext(job)
        self.addCleanup(job.terminate)
        return job

    def job(self, ranks, *words, status=0, **options):
        if "--checkpoint" in words and b"__asan_report_load" in Path(words[0]).read_bytes():
            self.skipTest("checkpoints need the fixed addresses that a sanitizer prevents")
        job = self.start(ranks, *words, **options)
        self.output, self.errors = job.communicate(timeout=120)
        self.assertEqual(job.returncode, status, self.errors)
        return json.loads(self.result.read_text()) if status in (0, 4) else None

    def checkpoints(self):
        """The whole ones, from the oldest on."""
        return sorted((path.parent for path in self.saved.glob("*/*/*/manifest")), key=lambda path: int(path.name))
