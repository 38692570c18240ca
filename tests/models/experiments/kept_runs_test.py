"""A plant's finished runs are not made again.  Usage: kept_runs_test.py SIMWARP

stored_checkpoints/fbd91b2 is what that release left when a wall limit stopped COMMAND in its fourth run.
"""
import shutil
import unittest
from pathlib import Path

from plant_case import PlantCase

STORED = Path(__file__).parent / "stored_checkpoints/fbd91b2"
COMMAND = "line line.csv --warmup 1h --length 200h --replications 5"


class KeptRuns(PlantCase):
    def test_a_checkpoint_folder_of_a_release_gives_its_finished_runs(self):
        shutil.copytree(STORED, self.folder, dirs_exist_ok=True)
        files = {path: path.read_bytes() for path in (self.folder / "saved").rglob("*") if path.is_file()}
        found = self.simwarp(f"{COMMAND} --checkpoint saved")
        self.assertEqual(found["run"]["runs_resumed"], 2)
        self.assertIn("another build", found["run"]["notes"][0])
        self.assertEqual(found["results"], self.simwarp(COMMAND)["results"])
        self.assertEqual({path: path.read_bytes() for path in files}, files)

    def test_the_first_run_is_kept_with_what_its_files_need(self):
        for keeping in ("--resume journal", "--checkpoint saved"):
            command = f"line line.csv --warmup 1h --length 8h --replications 3 --parts parts.csv {keeping}"
            first = self.simwarp(command + " --html page.html")
            parts = (self.folder / "parts.csv").read_text()
            self.assertGreater(parts.count("\n"), 100)
            again = self.simwarp(command + " --html page.html", ranks=2)
            self.assertGreaterEqual(again["run"]["runs_resumed"], 3)
            self.assertEqual(again["results"], first["results"])
            self.assertEqual((self.folder / "parts.csv").read_text(), parts)


if __name__ == "__main__":
    unittest.main()
