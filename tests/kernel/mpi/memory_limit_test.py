"""--memory-limit covers the books on small LPs too, and the peak is true.  Usage: memory_limit_test.py SIMWARP"""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(sys.argv.pop(1)).resolve()
LIMIT = 100e6


def phold(lps):
    """The status, the true peak in bytes, and the one that was reported."""
    with tempfile.TemporaryFile() as output:
        job = subprocess.Popen([PROGRAM, "phold", "--lps", str(lps), "--events-per-lp", "1", "--end", "3",
                                "--memory-limit", "100MB", "--json", "-"], stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(job.pid, 0)
        job.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        reported = json.load(output)["run"]["peak_memory_bytes"] if job.returncode == 0 else None
        return job.returncode, usage.ru_maxrss * 1024, reported


class Memory(unittest.TestCase):
    def test_a_model_of_many_small_lps_keeps_to_the_limit_or_is_refused(self):
        _, of_program, _ = phold(10)
        statuses = set()
        for lps in range(200_000, 400_001, 50_000):
            status, peak, reported = phold(lps)
            statuses.add(status)
            self.assertLess(peak - of_program, 1.05 * LIMIT)
            if status == 0:
                self.assertAlmostEqual(reported / peak, 1, delta=0.03)
        self.assertEqual(statuses, {0, 1})


if b"__asan_report_load" in PROGRAM.read_bytes():
    sys.exit(77)  # the sanitizer takes far more
unittest.main()
