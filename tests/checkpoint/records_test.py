"""Finished runs and their records survive kills, new builds and full disks.  Usage: records_test.py RECORDING_MODEL"""
import fcntl
import resource
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from jobs import JobCase, without_run

PROGRAM = Path(sys.argv.pop(1)).resolve()
RUNS = 6


class Case(JobCase):
    def setUp(self):
        super().setUp()
        self.journal = self.folder / "journal"
        self.wanted = self.outcome(1)
        self.assertEqual(self.wanted[1][-1], f"OUT taken {50 * RUNS}")

    def outcome(self, ranks, *words, program=PROGRAM, **options):
        results = self.job(ranks, program, "--replications", RUNS, *words, **options)
        self.resumed = results["run"]["runs_resumed"]
        return without_run(results), [line for line in self.output.splitlines() if line.startswith("OUT")]

    def expect(self, resumed, ranks, *words, **options):
        self.assertEqual(self.outcome(ranks, *words, **options), self.wanted)
        self.assertEqual(self.resumed, resumed)

    def built_again(self):
        other = self.folder / "other"
        other.write_bytes(PROGRAM.read_bytes() + b"built again")
        shutil.copymode(PROGRAM, other)
        return other


class Records(Case):
    def test_side_by_side_all_reach_the_first_rank_in_order(self):
        self.expect(0, 3)
        self.expect(0, 3, "--resume", self.journal)
        self.expect(RUNS, 1, "--resume", self.journal)

    def test_after_a_kill_those_of_finished_runs_come_from_the_journal(self):
        self.job(1, PROGRAM, "--replications", RUNS, "--resume", self.journal, status=-signal.SIGKILL,
                 environment={"KILL_AFTER_RECORDS": "170"})
        self.expect(3, 2, "--resume", self.journal)
        self.expect(RUNS, 2, "--resume", self.journal)

    def test_a_run_that_was_kept_without_them_is_made_again(self):
        self.outcome(1, "--records", "none", "--resume", self.journal)
        self.expect(0, 1, "--resume", self.journal)
        self.expect(RUNS, 1, "--resume", self.journal)

    def test_a_traced_run_is_made_only_once(self):
        self.outcome(1, "--resume", self.journal)
        self.expect(RUNS - 1, 1, "--resume", self.journal, "--trace", "first.txt")
        self.expect(RUNS, 2, "--resume", self.journal, "--trace", "second.txt")
        self.assertIn("activate", (self.folder / "first.txt").read_text())
        self.assertEqual((self.folder / "second.txt").read_text(), (self.folder / "first.txt").read_text())


class OtherBuilds(Case):
    def test_finished_runs_and_their_records_are_kept(self):
        for keeping in (["--resume", self.journal], ["--checkpoint", self.saved]):
            with self.subTest(keeping[0]):
                self.outcome(1, *keeping)
                self.expect(RUNS - 1, 2, *keeping, program=self.built_again())

    def test_a_journal_that_disagrees_stays_and_the_runs_are_made_afresh(self):
        self.outcome(1, "--resume", self.journal)
        before = self.journal.read_bytes()
        changed = {"program": self.built_again(), "environment": {"SCALE": "2"}}
        self.wanted = self.outcome(1, **changed)
        self.expect(0, 2, "--resume", self.journal, **changed)
        self.assertRegex(self.errors, "gave other figures.*made afresh.*journal.2")
        self.expect(RUNS, 1, "--resume", self.journal, **changed)
        self.assertEqual(self.journal.read_bytes(), before)


class Disk(Case):
    def test_a_full_one_costs_neither_the_results_nor_the_runs_that_had_room(self):
        self.outcome(1, "--resume", self.journal)
        room = self.journal.stat().st_size * 5 // 12
        self.journal.unlink()
        self.expect(0, 1, "--resume", self.journal,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        self.assertEqual(self.errors.count("could not be written"), 1)
        self.expect(2, 1, "--resume", self.journal)

    def test_checkpoints_stay_until_the_journal_has_their_run(self):
        self.job(1, PROGRAM, "--checkpoint", self.saved, "--replications", 1, "--records", "none")
        journal, = self.saved.glob("*/journal")
        journal.unlink()
        run = journal.parent / "run-0000000000000000-0"
        run.mkdir()
        self.outcome(1, "--checkpoint", self.saved,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)))
        self.assertTrue(run.exists())
        self.outcome(1, "--checkpoint", self.saved)
        self.assertFalse(run.exists())

    def test_the_folder_is_locked_in_the_way_that_reaches_other_nodes(self):
        self.outcome(1, "--checkpoint", self.saved)
        with open(next(self.saved.glob("*/lock")), "a") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            job = self.start(1, PROGRAM, "--checkpoint", self.saved)
            self.assertRaises(subprocess.TimeoutExpired, job.wait, 1)
        job.communicate(timeout=60)
        self.assertEqual(job.returncode, 0)


class Addresses(Case):
    def test_no_limit_on_the_stack_puts_the_libraries_among_the_input(self):
        if resource.getrlimit(resource.RLIMIT_STACK)[1] != resource.RLIM_INFINITY:
            self.skipTest("the limit cannot be raised")
        # The first has the libraries on x86-64 where the last has them on ARM64.
        for limit in (64 << 40, 50 << 40, resource.RLIM_INFINITY):
            shutil.rmtree(self.saved, ignore_errors=True)
            self.expect(0, 1, "--checkpoint", self.saved,
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (limit, resource.RLIM_INFINITY)))


unittest.main()
