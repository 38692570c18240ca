"""When chain.slurm goes on, with stand-ins for Slurm's commands.  Usage: chain_test.py CHAIN"""
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHAIN = Path(sys.argv.pop(1)).resolve()
CHECKPOINT = 'mkdir -p "saved/build-1/run-0/$SLURM_JOB_ID" && echo whole >"saved/build-1/run-0/$SLURM_JOB_ID/manifest"'


class Chain(unittest.TestCase):
    def jobs_run(self, srun, words=("--checkpoint", "saved")):
        """No job gets the environment of the one before, as under --export=NONE."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            commands = {"sbatch": r'printf "%s\n" "${@:5}" >queued; echo 7', "scancel": "rm queued",
                        "srun": f"echo >>runs; {srun}"}
            for command, text in commands.items():
                (folder / command).write_text(f"#!/bin/bash\n{text}\n")
                (folder / command).chmod(0o755)
            words = ["model", *words]
            for job in range(100):
                done = subprocess.run(["bash", CHAIN, *words], cwd=folder, capture_output=True, timeout=60,
                                      env={"PATH": f"{folder}:{os.environ['PATH']}", "SLURM_JOB_ID": str(job)})
                if done.returncode == 0 or not (folder / "queued").exists():
                    break
                words = (folder / "queued").read_text().splitlines()
                (folder / "queued").unlink()
            return len((folder / "runs").read_text()) if (folder / "runs").exists() else 0

    def test_a_crash_or_a_stall_is_not_repeated(self):
        for status in (1, 4, 137, 139):
            self.assertEqual(self.jobs_run(f"exit {status}"), 1)
        self.assertEqual(self.jobs_run(f"((SLURM_JOB_ID < 2)) && {CHECKPOINT}; exit 139"), 3)

    def test_a_job_that_is_killed_with_its_script_is_judged_by_the_next(self):
        self.assertEqual(self.jobs_run("kill -KILL $PPID"), 1)
        self.assertEqual(self.jobs_run(f"((SLURM_JOB_ID < 2)) && {CHECKPOINT}; kill -KILL $PPID"), 3)

    def test_a_new_journal_or_half_a_checkpoint_is_no_progress(self):
        begin = "mkdir -p saved/build-1/run-0/1; seq 99 >>saved/build-1/run-0/1/part-0; echo a >saved/build-1/journal"
        self.assertEqual(self.jobs_run(f"{begin}; exit 137"), 1)

    def test_a_finished_run_is_progress(self):
        finish = "mkdir -p saved/build-1; seq 99 >>{}; ((SLURM_JOB_ID == 3)) || exit 4"
        self.assertEqual(self.jobs_run(finish.format("saved/build-1/journal"), ["--checkpoint=saved"]), 4)
        self.assertEqual(self.jobs_run(finish.format("kept"), ["--resume", "kept", "--checkpoint", "saved"]), 4)

    def test_an_error_ends_the_chain_even_after_progress(self):
        self.assertEqual(self.jobs_run(f"{CHECKPOINT}; exit 1"), 1)

    def test_the_limit_needs_no_environment(self):
        self.assertEqual(self.jobs_run(f"{CHECKPOINT}; exit 4"), 50)

    def test_a_command_without_a_folder_is_refused(self):
        self.assertEqual(self.jobs_run("exit 4", ["--checkpoint-every", "1min"]), 0)


unittest.main()
