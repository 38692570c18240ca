"""Long runs that are killed again and again.  Usage: kill_test.py CELLS SIMWARP SCRIPTS"""
import contextlib
import os
import random
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from jobs import JobCase, without_run

CELLS, SIMWARP, SCRIPTS = (Path(sys.argv.pop(1)).resolve() for _ in range(3))
PLANTS = SCRIPTS.parent / "models/plants"
KILLS = 10


def with_descendants(process):
    children = subprocess.run(["ps", "-o", "pid=", "--ppid", str(process)], capture_output=True, text=True).stdout
    return [process, *(found for child in children.split() for found in with_descendants(int(child)))]


class Kills(JobCase):
    def newest(self):
        with contextlib.suppress(OSError):  # the job removes old ones meanwhile
            return max((int(path.name) for path in self.checkpoints()), default=0)
        return 0

    def expect_unbroken_after_kills(self, *command, files=()):
        wanted = without_run(self.job(1, *command, "--mode", "sequential"))
        contents = [(self.folder / name).read_bytes() for name in files]
        saving = [*command, "--checkpoint", self.saved, "--checkpoint-every", "10ms", "--mode", "optimistic"]
        self.job(1, *saving, "--wall-limit", "1ms", status=4)
        moments = random.Random(1)
        for kill in range(KILLS):
            before = self.newest()
            ranks = (2, 1, 3, 1, 4)[kill % 5]
            job = self.start(ranks, *saving)
            deadline = time.monotonic() + 100
            while self.newest() <= before:
                if job.poll() is not None:
                    self.fail(f"the run ended before it was killed: {job.communicate()[1]}")
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.005)
            time.sleep(moments.uniform(0, 0.08))
            processes = with_descendants(job.pid)
            self.assertGreaterEqual(len(processes), ranks)
            for process in reversed(processes):
                with contextlib.suppress(ProcessLookupError):  # the launcher ends the other ranks too
                    os.kill(process, signal.SIGKILL)
            self.assertNotIn("warning", job.communicate(timeout=60)[1])
        results = self.job(2, *command, "--checkpoint", self.saved, "--mode", "optimistic")
        self.assertEqual(without_run(results), wanted)
        self.assertEqual([(self.folder / name).read_bytes() for name in files], contents)
        self.assertGreater(results["run"]["restarted_at"], 0)
        self.assertGreater(results["run"]["events_rolled_back"], 0)

    def test_cells(self):
        self.expect_unbroken_after_kills(CELLS, "--end", "2500")

    def test_a_line_of_10000_stations(self):
        with open(self.folder / "line.csv", "w") as table:
            subprocess.run([sys.executable, SCRIPTS / "make-line", "line", "10000"], stdout=table, check=True)
        self.expect_unbroken_after_kills(SIMWARP, "line", "line.csv", "--length", "8h", "--parts", "parts.csv",
                                         files=["parts.csv"])


class LongerPlants(JobCase):
    def test_a_finished_run_goes_on_to_a_longer_length(self):
        with open(self.folder / "line.csv", "w") as table:
            subprocess.run([sys.executable, SCRIPTS / "make-line", "line", "300"], stdout=table, check=True)
        for plant in ("line.csv", *(PLANTS / name / "study.toml" for name in ("bicycles", "electronics"))):
            with self.subTest(plant):
                command = [SIMWARP, "line", plant, "--warmup", "1h", "--replications", "1", "--parts", "parts.csv"]
                wanted = without_run(self.job(1, *command, "--length", "30h"))
                parts = (self.folder / "parts.csv").read_bytes()
                saving = ["--checkpoint", self.saved / Path(plant).parent.name / "run", "--mode", "optimistic"]
                self.job(1, *command, *saving, "--length", "4h")
                results = self.job(2, *command, *saving, "--length", "30h")
                self.assertEqual(without_run(results), wanted)
                self.assertEqual((self.folder / "parts.csv").read_bytes(), parts)
                self.assertEqual(results["run"]["restarted_at"], 5 * 3600)

    def test_a_plant_whose_model_depends_on_the_length_is_refused(self):
        for name, *flags in (["job-shop"], ["bicycles", "--html", "page.html"]):
            command = [SIMWARP, "line", PLANTS / name / "study.toml", *flags, "--checkpoint", self.saved / name]
            self.job(1, *command, "--warmup", "0", "--length", "4h")
            self.job(1, *command, "--warmup", "0", "--length", "8h", status=2)
            self.assertIn("had '--length 4h' where this job has '--length 8h'", self.errors)


unittest.main()
