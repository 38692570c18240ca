"""scripts/benchmark on tiny workloads, and the SimPy twins against simwarp. No speed is judged here."""
import csv
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
SIMWARP = os.environ["SIMWARP"]
LAUNCHER = shlex.quote(os.environ["MPIEXEC"]) + " -n {ranks}"
TINY = "phold-a:lps=16,end=20"

sys.path.insert(0, str(SCRIPTS))
from benchmarking.planning import python_with  # noqa: E402

# Stands in for a launcher and simwarp together. Its arguments: ranks, seconds of each run in turn, digest.
PRETENDER = """
import json, pathlib, sys
ranks, seconds, digest = sys.argv[1:4]
report = pathlib.Path(sys.argv[-1])
with open(report.with_name("turns"), "a+") as turns:
    turn = turns.tell()
    turns.write(ranks)
report.write_text(json.dumps({"run": {
    "ranks": int(ranks), "wall_seconds": float(seconds.split(",")[turn]), "digest": digest,
    "events_committed": 120, "efficiency": 1, "peak_memory_bytes": 1}}))
"""


def python_command(code, *arguments):
    return shlex.join([sys.executable, "-c", code, *arguments])


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="simwarp benchmark ")
        self.addCleanup(folder.cleanup)
        self.out = Path(folder.name)

    def call(self, *command, status=0):
        done = subprocess.run(command, capture_output=True, text=True, timeout=200)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done.stdout if status == 0 else done.stderr


class Benchmarking(InFolder):
    def benchmark(self, *arguments, launcher=LAUNCHER, status=0):
        return self.call(sys.executable, SCRIPTS / "benchmark", "--program", SIMWARP, "--out", self.out,
                         "--launcher", launcher, *arguments, status=status)

    def rows(self, name):
        with (self.out / name).open() as file:
            return list(csv.DictReader(file))


