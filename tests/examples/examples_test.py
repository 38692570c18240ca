"""Each example gives its known answer, and the same one under the rollback check or on several ranks."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SIMWARP = os.environ["SIMWARP"]


def call(command, launcher=(), folder=None):
    return subprocess.run([*launcher, SIMWARP, "example", *command.split()], capture_output=True, text=True,
                          timeout=120, cwd=folder)


def report(command, launcher=()):
    with tempfile.TemporaryDirectory() as folder:
        done = call(command + " --json report.json", launcher, folder)
        assert done.returncode == 0, done.stderr
        return json.loads((Path(folder) / "report.json").read_text())


class Examples(unittest.TestCase):
    def expect(self, command, tolerance, wanted):
        statistics = {entry["name"]: entry for entry in report(command)["results"]["statistics"]}
        for name, mean in wanted.items():
            self.assertAlmostEqual(statistics[name]["mean"]["mean"] / mean, 1, delta=tolerance, msg=name)
        return statistics

    def test_the_worker_resumes_right_after_the_machine(self):
        wanted = []
        for batch in (1, 2, 3):
            wanted += [f"{360 * batch - 300}: the worker has loaded the machine and starts it",
                       f"{360 * batch}: the machine finishes batch {batch}",
                       f"{360 * batch}: the worker unloads batch {batch}"]
        self.assertEqual(call("worker").stdout.splitlines()[:9], wanted)

    def test_mm1_has_the_mean_time_in_system_of_theory(self):
        statistics = self.expect("mm1 --customers 5000000", 0.04, {"time_in_system": 10})
        self.assertEqual(statistics["time_in_system"]["count"]["mean"], 5000000)
        self.expect("mm1 --arrival-rate 2 --service-rate 5 --end 200000", 0.02, {"time_in_system": 1 / 3})

    def test_the_car_wash_has_the_wait_of_pollaczek_and_khinchine(self):
        self.expect("car-wash --gap 20 --end 4e6", 0.03, {"forecourt.servants.wait": 5, "visit": 15})
        # Three washers, of whom wash / gap are busy on average.
        self.expect("car-wash --washers 3 --gap 5", 0.02, {"forecourt.masters.queue": 1})

    def test_the_repair_shop_has_the_times_of_preemptive_priority(self):
        self.expect("repair-shop --end 1e6", 0.03,
                    {"urgent": 1 / 0.8, "routine": 1 / 0.8 / 0.3, "mechanic.in_use": 0.7})

    def test_the_network_has_the_time_of_jacksons_theorem(self):
        self.expect("network --queues 100 --end 10000", 0.03, {"time_in_network": 13})

    def test_the_network_is_the_same_on_three_ranks_that_roll_back(self):
        alone = report("network --queues 60")
        together = report("network --queues 60 --mode optimistic", [os.environ["MPIEXEC"], "-n", "3"])
        self.assertGreater(together["run"]["events_rolled_back"], 0)
        self.assertEqual(together["results"], alone["results"])
        self.assertEqual(together["run"]["digest"], alone["run"]["digest"])

    def test_all_pass_the_rollback_check(self):
        for command in ("worker", "mm1 --customers 500", "car-wash --end 5000", "repair-shop --end 500",
                        "network --queues 5 --end 300"):
            with self.subTest(command):
                self.assertEqual(report(command + " --check-rollback")["run"]["digest"],
                                 report(command)["run"]["digest"])

    def test_flags_that_make_no_sense_are_refused(self):
        for command in ("mm1 --arrival-rate 0", "mm1 --customers -1", "car-wash --washers 0",
                        "repair-shop --urgent-rate 0.6", "network --leave 0.1", "network --queues 0"):
            with self.subTest(command):
                self.assertEqual(call(command).returncode, 2)


if __name__ == "__main__":
    unittest.main()
