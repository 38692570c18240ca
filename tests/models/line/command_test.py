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

    def test_measured_times_without_a_unit_take_that_of_their_column(self):
        self.write("line.csv", "name,cycle (min)\na,replay(m.csv)\n")
        for times, completed in (("2\n", 30), ("time\n2\n", 30), ("seconds\n2\n", 1800), ("time_s\n2\n", 1800),
                                 ("2s\n", 1800)):
            self.write("m.csv", times)
            self.assertEqual(self.document("line.csv", "--length", "1h")["results"]["completed"]["mean"], completed)

    def test_totals_and_comments_are_no_stations_and_doubtful_rows_are_named(self):
        for rows, names, warning in (("a,50\nb,60\nTotal,110\nMean:,55\n# end\n", ["a", "b"], "row of totals"),
                                     ("a,50\n#old,500,1\nb,60\n", ["a", "b"], "row 4 ('#old') is skipped"),
                                     ("# line 2, as of May\na,50\n#,,x,y\n", ["a"], ""),
                                     ("#1,50\n#2,60\n", ["#1", "#2"], "taken for a station"),
                                     ("a,1\nsum,50\nb,60\n", ["a", "sum", "b"], "taken for a station")):
            self.write("line.csv", "# has name, cycle, mtbf, mttr, scrap\nname,cycle,buffer_after\n" + rows)
            done = self.line("line.csv", "--length", "1h", "--json", "-")
            self.assertEqual([station["name"] for station in json.loads(done.stdout)["results"]["stations"]], names)
            self.assertIn(warning, done.stderr)
            self.assertEqual(bool(done.stderr), bool(warning))

    def test_a_shift_of_seconds_and_a_setup_without_a_mix_are_warned_of(self):
        study = "[line]\n{}\n[[station]]\nname='a'\ncycle=60\nsetup=5\nshift='d'\n[shifts.d]\nperiod='24h'\non=[{}]"
        self.write("study.toml", study.format("", "[60, 68]"))
        told = self.line("study.toml").stderr
        self.assertIn("only 8 s in 24 h", told)
        self.assertIn("setup is not used", told)
        self.write("study.toml", study.format("mix=['A', 'B']", "['6h', '14h']"))
        self.assertEqual(self.line("study.toml", "--length", "48h").stderr, "")

    def test_a_header_of_unknown_names_is_quoted_with_the_right_ones(self):
        self.write("line.csv", "Hall 2\nStation,Cycle time,Buffer\na,1,2\n")
        told = self.line("line.csv", status=2).stderr
        for words in ("row 2", "'name' for 'Station'", "'cycle' for 'Cycle time'", "'buffer_after' for 'Buffer'"):
            self.assertIn(words, told)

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
