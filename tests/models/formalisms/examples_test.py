"""The examples of the two layers, run as users run them, against answers worked out here."""

import csv
import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path

PROGRAM = sys.argv.pop(1)


class Example(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, *words, ranks=1):
        launcher = [os.environ.get("MPIEXEC", "mpirun"), "-n", str(ranks)] if ranks > 1 else []
        mode = ["--mode", "optimistic"] if ranks > 1 else []
        command = [*launcher, PROGRAM, *map(str, words), *mode, "--json", "out.json"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120)

    def example(self, *words, ranks=1):
        done = self.call("example", *words, ranks=ranks)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads((self.folder / "out.json").read_text()) | {"text": done.stdout}

    def assert_close(self, figure, wanted, share=1e-9):
        self.assertLessEqual(abs(figure["mean"] - wanted), share * wanted, (figure, wanted))

    def assert_same(self, got, wanted):
        self.assertEqual(got["results"], wanted["results"])
        self.assertEqual(got["run"]["digest"], wanted["run"]["digest"])

    def assert_refused(self, reason, *words):
        done = self.call("example", *words)
        self.assertEqual(done.returncode, 2, words)
        self.assertIn(reason, done.stderr)


class Fly(Example):
    def fly(self, gap, first, second, fly, *more, ranks=1):
        return self.example("fly", "--gap", gap, "--walkers", f"{first},{second}", "--fly", fly, *more,
                            ranks=ranks)

    def test_the_fly_covers_its_speed_times_the_time_to_the_meeting(self):
        cases = [(12, 4, 2, 15), (0, 4, 2, 15), (12, 0, 2, 15), (12, 4, 0, 15), (12, 4, 2, 4.000000000000001),
                 (12, 2, 4, 4.000001), (12, 3, 3, 3.0000001), (12, 1, 1, 1e3), (12, 1, 1, 1e12),
                 (1e300, 4, 2, 15), (1e-300, 4, 2, 15), (12, 4e-300, 2e-300, 15e-300),
                 (12, 4e300, 2e300, 15e300), (1, 1e-200, 1, 2), (1e-300, 1e-300, 0, 1e300)]
        draw = random.Random(1)
        for _ in range(int(10 * float(os.environ.get("SIMWARP_SOAK", 1)))):
            unit = 10 ** draw.uniform(-100, 100)
            first, second = (unit * 10 ** draw.uniform(-6, 0) for _ in range(2))
            fly = max(first, second) * (1 + 10 ** draw.uniform(-12, 5))
            cases.append((10 ** draw.uniform(-100, 100), first, second, fly))
        for case in cases:
            with self.subTest(case):
                gap, first, second, fly = map(Fraction, case)
                self.assert_close(self.fly(*case)["results"]["flown"], float(fly * gap / (first + second)))

    def test_each_turn_is_where_the_fly_reaches_a_walker(self):
        turns = re.findall(r"time (\S+), position (\S+)", self.fly(12, 4, 2, 15, "--show-turns")["text"])
        self.assertGreater(len(turns), 20)
        now = Fraction(0)
        for number, (time, position) in enumerate(turns):
            now += (12 - 6 * now) / (15 + (4 if number % 2 else 2))
            self.assertAlmostEqual(float(time), now, 4)
            self.assertAlmostEqual(float(position), 4 * now if number % 2 else 12 - 2 * now, 3)

    def test_ranks_and_the_rollback_check_change_nothing(self):
        wanted = self.fly(12, 4, 2, 15)
        self.assert_same(self.fly(12, 4, 2, 15, ranks=3), wanted)
        self.assert_same(self.fly(12, 4, 2, 15, "--check-rollback"), wanted)

    def test_nonsense_is_refused(self):
        for flag, value in [("--gap", "-1"), ("--gap", "inf"), ("--gap", "nan"), ("--walkers", "0,0"),
                            ("--walkers", "4"), ("--walkers", "4,2,1"), ("--walkers", "4,-2"),
                            ("--walkers", "a,b"), ("--fly", "4"), ("--fly", "inf"), ("--gap", "1e308")]:
            self.assert_refused(flag, "fly", f"{flag}={value}")


