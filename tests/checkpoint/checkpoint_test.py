"""What --checkpoint promises, whatever happens to its files.  Usage: checkpoint_test.py LASTING_MODEL"""
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from jobs import JobCase, without_run

PROGRAM = str(Path(sys.argv.pop(1)).resolve())


class Case(JobCase):
    def setUp(self):
        super().setUp()
        (self.folder / "stays.txt").write_text("1 2 3 2\n")

    def unbroken(self, *words):
        results = without_run(self.job(1, PROGRAM, "stays.txt", *words))
        self.printed = [line for line in self.output.splitlines() if line.startswith("inn ")]
        return results

    def saving(self, ranks, *words, stop_after=None, program=PROGRAM, **options):
        if stop_after:
            # The size of the environment differs from job to job, as under a batch system.
            options.update(environment={"STOP_AFTER_RECORDS": str(stop_after), "FILLER": "x" * stop_after}, status=4)
        return self.job(ranks, program, "stays.txt", "--checkpoint", self.saved, *words, **options)

    def expect_unbroken(self, results, wanted):
        self.assertEqual(without_run(results), wanted)
        self.assertEqual([line for line in self.output.splitlines() if line.startswith("inn ")], self.printed)


class GoingOn(Case):
    def test_any_ranks_and_modes_end_as_an_unbroken_run(self):
        wanted = self.unbroken()
        stopped_at = None
        rolled_back = 0
        jobs = [(3, "optimistic"), (1, "sequential"), (2, "auto"), (4, "optimistic"), (2, "sequential")]
        for number, (ranks, mode) in enumerate(jobs, 1):
            run = self.saving(ranks, "--mode", mode, stop_after=300 * number)["run"]
            self.assertEqual(run.get("restarted_at"), stopped_at)
            stopped_at = run["stopped_at"]
            rolled_back += run["events_rolled_back"]
        results = self.saving(2, "--mode", "optimistic")
        self.expect_unbroken(results, wanted)
        self.assertEqual(results["run"]["restarted_at"], stopped_at)
        self.assertGreater(rolled_back, 0)
        self.assertEqual(len(self.checkpoints()), 1, "only that of the end is kept")
        self.assertEqual(self.saving(1)["run"]["runs_resumed"], 1)

    def test_a_run_goes_on_to_a_later_end_whether_it_was_finished_or_not(self):
        reached = self.saving(1, "--end", 6000, stop_after=100)["run"]["stopped_at"]
        rolled_back = 0
        for ranks, end in ((2, 6200), (1, 6400), (3, 7000)):
            wanted = self.unbroken("--end", end)
            results = self.saving(ranks, "--end", end, "--mode", "optimistic")
            self.expect_unbroken(results, wanted)
            self.assertEqual(results["run"]["restarted_at"], reached)
            rolled_back += results["run"]["events_rolled_back"]
            reached = end
        self.assertGreater(rolled_back, 0)
        self.assertEqual(self.saving(1, "--end", 6400)["run"]["runs_resumed"], 1)
        self.saving(1, "--end", 6500, status=2)
        self.assertIn("is at time 7000, which is after the end (6500)", self.errors)

    def test_a_later_end_that_changes_the_series_starts_from_time_0(self):
        self.saving(1, "--end", 500, "--html", "page.html")
        wanted = self.unbroken("--end", 900, "--html", "page.html")
        results = self.saving(1, "--end", 900, "--html", "page.html")
        self.expect_unbroken(results, wanted)
        self.assertNotIn("restarted_at", results["run"])
        self.assertIn("starts from time 0", self.errors)

    def test_short_runs_among_many_leave_no_checkpoint(self):
        self.saving(1, "--end", 200, "--replications", 3)
        self.assertEqual(self.checkpoints(), [])

    def test_the_path_to_the_libraries_may_change(self):
        self.saving(1, stop_after=200)
        folders = ":".join(["/usr/lib"] + [f"/nowhere/{number}" for number in range(300)])
        self.saving(1, environment={"LD_LIBRARY_PATH": folders})
        self.assertEqual(self.errors, "")
        self.assertIn("Went on from a checkpoint", self.output)

    def test_a_wall_limit_writes_one(self):
        stopped_at = self.saving(1, "--end", "1e9", "--wall-limit", "0.1", status=4)["run"]["stopped_at"]
        run = self.saving(1, "--end", "1e9", "--wall-limit", "0.2", status=4)["run"]
        self.assertEqual(run["restarted_at"], stopped_at)

    def test_lps_may_point_to_input_of_every_kind(self):
        for kind in ("stack", "global", "static"):
            with self.subTest(kind):
                shutil.rmtree(self.saved, ignore_errors=True)
                words = ["--points-to", kind, "--end", "1500", "--mode", "optimistic"]
                wanted = self.unbroken(*words)
                self.saving(2, *words, stop_after=200)
                self.assertNotIn("warning", self.errors)
                results = self.saving(1 if kind == "stack" else 3, *words)
                self.expect_unbroken(results, wanted)
                self.assertGreater(results["run"]["restarted_at"], 0)

    def test_one_that_would_not_restore_is_refused_when_it_is_written(self):
        for kind in ("malloc", "late-static"):
            with self.subTest(kind):
                shutil.rmtree(self.saved, ignore_errors=True)
                wanted = self.unbroken("--points-to", kind)
                self.saving(1, "--points-to", kind, stop_after=200)
                self.assertRegex(self.errors, r"A checkpoint was not written: LP \d+ points to memory from malloc")
                results = self.saving(1, "--points-to", kind)
                self.expect_unbroken(results, wanted)
                self.assertNotIn("restarted_at", results["run"])

    def test_the_trace_is_whole(self):
        words = ["--end", "400", "--trace", "trace.txt"]
        self.unbroken(*words)
        wanted = (self.folder / "trace.txt").read_text()
        self.saving(1, *words, stop_after=10)
        self.assertGreater(self.saving(2, *words, "--mode", "optimistic")["run"]["restarted_at"], 0)
        self.assertEqual((self.folder / "trace.txt").read_text(), wanted)

    def test_a_sweep_goes_on_with_or_without_a_journal_of_its_own(self):
        words = ["--end", "2000", "--vary", "rate=1,2", "--replications", "2"]
        wanted = self.unbroken(*words)
        for journal in ([], ["--resume", "runs.journal"]):
            with self.subTest(journal):
                shutil.rmtree(self.saved, ignore_errors=True)
                # Only the second scenario comes that far.
                self.saving(1, *words, *journal, stop_after=1200)
                results = self.saving(2, *words, *journal)
                self.expect_unbroken(results, wanted)
                self.assertEqual(results["run"]["runs_resumed"], 1)
                self.assertGreater(results["run"]["restarted_at"], 0)


