"""Plants whose table is read by share, and whose stations' figures lie in a table.  Usage: large_test.py SIMWARP"""
import gzip
import os
import subprocess
import sys
import unittest
from pathlib import Path

from plant_case import IS_SANITIZED, PROGRAM, PlantCase

STORED = Path(__file__).parent / "stored_large"
HEADER = "name,cycle,machines,buffer_after,start_with,mtbf,mttr,notes"

# Runs a rank, and notes its peak memory.
MEASURE = """import os, resource, subprocess, sys
status = subprocess.call(sys.argv[1:], close_fds=False)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
rank = os.environ.get("OMPI_COMM_WORLD_RANK") or os.environ.get("PMI_RANK") or 0
open(f"rank{rank}.use", "w").write(str(peak))
sys.exit(status)"""


def rows_of(stations, notes=80):
    return [f"s{n},exp({900 if n == 7000 else 20 + n % 7}s),{1 + (n % 11 == 0)},3,1,9min,1min,{'x' * notes}"
            for n in range(stations)]


def without_run(results):
    return {**results, "run": results["run"]["digest"]}


class LargePlant(PlantCase):
    def write_table(self, name, rows, line_end="\n"):
        (self.folder / name).write_bytes(line_end.join([HEADER, *rows, ""]).encode())

    def test_every_report_is_that_of_the_table_loaded_whole(self):
        def reports(command, ranks):
            results = self.simwarp(f"{command} --length 2min --replications 2 --html out.html", ranks=ranks)
            return without_run(results), (self.folder / "out.html").read_text()

        for command, ranks in (("sweep big.csv --vary s5000.machines=1,3", 2),
                               ("bottleneck big.csv --candidates 1", 3)):
            self.write_table("big.csv", rows_of(10_100), line_end="\r")  # such a file is not read by share
            whole = reports(command, 1)
            self.write_table("big.csv", rows_of(10_100))
            self.assertTrue(reports(command, ranks) == whole, command)

    def test_stations_are_paired_by_name(self):
        rows = rows_of(10_100)
        self.write_table("first.csv", rows)
        self.write_table("other.csv", [*rows[:4000], "new,5s", *rows[4000:9000], *rows[9001:]])
        first, other = self.simwarp("compare first.csv other.csv --length 2min --replications 2", ranks=2)["scenarios"]
        busy = {station["name"]: station["busy"]["mean"] for station in first["results"]["stations"]}
        for own, difference in zip(other["results"]["stations"], other["difference"]["stations"], strict=True):
            if own["name"] == "new":
                self.assertIsNone(difference["busy"]["mean"])
            else:
                self.assertAlmostEqual(difference["busy"]["mean"], own["busy"]["mean"] - busy[own["name"]])

    def test_a_journal_of_the_release_that_lists_the_stations_is_resumed(self):
        self.write_table("big.csv", [f"s{n},{20 + n % 3}s,1,3,1" for n in range(10_100)])
        (self.folder / "big.journal").write_bytes(gzip.decompress((STORED / "44075d3.journal.gz").read_bytes()))
        command = "line big.csv --length 2min --replications 3"
        resumed, fresh = self.simwarp(f"{command} --resume big.journal", ranks=2), self.simwarp(command)
        self.assertGreaterEqual(resumed["run"]["runs_resumed"], 1)
        self.assertEqual(resumed["run"]["digest"], fresh["run"]["digest"])
        for figure in ("name", "busy", "operations", "buffer_max"):
            self.assertTrue([station[figure] for station in resumed["results"]["stations"]] ==
                            [station[figure] for station in fresh["results"]["stations"]], figure)

    def test_a_chain_of_jobs_goes_on_from_checkpoints_on_other_ranks(self):
        self.write_table("big.csv", rows_of(12_000))
        results = self.chain_of_jobs("line big.csv --length 8h --mode optimistic", ranks=(3, 1, 2))
        self.assertTrue(without_run(results) == without_run(self.simwarp("line big.csv --length 8h")))

    def test_a_pipe_is_read_once_though_the_plant_cannot_stay_folded(self):
        self.write_table("big.csv", rows_of(10_100))
        done = subprocess.run([PROGRAM, "line", "big.csv", "--length", "1min", "--set", "s9.cycle=samples(/dev/stdin)",
                               "--set", "s2.pick=least_slack", "--set", "mix=A"],
                              input="4\n5\n", text=True, cwd=self.folder, capture_output=True, timeout=400)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_runs_that_fit_on_no_rank_are_given_several(self):
        self.write_table("big.csv", rows_of(40_000, notes=0))
        command = "line big.csv --length 1min --replications 4 --memory-limit 25MB"
        self.simwarp(command, status=1)
        self.assertIn("does not fit", self.errors)
        self.assertEqual(self.simwarp(command, ranks=4)["replications"], 4)

    def peaks_of(self, ranks, command):
        subprocess.run([os.environ.get("MPIEXEC", "mpirun"), "-n", str(ranks), sys.executable, "-c", MEASURE, PROGRAM,
                        *command.split(), "--length", "30s", "--mode", "optimistic" if ranks > 1 else "sequential"],
                       cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, timeout=400, check=True)
        return [int((self.folder / f"rank{rank}.use").read_text()) for rank in range(ranks)]

    @unittest.skipIf(IS_SANITIZED, "the sanitizer's own memory would count")
    def test_memory_follows_a_ranks_share(self):
        self.write_table("small.csv", rows_of(30_000, notes=10))
        self.write_table("big.csv", rows_of(150_000, notes=10))

        def growth_on(ranks):
            small, big = (self.peaks_of(ranks, f"sweep {name} --vary s5000.machines=1,2 --replications 1")
                          for name in ("small.csv", "big.csv"))
            return [large - little for little, large in zip(small, big)]

        (alone,), shared = growth_on(1), growth_on(4)
        self.assertLess(sum(shared), 1.5 * alone)
        self.assertLess(shared[0], 0.45 * alone)


unittest.main()
