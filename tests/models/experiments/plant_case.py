"""Runs the simwarp program, whose path is the first argument, in a scratch folder."""
import csv
import json
import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
IS_SANITIZED = b"__asan_report_load" in Path(PROGRAM).read_bytes()

FILES = {
    "line.csv": "name,cycle,buffer_after\na,exp(40s),1\nb,exp(60s),1\nc,exp(45s),\n",
    "longer.csv": "name,cycle,buffer_after\nwash,5s,1\na,exp(40s),1\nb,exp(50s),3\nc,exp(45s),\n",
    "names.csv": 'name,cycle\n=1+1,exp(40s)\n"</script><script>window.hit=1</script>",exp(60s)\n'
                 '"<img src=x onerror=window.hit=1>",exp(30s)\n',
    "stock.toml": '[[station]]\nname = "fit"\ncycle = "10s"\nmachines = 9\nfrom = "orders + 4*bolts"\n'
                  '[sources.orders]\nevery = "exp(6min)"\n[stocks.bolts]\nreorder_at = 200\n'
                  'order_up_to = 210\nlead_time = "1h"\nholding_cost = 0.25\nbacklog_cost = 2.25\n'
                  'order_cost = 64\n',
    # One saw, 1 min a part: the orders are through at 60 and 90 min, or at 90 and 30 min by due date.
    "orders.toml": '[line]\nlength = "4h"\nroutes = "saw_routes.csv"\n[[station]]\nname = "saw"\n'
                   '[sources.book]\nfile = "book.csv"\n',
    "saw_routes.csv": "product,station,cycle\nA,saw,1min\nB,saw,1min\n",
    "book.csv": "order,product,quantity,release,due\nWO-1,A,60,0,2h\nWO-2,B,30,0,85min\n",
    "shop.toml": '[line]\nstations = "shop.csv"\nroutes = "routes.csv"\nmix = ["A", "B", "C"]\nwip_limit = 12\n',
    "shop.csv": "name,machines\ngrind,1\nmill,1\nsaw,1\ndrill,1\n",
    "routes.csv": "product,station,cycle\nA,saw,exp(1min)\nA,mill,exp(6min)\nA,drill,exp(1min)\nA,grind,exp(2min)\n"
                  "B,saw,exp(1min)\nB,drill,exp(2min)\nB,mill,exp(2min)\nB,saw,exp(1min)\n"
                  "C,drill,exp(1min)\nC,grind,exp(2min)\nC,mill,exp(1min)\n",
}


class PlantCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in FILES.items():
            (self.folder / name).write_text(text)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def rows(self):
        return list(csv.DictReader((self.folder / "out.csv").read_text().splitlines()))

    def simwarp(self, command, ranks=1, status=0):
        launcher = [os.environ.get("MPIEXEC", "mpirun"), "-n", str(ranks)] if ranks > 1 else []
        done = subprocess.run([*launcher, PROGRAM, *shlex.split(command), "--json", "out.json"], text=True,
                              cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=400)
        self.assertIn(done.returncode, status if isinstance(status, tuple) else (status,), done.stderr)
        self.output, self.errors = done.stdout, done.stderr
        return json.loads((self.folder / "out.json").read_text()) if done.returncode in (0, 4) else None

    def chain_of_jobs(self, command, ranks):
        """Each job may take twice as long as the last, so on any machine some stop in mid-run."""
        if IS_SANITIZED:
            self.skipTest("checkpoints need the fixed addresses that a sanitizer prevents")
        restarts = 0
        for job in range(20):
            results = self.simwarp(f"{command} --checkpoint saved --wall-limit {0.01 * 2 ** job}s",
                                   ranks=ranks[job % len(ranks)], status=(0, 4))
            self.assertNotIn("checkpoint was not written", self.errors)
            restarts += results["run"].get("restarted_at", 0) > 0
            if "stopped_at" not in results["run"]:
                break
        self.assertGreater(restarts, 0)
        return results
