"""faults_test.py PROGRAM: crashes, stalls and errors of a model end the job, and name the LP and the time."""
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)


def run(fault, ranks, *flags, **options):
    launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
    return subprocess.run([*launcher, PROGRAM, fault, "--mode", "optimistic", *flags],
                          capture_output=True, text=True, errors="replace", timeout=180, **options)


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

    def test_a_committed_crash_under_time_warp_is_reported_as_such(self):
        self.expect("segfault", 2, "LP 1 crashed (segmentation fault) at time 7, in a step that was not speculative")

    def test_a_crash_or_a_loop_that_only_optimism_reaches_is_never_seen(self):
        for fault in ("ahead-segfault", "ahead-recursion", "ahead-loop", "ahead-abort"):
            with self.subTest(fault):
                alone, both = (json.loads(run(fault, ranks, "--end", "50", "--json", "-").stdout)["run"]
                               for ranks in (1, 2))
                self.assertEqual(both["digest"], alone["digest"])
                self.assertEqual(both["events_committed"], alone["events_committed"])
                self.assertGreater(both["events_rolled_back"], 0)

    def test_a_fault_where_a_lock_may_be_held_ends_the_job(self):
        self.expect("ahead-signal", 2, "LP 1 crashed", "in a speculative step")

    def test_a_static_that_owns_memory_of_an_lp_never_gives_a_wrong_sum(self):
        alone = run("thread-local", 1)
        self.assertIn("sum 700", alone.stdout)
        self.assertEqual(alone.stderr, "")
        for ranks, *flags in ([2], [1, "--replications", "3"], [1, "--check-rollback"]):
            done = run("thread-local", ranks, *flags)
            self.assertEqual(done.returncode, 1)
            self.assertIn("thread_local", done.stderr)
            self.assertLessEqual(set(done.stdout.splitlines()), {"sum 700"})

    def test_any_other_pointer_into_an_lp_is_found(self):
        self.assertRegex(run("kept-pointer", 2).stderr, "LP 1, at time 7: the model changes the thread_local")
        self.assertEqual(run("kept-pointer", 1, "--check-rollback").returncode, 1)
        self.assertEqual(run("none", 2).stderr, "")

    def test_a_run_stops_when_asked_even_in_an_instant_that_never_ends(self):
        for fault, ranks in (("loop", 1), ("ping-pong", 1), ("hold-zero", 2)):
            done = run(fault, ranks, "--wall-limit", "0.2", "--stall-limit", "1h")
            self.assertEqual(done.returncode, 1)
            self.assertIn("the run was to stop, but stood still at time 7", done.stderr)

    def test_a_reader_that_pauses_is_no_stall(self):
        with tempfile.TemporaryDirectory() as folder:
            os.mkfifo(pipe := Path(folder) / "pipe")
            command = [os.environ["MPIEXEC"], "-n", "2", PROGRAM, "talk", "--mode", "optimistic", "--end", "1e4",
                       "--stall-limit", "0.2", "--trace", pipe]
            with subprocess.Popen(["timeout", "60", *command], stdout=subprocess.DEVNULL) as job, open(pipe) as reader:
                time.sleep(4)
                self.assertGreater(len(reader.read()), 1 << 17)
            self.assertEqual(job.returncode, 0)

    def test_printed_lines_wait_on_disk_and_survive_in_the_journal(self):
        with tempfile.TemporaryDirectory() as folder:
            result = Path(folder) / "out.json"
            flags = ["--mode", "sequential", "--replications", "2", "--end", "6e4", "--memory-limit", "20MB",
                     "--json", result, "--resume", Path(folder) / "journal"]
            for resumed in (0, 2):
                self.assertEqual(run("talk", 2, *flags).stdout.count("x" * 1000 + "\n"), 120_000)
                figures = json.loads(result.read_text())["run"]
                self.assertEqual(figures["runs_resumed"], resumed)
                if b"__asan_init" not in Path(PROGRAM).read_bytes():
                    self.assertLess(figures["peak_memory_bytes"], 70e6)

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

    def test_one_ranks_exit_ends_the_job_long_before_the_stall_limit(self):
        self.expect("exit", 2, "rank 1 exited with status 7 while the others went on")
        self.expect("exit-0", 2, "rank 1 exited with status 0")
        self.expect("return", 2, "rank 1 exited with status 7")


class Surroundings(unittest.TestCase):
    def test_unlike_maths_is_refused(self):
        if " fma " not in Path("/proc/cpuinfo").read_text():
            self.skipTest("the C library has only one version of its functions for this processor")
        plain = ["env", "GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2"]

        def on_two(first, second):
            return subprocess.run([os.environ["MPIEXEC"], "-n", "1", *first, PROGRAM, "none", ":", "-n", "1", *second,
                                   PROGRAM, "none"], capture_output=True, text=True, timeout=60)

        refused = on_two([], plain)
        self.assertEqual(refused.returncode, 1)
        self.assertRegex(refused.stderr, "rank 1 on .* rounds log, exp or the like otherwise than rank 0")
        self.assertEqual(on_two(plain, plain).returncode, 0)
        self.assertEqual(on_two([], [*plain, "SIMWARP_UNLIKE_RANKS=1"]).returncode, 0)

    def test_ranks_that_mpi_does_not_see_are_refused(self):
        launched = {**os.environ, "PMI_SIZE" if "mpich" not in os.environ["MPIEXEC"] else "OMPI_COMM_WORLD_SIZE": "4"}
        refused = run("none", 1, env=launched)
        self.assertEqual(refused.returncode, 2)
        self.assertIn("the launcher started 4 ranks", refused.stderr)
        self.assertEqual(run("none", 1, env={**launched, "SIMWARP_ALONE": "1"}).returncode, 0)

    def test_a_lone_task_of_slurm_does_not_start_mpi(self):
        step = {"SLURM_JOBID": "1", "SLURM_NODELIST": "node", "SLURM_STEP_ID": "0", "SLURM_STEP_NUM_TASKS": "1"}
        self.assertEqual(run("none", 1, env={**os.environ, **step, "OMPI_MCA_pml": "none"}).returncode, 0)

    def test_limits_on_memory_that_count_what_is_only_reserved(self):
        if b"__asan_init" in Path(PROGRAM).read_bytes():
            self.skipTest("the sanitizer reserves far more")
        for limit in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
            for fixed in "01":
                done = run("none", 1, env={**os.environ, "SIMWARP_FIXED_ADDRESSES": fixed},
                           preexec_fn=lambda: resource.setrlimit(limit, (300 << 20, 300 << 20)))
                self.assertEqual(done.returncode, 0, done.stderr)


unittest.main()
