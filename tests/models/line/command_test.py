"""simwarp line as a user runs it: the report, the files it writes, and its exit statuses."""
import csv
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
ROOT = Path(__file__).resolve().parents[3]
TWO_RANKS = [os.environ.get("MPIEXEC", "mpirun"), "-n", "2"]


class LineCommand(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def line(self, *words, launcher=(), status=0):
        done = subprocess.run([*launcher, PROGRAM, "line", *words], cwd=self.folder, capture_output=True,
                              text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def document(self, *words, launcher=()):
        self.line(*words, "--json", "out.json", launcher=launcher)
        return json.loads((self.folder / "out.json").read_text())

    def test_the_report_opens_with_what_was_assumed_and_balances_the_parts(self):
        self.write("line.csv", "name,cycle,mtbf,mttr\npress,3,fixed(1h),1\nweld,5.5\n")
        report = self.line("line.csv", "--warmup", "10", "--length", "90", "--seed", "7").stdout
        opening = report.split("\n\n")[0]
        for words in ("after service", "working", "7,", "90 s", "warm-up of 10 s"):
            self.assertIn(words, opening)
        self.assertIn("19 in = 17 out + 0 scrapped + 0 built in + 2 inside", report)

    def test_flags_override_the_study(self):
        self.write("study.toml", "[line]\nlength = 100\nseed = 5\nreplications = 3\n"
                                 "[[station]]\nname = 'a'\ncycle = 'exp(1)'\n")
        plain = self.document("study.toml")["results"]
        self.assertIsNotNone(plain["completed"]["ci95"])
        self.assertEqual(plain, self.document("study.toml", "--seed", "5")["results"])
        self.assertNotEqual(plain, self.document("study.toml", "--seed", "1")["results"])
        changed = self.document("study.toml", "--replications", "1", "--length", "10")["results"]
        self.assertEqual(changed["measured_seconds"], {"mean": 10, "ci95": None})

    def test_parts_lists_the_products_of_the_window_by_time_left_on_any_ranks(self):
        self.write("line.csv", "name,cycle,from\na,2.5,raw\nb,4,raw\n")
        self.write("study.toml", "[line]\nstations = 'line.csv'\nmix = ['A', '=1+1']\nwarmup = 3\nlength = 5\n")
        for launcher in ((), TWO_RANKS):
            self.line("study.toml", "--parts", "parts.csv", "--stations-per-lp", "1", "--mode", "optimistic",
                      launcher=launcher)
            rows = list(csv.reader((self.folder / "parts.csv").read_text().splitlines()))
            self.assertEqual(rows, [["part", "product", "entered", "left"], ["2", "A", "0", "4"],
                                    ["3", "'=1+1", "2.5", "5"], ["5", "A", "5", "7.5"],
                                    ["4", "'=1+1", "4", "8"]])

    def test_errors_warnings_and_deadlocks_are_told_once_on_two_ranks(self):
        self.write("bad.csv", "name,cycle\npress,soon\n")
        self.assertEqual(self.line("bad.csv", launcher=TWO_RANKS, status=2).stderr.count("'soon'"), 1)
        self.write("line.csv", "name,cycle,from,owner\ncut,1,raw\npack,1,2*cut\n")
        self.write("study.toml", "[line]\nstations = 'line.csv'\nwip_limit = 1\n")
        told = self.line("study.toml", launcher=TWO_RANKS, status=3).stderr
        self.assertEqual((told.count("'owner'"), told.count("deadlock at 1 s")), (1, 1))

    def test_a_queue_that_grows_without_end_is_in_the_report(self):
        self.write("line.csv", "name,cycle,buffer_after\na,1,inf\nb,2\n")
        self.assertIn("grows without end", self.line("line.csv", "--length", "1h").stdout)

    def test_the_generated_plants_run_alike_under_time_warp(self):
        subprocess.run([ROOT / "scripts/make-vehicle-plant", self.folder], check=True)
        for shape in ("line", "plant"):
            self.write(f"{shape}.csv", subprocess.check_output([ROOT / "scripts/make-line", shape, "1000"], text=True))
        for file in ("vehicles.toml", "line.csv", "plant.csv"):
            with self.subTest(file):
                words = (file, "--warmup", "0", "--length", "3h", "--replications", "1")
                sequential = self.document(*words)
                parallel = self.document(*words, "--mode", "optimistic", launcher=TWO_RANKS)
                self.assertGreaterEqual(len(sequential["results"]["stations"]), 1000)
                self.assertGreater(sequential["results"]["completed"]["mean"], 10)
                self.assertEqual(parallel["results"], sequential["results"])
                self.assertGreater(parallel["run"]["events_rolled_back"], 0)


if __name__ == "__main__":
    unittest.main()
