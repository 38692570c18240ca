"""A model that reaches outside its LPs gets the sequential answer, or an error.  Usage: isolation_test.py PROGRAM"""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
CULPRIT = r"LP \d+(, process Node::visit)?, at time [\d.]+: the model "
BREACHES = {
    "global": "changes the global or static variable `next_id`",
    "in-constructor": "`next_id`",
    "in-finish": "`next_id`",
    "global-engine": "`engine`",
    "global-vector": "`seen`",
    "global-map": "`seen_by_id`",
    "large-global": "`large_table`",
    "thread-local": "thread_local variable `visits_here`",
    "thread-local-table": "thread_local variable",
    "static": r"`Node::use_static\(\)::count`",
    "static-contents": "contents of a static",
    "static-stream": "makes a stream for a static",
    "captured-local": "local variable of the program",
    "small-input": "allocated before the run",
    "large-input": "allocated before the run",
    "shared-pointer": "count of a shared_ptr",
    "rand": "random generator",
    "ofstream": "writes to a file",
    "fprintf": "writes to a file",
    "own-file": "writes to a file",
    "ifstream": "reads on in a file",
    "format": "format of std::cout",
    "in-destructor": "destructor",
}


@dataclass
class Job:
    status: int
    errors: str
    report: str
    run: dict
    answer: tuple


def job(ranks, mistake, *words):
    launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "numbers.txt").write_text(" ".join(map(str, range(7, 30_000))))
        done = subprocess.run([*launcher, PROGRAM, "--mistake", mistake, *words, "--json", "out.json"], cwd=folder,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
        results = json.loads((folder / "out.json").read_text()) if done.returncode == 0 else {"run": {}}
        lines = [line for line in (done.stdout + done.stderr).splitlines() if line.startswith(("OUT", "ERR"))]
        answer = results.get("results"), results["run"].get("digest"), lines, (folder / "log.txt").read_text()
        return Job(done.returncode, done.stderr, done.stdout, results["run"], answer)


class Case(unittest.TestCase):
    def expect_sequential_answer(self, ranks, mistake, *words, flags=()):
        wanted, found = job(1, mistake, *words, "--mode", "sequential"), job(ranks, mistake, *words, *flags)
        self.assertEqual((wanted.status, found.status), (0, 0), wanted.errors + found.errors)
        self.assertTrue(found.answer == wanted.answer, f"{found.answer[:2]}, {found.answer[2][-1:]}")
        return found

    def expect_error(self, found, pattern):
        self.assertEqual(found.status, 1, found.errors)
        self.assertRegex(found.errors, pattern)


class Breaches(Case):
    def test_by_default_the_run_is_made_again_and_the_step_is_named(self):
        for mistake, deed in BREACHES.items():
            with self.subTest(mistake):
                notes = self.expect_sequential_answer(2, mistake).run["notes"]
                self.assertRegex(notes[-1], f"clean start.*{CULPRIT}.*{deed}")

    def test_a_late_one_repeats_no_output(self):
        for mistake in ("once", "large-input", "static-contents", "fprintf"):
            with self.subTest(mistake):
                found = self.expect_sequential_answer(2, mistake, "--from", "200")
                self.assertRegex(found.run["notes"][-1], r"at time 20\d")

    def test_also_where_addresses_vary(self):
        self.expect_sequential_answer(2, "small-input", flags=["--no-balance"])

    def test_time_warp_that_was_asked_for_is_refused(self):
        for mistake in ("global", "rand", "shared-pointer"):
            self.expect_error(job(3, mistake, "--mode", "optimistic"), CULPRIT + ".*" + BREACHES[mistake])
        late = job(2, "once", "--from", "200", "--mode", "optimistic")
        self.expect_error(late, "LP 63, at time 20.*`next_id`")
        printed, right = late.answer[2][:-1], job(1, "once", "--from", "200").answer[2]
        self.assertTrue(printed and printed == right[:len(printed)])

    def test_no_replication_or_checkpoint_inherits_one(self):
        for ranks, mistake in ((1, "global-engine"), (4, "global-engine"), (1, "small-input"), (2, "fprintf")):
            self.expect_error(job(ranks, mistake, "--replications", "4"),
                              f"{CULPRIT}.*{BREACHES[mistake]}.*Other runs would inherit")
        self.expect_error(job(1, "global", "--checkpoint", "saved"), "`next_id`.*No checkpoint holds")

    def test_what_outlasts_no_run_is_no_harm_to_replications(self):
        for mistake in ("shared-pointer", "format", "in-destructor", "record"):
            with self.subTest(mistake):
                self.expect_sequential_answer(3, mistake, "--replications", "3")

    def test_the_rollback_check_finds_them_too(self):
        for mistake in ("rand", "fprintf", "small-input"):
            self.expect_error(job(1, mistake, "--check-rollback", "--end", "5"), r"LP \d+")


class NoBreaches(Case):
    def test_these_stay_under_time_warp(self):
        for mistake in ("text", "unsynced-text", "assert", "abort", "exit", "standard-distribution", "record",
                        "stream-in-process", "constant-static", "kept-shared-pointer", "reads-own-file"):
            with self.subTest(mistake):
                found = self.expect_sequential_answer(2, mistake, flags=["--mode", "optimistic"])
                self.assertEqual(found.run["mode"], "optimistic")
                self.assertGreater(found.run["events_rolled_back"], 0)

    def test_an_assert_that_fails_for_good_ends_the_program_with_the_steps_last_words(self):
        for ranks in (1, 2):
            found = job(ranks, "failed-assert", "--mode", "optimistic")
            self.assertNotEqual(found.status, 0)
            self.assertRegex(found.errors, r"(?s)last words.*Assertion .false. failed.*LP 40 crashed")


class Reports(Case):
    def test_a_record_without_a_taker_is_an_error(self):
        self.expect_error(job(2, "lost-record"), "nothing takes its record of type double")

    def test_replications_that_are_all_alike(self):
        self.assertIn("All 3 replications were alike", job(2, "no-seed", "--replications", "3").report)
        self.assertNotIn("alike", job(1, "none", "--replications", "3").report)

    def test_processes_that_wait_for_ever(self):
        alone, both = job(1, "waiting"), job(2, "waiting", "--mode", "optimistic")
        self.assertGreater(alone.run["waiting_processes"], 10)
        self.assertEqual(both.run["waiting_processes"], alone.run["waiting_processes"])
        self.assertIn(f"with {alone.run['waiting_processes']} processes still waiting in LP ", both.report)
        self.assertEqual(job(1, "none").run["waiting_processes"], 0)


if b"__asan_report_load" in PROGRAM.read_bytes():
    sys.exit(77)  # the sanitizer forbids reading between variables, so nothing is watched
unittest.main()