def cut_short(path):
    os.truncate(path, path.stat().st_size * 2 // 3)


def flip_bit(path, share=0.9):
    content = bytearray(path.read_bytes())
    content[int(len(content) * share)] ^= 4
    path.write_bytes(content)


class Damage(Case):
    def setUp(self):
        super().setUp()
        self.wanted = self.unbroken()
        self.earlier = self.saving(1, stop_after=300)["run"]["stopped_at"]
        self.later = self.saving(2, "--mode", "optimistic", stop_after=1500)["run"]["stopped_at"]

    def expect_restart(self, at, warning):
        results = self.saving(1)
        self.expect_unbroken(results, self.wanted)
        self.assertEqual(results["run"].get("restarted_at"), at)
        self.assertRegex(self.errors, warning)

    def test_a_torn_missing_or_altered_file_costs_only_its_own_checkpoint(self):
        before, last = self.checkpoints()
        intact = shutil.copytree(self.saved, self.folder / "intact")
        harms = [(name, harm) for name in ("part-0", "part-1", "manifest", "../output")
                 for harm in (cut_short, flip_bit)]
        harms += [("part-1", Path.unlink), ("part-1", lambda path: flip_bit(path, 0)),
                  ("part-0", lambda path: shutil.copy(before / "part-0", path)),
                  ("manifest", lambda path: shutil.copy(before / "manifest", path))]
        for name, harm in harms:
            with self.subTest(name=name, harm=harm):
                shutil.rmtree(self.saved)
                shutil.copytree(intact, self.saved)
                harm(last / name)
                self.expect_restart(self.earlier, "is not whole .* goes on from the one before")

    def test_one_that_was_never_finished_is_passed_over(self):
        (self.checkpoints()[1] / "manifest").unlink()
        self.expect_restart(self.earlier, "^$")

    def test_with_none_whole_the_run_starts_again(self):
        for checkpoint in self.checkpoints():
            flip_bit(checkpoint / "part-0")
        self.expect_restart(None, "starts from time 0")

    def test_a_full_disk_costs_no_checkpoint(self):
        self.saving(1, stop_after=2500, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)))
        self.assertIn("A checkpoint was not written: cannot write", self.errors)
        self.expect_restart(self.later, "^$")


