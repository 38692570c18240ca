"""scripts/benchmark --suite: real runs for the digests, and made-up ones for the arithmetic."""
import json
import re
import subprocess
import unittest
from pathlib import Path

from benchmark_test import SCRIPTS, SIMWARP, TINY, Benchmarking, python_command

# Stands in for a launcher and its program. It logs each turn, and reports the next runs of a list:
# (seconds, megabytes, digest) once, or for the control once for each rank.
PRETENDER = """
import json, pathlib, sys
ranks, script, *command, report = sys.argv[1:]
log = pathlib.Path(report).with_name("turns")
turn = len(log.read_text().splitlines()) if log.exists() else 0
is_control = "run_alone.py" in command[1]
with log.open("a") as turns:
    print("control" if is_control else command[command.index("--mode") + 1], ranks, file=turns)
for copy, (seconds, megabytes, digest) in enumerate(json.loads(script)[turn]):
    pathlib.Path(report + "." + str(copy) if is_control else report).write_text(json.dumps({"run": {
        "ranks": 1 if is_control else int(ranks), "wall_seconds": seconds, "digest": digest,
        "events_committed": 120, "efficiency": 1, "peak_memory_bytes": megabytes * 1e6}}))
"""


def run(seconds, megabytes=100, digest="same"):
    return [(seconds, megabytes, digest)]


class Arithmetic(Benchmarking):
    def pretend(self, turns, *arguments, status=0):
        launcher = python_command(PRETENDER, "{ranks}", json.dumps(turns))
        return self.benchmark(TINY, *arguments, launcher=launcher, status=status)

    def figure(self, simulator, ranks, measure):
        row, = (row for row in self.rows("overview.csv")
                if (row["simulator"], row["ranks"], row["measure"]) == (simulator, str(ranks), measure))
        return [round(float(row["value" + end]), 6) for end in ("", "_low", "_high")]

    def test_each_round_is_scaled_by_its_own_control(self):
        text = self.pretend([
            run(12), run(6), run(8, 150), run(4, 120), run(12) + run(24),
            run(6) + run(6), run(6, 120), run(6, 300), run(6), run(6),
            run(10), run(10), run(5, 180), run(5, 120), run(20) + run(20)], "--suite", "--repeats", "3",
            "--contestants", "optimistic,auto,control")
        order = ["sequential 1", "auto 1", "optimistic 2", "auto 2", "control 2"]
        self.assertEqual((self.out / "turns").read_text().splitlines(), order + order[::-1] + order)
        self.assertEqual(self.figure("auto", 1, "speedup"), [1, 1, 2])
        self.assertEqual(self.figure("Time Warp", 2, "speedup"), [1.5, 1, 2])
        self.assertEqual(self.figure("control", 2, "speedup"), [1.5, 1, 2])
        self.assertEqual(self.figure("Time Warp", 2, "scaled_speedup"), [2, 1, 4])
        self.assertEqual(self.figure("auto", 2, "scaled_speedup"), [4, 1, 4])
        self.assertEqual(self.figure("Time Warp", 2, "memory_ratio"), [1.8, 1.5, 3])
        overview = re.sub(" +", " ", text[text.index("Overview"):])
        self.assertIn(f"{TINY} 2.00 (1.00 to 4.00) 4.00 (1.00 to 4.00)\n", overview)
        self.assertIn(f"{TINY} 100 100 1.00 180 1.80 120 1.20\n", overview)

    def test_the_lead_over_a_baseline_is_above_1_when_this_build_is_faster(self):
        self.pretend([run(4), run(5)], "--ranks", "1", "--repeats", "1", "--baseline", Path(SIMWARP).parent)
        self.assertEqual(self.figure("baseline", 1, "lead"), [1.25] * 3)

    def test_a_baseline_with_another_digest_fails(self):
        error = self.pretend([run(1), run(1, digest="other")], "--baseline", Path(SIMWARP).parent, status=1)
        self.assertIn("baseline on 1 gave the digest other", error)

    def test_one_wrong_digest_in_the_control_fails(self):
        error = self.pretend([run(1), run(1) + run(1, digest="other")], "--contestants", "control", status=1)
        self.assertIn("control on 2 gave the digest other and same", error)

    def test_a_control_with_too_few_runs_fails(self):
        self.assertIn("1 runs of the control", self.pretend([run(1), run(1)], "--contestants", "control", status=1))

    def test_the_released_columns_stay_as_they_are(self):
        self.pretend([run(1), run(1) + run(1)], "--contestants", "control", "--repeats", "1")
        first = "format,workload,scaling,simulator,ranks,size,unit,"
        self.assertEqual(",".join(self.rows("runs.csv")[0]),
                         first + "repeat,work,seconds,process_seconds,digest,efficiency,peak_megabytes")
        self.assertEqual(",".join(self.rows("summary.csv")[0]),
                         first + "repeats,seconds,rate,rate_low,rate_high,speedup,speedup_low,speedup_high,"
                         "lead,lead_low,lead_high,efficiency,peak_megabytes,digest")