class Thermostat(Example):
    def test_the_period_is_that_of_the_two_exponentials(self):
        for outside, low, high, heated, constant in [(5, 19, 21, 30, 3600), (-40, -39.999, 80, 80.001, 0.01)]:
            got = self.example("thermostat", f"--outside={outside}", f"--low={low}", "--high", high,
                               "--heated", heated, "--time-constant", constant)
            ratio = (heated - low) / (heated - high) * (high - outside) / (low - outside)
            self.assert_close(got["results"]["period"], constant * math.log(ratio))

    def test_a_room_computed_on_another_rank_switches_at_the_same_times(self):
        remote = self.example("thermostat", "--remote", ranks=2)
        self.assertEqual(remote["results"], self.example("thermostat")["results"])
        self.assert_same(remote, self.example("thermostat", "--remote", "--check-rollback"))

    def test_a_room_that_never_gets_warm_enough_is_refused(self):
        self.assert_refused("rise in this order", "thermostat", "--heated", 21)


class Plant(Example):
    def test_with_equal_cycles_and_pallets_to_spare_no_cell_ever_waits(self):
        got = self.example("plant", "--halls", 3, "--cells", 5, "--spread", 0, "--pallets", 3, "--end", 20.5)
        statistics = {entry["name"]: entry for entry in got["results"]["statistics"]}
        self.assertEqual(statistics["operations"]["count"]["mean"], 3 * 5 * 20)
        self.assert_close(statistics["energy"]["mean"], 5 * 5 * 20.5)

    def test_ranks_change_neither_the_figures_nor_the_dump(self):
        words = ["plant", "--halls", 6, "--cells", 8, "--travel", 0, "--end", 300,
                 "--dump-at", 123, "--dump-json"]

        def dumps(run):
            return [json.loads(line) for line in run["text"].splitlines() if line.startswith("{")]

        wanted = self.example(*words)
        machines = [cell["children"][0] for hall in dumps(wanted) for cell in hall["tree"]["children"][1:]]
        pallets = [pallet for machine in machines for pallet in machine["phase"]["queue"]]
        pallets += [machine["children"][1]["phase"]["clamped"] for machine in machines]
        self.assertEqual(sorted(pallet["number"] for pallet in pallets if pallet), list(range(6 * 8 * 2)))
        for ranks in (2, 3):
            got = self.example(*words, ranks=ranks)
            self.assert_same(got, wanted)
            self.assertEqual(dumps(got), dumps(wanted))
            self.assertGreater(got["run"]["events_rolled_back"], 0)


class TwoMachines(Example):
    def test_each_way_gives_the_exit_times_of_simwarp_line(self):
        (self.folder / "line.csv").write_text('name,cycle,buffer_after,mtbf,mttr\npress,50s,2,20min,5min\n'
                                              'weld,"lognormal(55s, 8s)",,40min,"uniform(1min, 9min)"\n')
        done = self.call("line", "line.csv", "--length", "40h", "--seed", 7, "--parts", "parts.csv")
        self.assertEqual(done.returncode, 0)
        with open(self.folder / "parts.csv") as parts:
            wanted = [float(row["left"]) for row in csv.DictReader(parts)]
        self.assertGreater(len(wanted), 1000)
        for way in ("processes", "devices", "components"):
            for ranks in (1, 2):
                got = self.example("two-machines", "--as", way, "--table", "line.csv", "--seed", 7,
                                   "--show-exits", ranks=ranks)
                self.assertEqual([float(time) for time in re.findall(r"exit at (\S+)", got["text"])], wanted)
            self.assertGreater(got["run"]["events_rolled_back"], 0)

    def test_a_line_with_more_than_it_models_is_refused(self):
        (self.folder / "line.csv").write_text("name,cycle,machines\npress,50s,2\nweld,20s,1\n")
        self.assert_refused("two stations", "two-machines", "--table", "line.csv")


if __name__ == "__main__":
    unittest.main()
