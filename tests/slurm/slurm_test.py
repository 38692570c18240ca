"""simwarp under a real Slurm.  Usage: private-slurm slurm_test.py SIMWARP SCRIPTS"""
import json
import os
import pty
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

SIMWARP, SCRIPTS = (Path(sys.argv.pop(1)).resolve() for _ in range(2))
# The nodes have one host name, so their files for shared memory would clash.
os.environ.update(OMPI_MCA_btl="tcp,self", OMPI_MCA_pml="ob1", OMPI_MCA_btl_tcp_if_include="lo",
                  OMPI_MCA_mpi_yield_when_idle="1")


class Slurm(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.addCleanup(self.wait_for, lambda: not self.queue())
        self.addCleanup(self.call, "scancel", "--me")

    def call(self, *words, check=True, terminal=None):
        return subprocess.run(list(map(str, words)), cwd=self.folder, text=True, timeout=120, check=check,
                              stdin=terminal or subprocess.DEVNULL, stdout=terminal or subprocess.PIPE,
                              stderr=subprocess.PIPE)

    def queue(self, *words):
        return self.call("squeue", "--noheader", "--format=%i", *words).stdout.split()

    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, [path.read_text()[-500:] for path in self.folder.glob("*.out")])
            time.sleep(0.1)

    def run_of(self, name="out.json"):
        return json.loads((self.folder / name).read_text())["run"]

    def line(self, length, stations=2000):
        table = self.call(sys.executable, SCRIPTS / "make-line", "line", stations).stdout
        (self.folder / "line.csv").write_text(table)
        command = [SIMWARP, "line", "line.csv", "--length", length]
        self.call(*command, "--json", "wanted.json")
        return [*command, "--mode", "optimistic", "--json", "out.json"]

    def test_srun_gives_the_sequential_answer_on_one_node_and_on_several(self):
        command = self.line("2h")
        for nodes, tasks in ((1, 2), (2, 4), (3, 3)):
            with self.subTest(nodes=nodes):
                self.call("srun", f"--nodes={nodes}", f"--ntasks={tasks}", *command)
                self.assertEqual(self.run_of()["digest"], self.run_of("wanted.json")["digest"])
                self.assertEqual(self.run_of()["ranks"], tasks)
                self.assertGreater(self.run_of()["events_rolled_back"], 0)

    def test_nodes_load_a_long_table_by_share(self):
        self.call("srun", "--nodes=3", "--ntasks=5", *self.line("10min", stations=50_000))
        found, wanted = (json.loads((self.folder / name).read_text()) for name in ("out.json", "wanted.json"))
        self.assertTrue(found["results"] == wanted["results"])
        self.assertEqual(found["run"]["digest"], wanted["run"]["digest"])
        self.assertGreater(found["run"]["events_rolled_back"], 0)

    def test_srun_without_a_plug_in_for_mpi_fails_and_writes_nothing(self):
        job = self.call("srun", "--mpi=none", "--ntasks=2", SIMWARP, "phold", "--json", "out.json", check=False)
        self.assertNotEqual(job.returncode, 0)
        self.assertIn("pmi", job.stderr.lower())
        self.assertFalse((self.folder / "out.json").exists())

    def test_a_single_run_works_in_an_interactive_shell(self):
        terminal, its_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, its_end)
        typed = f"'{SIMWARP}' --help >help.txt && '{SIMWARP}' phold --end 5 --json out.json; exit $?\n"
        for plug_in in ("none", "pmix"):
            os.write(terminal, typed.encode())
            self.call("srun", f"--mpi={plug_in}", "--ntasks=2", "--pty", "bash", "--norc", terminal=its_end)
            self.assertIn("phold", (self.folder / "help.txt").read_text())
            self.assertEqual(self.run_of()["ranks"], 1)

    def test_the_warning_signal_stops_a_batch_job_with_partial_results(self):
        # Slurm may send it up to a minute early, so here at once.
        command = f"srun '{SIMWARP}' phold --end 1e9 --mode optimistic --json out.json; echo status $?"
        self.call("sbatch", "--nodes=2", "--ntasks=2", "--time=1", "--signal=USR1@55", "--output=job.out",
                  "--wrap", command)
        self.wait_for(lambda: not self.queue())
        self.assertIn("status 4", (self.folder / "job.out").read_text())
        self.assertGreater(self.run_of()["stopped_at"], 0)

    def test_a_chain_of_jobs_outlasts_a_warning_and_a_kill(self):
        command = [*self.line("150h"), "--checkpoint", "saved", "--checkpoint-every", "0.2s"]
        template = (SCRIPTS / "chain.slurm").read_text()
        (self.folder / "chain.slurm").write_text(template.replace("--ntasks-per-node=16", "--ntasks-per-node=1"))
        self.call("sbatch", "chain.slurm", *command)

        def newest():
            return max((int(path.parent.name) for path in self.folder.glob("saved/*/*/*/manifest")), default=0)

        for signal in ("USR1", "KILL"):
            before = newest()
            self.wait_for(lambda: newest() > before + 1)
            job, = self.queue("--states=running")
            self.call("scancel", f"--signal={signal}", f"{job}.0")
            self.wait_for(lambda: job not in self.queue())
        self.wait_for(lambda: not self.queue())
        self.assertEqual(len(list(self.folder.glob("slurm-*.out"))), 3)
        self.assertEqual(self.run_of()["digest"], self.run_of("wanted.json")["digest"])
        self.assertGreater(self.run_of()["restarted_at"], 0)
        self.assertGreater(self.run_of()["events_rolled_back"], 0)


unittest.main()