class RealRuns(Benchmarking):
    def test_the_suite_has_every_model_and_time_warp_gives_the_sequential_digests(self):
        self.benchmark("--suite", "--contestants", "optimistic,variant", "--length", "0.005", "--repeats", "1")
        runs = self.rows("runs.csv")
        models = {source.stem.replace("_", "-") for source in SCRIPTS.parent.glob("tests/benchmarks/ordinary/*.cpp")}
        expected = models - {"jobshop-array", "services-ask"} | {
            "queues", "skewed", "bulky", "vaults", "phold-a", "phold-b", "phold-c",
            "line", "plant", "line-1000", "line-400", "works", "cars"}
        self.assertEqual({run["workload"] for run in runs if run["ranks"] == "2"},
                         {f"{name} x0.005" for name in expected})
        self.assertEqual(len({run["digest"] for run in runs}), len(expected))

    def test_all_contestants_do_the_same_run(self):
        self.benchmark("--suite", "jobshop:end=60", "--repeats", "1", "--baseline", Path(SIMWARP).parent)
        runs = self.rows("runs.csv")
        plain = runs.pop(4)
        self.assertEqual(plain["simulator"], "plain")
        over_plain = {(row["simulator"], row["ranks"]): float(row["value"]) for row in self.rows("overview.csv")
                      if row["measure"] == "over_plain"}
        self.assertEqual(list(over_plain), [("sequential", "1"), ("auto", "1"), ("Time Warp", "2"), ("auto", "2")])
        self.assertAlmostEqual(over_plain["auto", "2"], float(plain["seconds"]) / float(runs[5]["seconds"]))
        self.assertEqual([(run["simulator"], run["ranks"], float(run["work"]) / 173_807) for run in runs], [
            ("sequential", "1", 1), ("baseline", "1", 1), ("variant", "1", 1), ("auto", "1", 1),
            ("Time Warp", "2", 1), ("auto", "2", 1), ("control", "2", 2)])
        self.assertEqual({run["digest"] for run in runs}, {"bd5678202fd447b5"})

    def test_each_plain_loop_simulates_what_its_model_does(self):
        for name, end in dict(cells=600, services=10, jobshop=300, epidemic=30, clinics=4000, mills=100).items():
            with self.subTest(name):
                folder = Path(SIMWARP).parent
                figure, value, *_ = subprocess.check_output([folder / f"plain-{name}", str(end)], text=True).split()
                statistic, _, field = figure.partition(".")
                report = json.loads(subprocess.run([folder / name, "--end", str(end), "--json", "-"], check=True,
                                                   capture_output=True, timeout=100).stdout)
                ours, = (row for row in report["results"]["statistics"] if row["name"] == statistic)
                self.assertAlmostEqual(float(value) / ours[field or "count"]["mean"], 1, delta=0.08)

    def test_ten_times_the_length_is_ten_times_the_work(self):
        self.benchmark(TINY, "--length", "1,10", "--ranks", "1", "--repeats", "1")
        short, long = self.rows("runs.csv")
        self.assertEqual((short["workload"], long["workload"]), (TINY, f"{TINY} x10"))
        self.assertAlmostEqual(float(long["work"]) / float(short["work"]), 10, delta=0.5)


if __name__ == "__main__":
    unittest.main()