class OtherRuns(Case):
    def setUp(self):
        super().setUp()
        self.stopped_at = self.saving(1, "--rate", "2", stop_after=300)["run"]["stopped_at"]

    def tearDown(self):
        self.assertEqual(self.saving(1, "--rate", "2")["run"]["restarted_at"], self.stopped_at)

    def test_other_flags_or_input_are_refused_by_name(self):
        for words, difference in ((["--rate", "3"], "had '--rate 2' where this job has '--rate 3'"),
                                  ([], "also had '--rate 2'"),
                                  (["--rate", "2", "--end", "9"], "after the end (9)"),
                                  (["--rate", "2", "--trace", "t"], "did not have '--trace'"),
                                  (["--rate", "2", "--seed", "5"], "had '--seed 1' where this job has '--seed 5'")):
            self.saving(1, *words, status=2)
            self.assertIn(difference, self.errors)
        (self.folder / "stays.txt").write_text("1 2 3 4\n")
        self.saving(2, "--rate", "2", status=2)
        self.assertIn("'stays.txt' has changed", self.errors)
        (self.folder / "stays.txt").write_text("1 2 3 2\n")

    def test_another_build_leaves_them_alone_and_starts_from_time_0(self):
        other = Path(shutil.copy(PROGRAM, self.folder))
        other.write_bytes(other.read_bytes() + b"built again")
        wanted = self.unbroken("--rate", "2")
        results = self.saving(1, "--rate", "2", program=other)
        self.expect_unbroken(results, wanted)
        self.assertNotIn("restarted_at", results["run"])
        self.assertIn("another build", self.errors)
        self.assertIn("another build", results["run"]["notes"][0])

    def test_what_cannot_be_saved_is_refused_before_the_run(self):
        self.saving(1, "--system-allocator", status=2)
        self.saving(1, environment={"SIMWARP_FIXED_ADDRESSES": "0"}, status=2)
        self.assertIn("checkpoints need fixed addresses, but SIMWARP_FIXED_ADDRESSES is 0", self.errors)
        self.job(1, PROGRAM, "stays.txt", "--checkpoint", "stays.txt", status=2)
        self.assertIn("cannot write", self.errors)
        self.job(1, PROGRAM, "stays.txt", "--checkpoint-every", "1s", status=2)


class TwoJobs(Case):
    def test_the_second_waits_for_the_first_to_let_go(self):
        words = [PROGRAM, "stays.txt", "--checkpoint", self.saved, "--end", "1e9", "--checkpoint-every", "20ms"]
        self.job(1, *words, "--wall-limit", "1ms", status=4)
        first = self.start(1, *words)
        while len(self.checkpoints()) < 2:
            self.assertIsNone(first.poll())
            time.sleep(0.01)
        second = self.start(1, *words, "--wall-limit", "1ms")
        self.assertRaises(subprocess.TimeoutExpired, second.wait, 0.3)
        first.send_signal(signal.SIGTERM)
        first.communicate(timeout=60)
        output, _ = second.communicate(timeout=60)
        self.assertEqual((first.returncode, second.returncode), (4, 4))
        self.assertIn("Went on from a checkpoint", output)


unittest.main()
