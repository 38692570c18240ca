"""faults_test.py PROGRAM: crashes, stalls and errors of a model end the job, and name the LP and the time."""
import os
import subprocess
import sys
import unittest

PROGRAM = sys.argv.pop(1)


def run(fault, ranks, *flags):
    launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
    return subprocess.run([*launcher, PROGRAM, fault, "--mode", "optimistic", *flags],
                          capture_output=True, text=True, errors="replace", timeout=60)


class Faults(unittest.TestCase):
    def expect(self, fault, ranks, *texts):
        with self.subTest(fault=fault, ranks=ranks):
            done = run(fault, ranks)
            self.assertNotEqual(done.returncode, 0)
            for text in texts:
                self.assertEqual(done.stderr.count(text), 1, done.stderr)

    def test_a_committed_error_is_reported_once_on_any_rank_count(self):
        for ranks in (1, 3):
            self.expect("throw", ranks, "LP 1, process main, at time 7: out of bolts")

    def test_a_crash_names_the_lp_and_the_time(self):
        self.expect("segfault", 1, "LP 1 crashed (segmentation fault) at time 7, in a step that was not speculative")
        self.expect("recursion", 1, "LP 1 crashed (segmentation fault) at time 7")
        self.expect("abort", 2, "LP 1 crashed (abort) at time 7")

    def test_a_crash_that_only_optimism_reaches_is_called_speculative(self):
        self.assertEqual(run("speculative", 1, "--end", "50").returncode, 0)
        self.expect("speculative", 2, "LP 1 crashed", "in a speculative step")

    def expect_stall(self, fault, ranks, pattern):
        with self.subTest(fault=fault, ranks=ranks):
            done = run(fault, ranks, "--stall-limit", "0.3")
            self.assertNotEqual(done.returncode, 0)
            self.assertRegex(done.stderr, pattern)

    def test_a_loop_in_which_time_never_advances_names_its_lp(self):
        for fault in ("spin", "hold-zero", "ping-pong"):
            self.expect_stall(fault, 1, "time has not advanced .* LP 1 is still at time 7")
        # On a busy machine the rank that waits may be the first to notice.
        for fault in ("hold-zero", "ping-pong"):
            self.expect_stall(fault, 2, "LP 1 is still at time 7|GVT has stood still .* held by LP")

    def test_a_gvt_that_stands_still_is_reported_by_the_ranks_that_wait(self):
        self.expect_stall("frozen", 2, "GVT has stood still .* held by LP")


unittest.main()