class Benchmark(Benchmarking):
    def pretend(self, seconds, *arguments, digest="same", status=0):
        launcher = python_command(PRETENDER, "{ranks}", seconds, digest)
        return self.benchmark(TINY, *arguments, launcher=launcher, status=status)

    def test_any_program_can_be_studied_without_simwarp_itself(self):
        model = shlex.quote(SIMWARP) + " phold --lps {lps}"
        self.benchmark("--model", model, "--lps", "16", "--end", "10", "--length", "2", "--scaling", "both",
                       "--repeats", "1", "--program", "nowhere")
        runs = self.rows("runs.csv")
        self.assertEqual([(run["workload"], run["scaling"], run["ranks"], run["size"]) for run in runs], [
            ("simwarp x2", *row) for row in (("strong", "1", "16"), ("strong", "2", "16"), ("weak", "1", "32"),
                                             ("weak", "1", "16"), ("weak", "2", "32"))])
        alone = json.loads(self.call(SIMWARP, "phold", "--lps", "32", "--end", "20", "--json", "-"))
        self.assertEqual(runs[-1]["digest"], alone["run"]["digest"])

    def test_a_model_that_cannot_be_studied_is_refused(self):
        for *words, complaint in (("--model", "true {lps}", "give its value with --lps"),
                                  ("--model", "true", "--scaling", "weak", "needs a {lps}"),
                                  ("--model", "true", "--lps", "4", "needs a {lps}"),
                                  ("--model", "true", "--length", "2", "needs the --end"),
                                  ("--model", "true {towns}", "has {towns}"), ("--model", "", "needs a command"),
                                  ("--model", "./nowhere", "there is no program"), ("--lps", "4", "for --model")):
            self.assertIn(complaint, self.benchmark(*words, status=2))
        self.assertIn("does it call simwarp::run", self.benchmark("--model", "true", status=1))

    def test_weak_scaling_grows_the_model_and_checks_each_size_against_the_sequential_engine(self):
        self.benchmark(TINY, "--scaling", "both", "--repeats", "1")
        runs = self.rows("runs.csv")
        self.assertEqual([(run["scaling"], run["ranks"], run["size"]) for run in runs], [
            ("strong", "1", "16"), ("strong", "2", "16"),
            ("weak", "1", "32"), ("weak", "1", "16"), ("weak", "2", "32")])
        self.assertEqual(len({run["digest"] for run in runs}), 2)
        self.assertEqual(len(list(self.out.glob("*.svg"))), 2 if python_with("matplotlib") else 0)

    def test_stations_count_operations_and_the_queue_counts_customers(self):
        twins = ["--simpy"] if python_with("simpy") else []
        self.benchmark("line:stations=1,hours=10,simpy_hours=10", "plant:stations=100,hours=1",
                       "mm1:end=5000,simpy_end=5000", "--ranks", "1", "--repeats", "1", *twins)
        expected = {"line": 10 * 3600 / 63, "plant": 4500, "mm1": 4500}
        runs = self.rows("runs.csv")
        self.assertEqual(len(runs), 5 if twins else 3)
        for run in runs:
            self.assertAlmostEqual(float(run["work"]) / expected[run["workload"].split(":")[0]], 1, delta=0.2)

    def test_rounds_alternate_and_the_figure_is_the_median_of_their_ratios(self):
        peer = python_command("print('warming up, 1 a second; done, 20 a second')")
        self.pretend("4,2,1,8,6,6", "--repeats", "3",
                     "--peer", "Other", peer, r"(?P<rate>\d+) a second")
        self.assertEqual((self.out / "turns").read_text(), "122112")
        _, other, parallel = self.rows("summary.csv")
        self.assertEqual([float(parallel["speedup" + end]) for end in ("", "_low", "_high")], [2, 1, 8])
        self.assertAlmostEqual(float(other["rate"]), 20)
        self.assertAlmostEqual(float(other["lead"]), 1)

    def test_a_peer_gets_the_size_and_ranks_of_each_run(self):
        peer = python_command("import sys; print(*sys.argv[1:])", "{lps_per_rank}", "{ranks}", "{nodes}")
        self.pretend("1,1", "--repeats", "1", "--ranks-per-node", "1",
                     "--peer", "Other", peer, r"(?P<work>\d+) (?P<seconds>\d+) \d")
        self.assertEqual([(row["ranks"], row["rate"]) for row in self.rows("summary.csv")
                          if row["simulator"] == "Other"], [("1", "16.0"), ("2", "4.0")])

    def test_digests_that_differ_fail_the_benchmark_and_the_runs_so_far_are_kept(self):
        self.assertIn("digest", self.pretend("1,1", digest="of {ranks}", status=1))
        self.assertEqual(len(self.rows("runs.csv")), 2)
        self.assertIn("already holds results", self.benchmark(TINY, status=2))

    def test_a_launcher_that_starts_too_few_ranks_is_noticed(self):
        self.assertIn("1 ranks and not 2", self.benchmark(TINY, launcher="env RANKS={ranks}", status=1))

    def test_a_peer_that_fails_hangs_or_says_nothing_is_an_error(self):
        for code, cause in (("exit(3)", "status 3"), ("import time; time.sleep(60)", "more than 3 s"),
                            ("print('done')", "finds no number")):
            (self.out / "runs.csv").unlink(missing_ok=True)
            error = self.pretend("1,1,1", "--timeout", "3", "--peer", "Other", python_command(code),
                                 r"(?P<rate>\d+)", status=1)
            self.assertIn(cause, error)

    def test_wrong_arguments_are_refused_before_anything_runs(self):
        for arguments, cause in (
                (["phold"], "phold-a"), (["line:station=5"], "stations"), (["line:stations=2.5"], "whole"),
                (["line:hours=long"], "'long'"), (["plant:stations=150"], "multiple of 100"),
                (["--ranks", "1,0"], "'0'"), (["--launcher", "mpirun"], "{ranks}"),
                (["--launcher", "no-such-launcher {ranks}"], "no-such-launcher"),
                (["--peer", "=A1", "true", ""], "plain name"), (["--peer", "P", "true {lp}", ""], "{lp}"),
                (["--peer", "P", "true", r"(\d+)"], "named rate"),
                (["--contestants", "auto,fast"], "'fast'"), (["--length", "1,0"], "'0'"),
                (["--length", "inf"], "'inf'"), (["--baseline", "no-such-build"], "no-such-build/simwarp"),
                (["cells", "--program", "true"], "SIMWARP_TESTS=ON"),
                (["--suite", "--peer", "control", "true", ""], "plain name")):
            self.assertIn(cause, self.benchmark(*arguments, status=2))
            self.assertFalse((self.out / "runs.csv").exists())


@unittest.skipUnless(python_with("simpy"), "needs SimPy")
class Twins(InFolder):
    def twin(self, script, figure, *arguments):
        command = [python_with("simpy"), SCRIPTS / "twins" / script, *arguments]
        return statistics.mean(json.loads(self.call(*command, "--seed", seed))[figure] for seed in "12")

    def simwarp(self, *arguments):
        self.call(SIMWARP, *arguments, "--json", self.out / "report.json")
        return json.loads((self.out / "report.json").read_text())["results"]

    def test_the_line_delivers_as_much_as_simwarps(self):
        table = self.out / "line.csv"
        table.write_text(self.call(sys.executable, SCRIPTS / "make-line", "line", "4"))
        ours = self.simwarp("line", table, "--length", "5000h")["throughput_per_hour"]["mean"]
        theirs = self.twin("line.py", "throughput_per_hour", "--stations", "4", "--hours", "300")
        self.assertAlmostEqual(theirs / ours, 1, delta=0.01)

    def test_customers_stay_as_long_as_in_simwarps_queue(self):
        ours = self.simwarp("example", "mm1", "--end", "2e6")["statistics"][0]["mean"]["mean"]
        self.assertAlmostEqual(self.twin("mm1.py", "mean_stay", "--end", "1e5") / ours, 1, delta=0.15)


if __name__ == "__main__":
    unittest.main()
