"""What users stored with a release opens whole.  Usage: stored_test.py SIMWARP

Each folder in stored/ was written by one release, with the commands in its commands.txt.
"""
import json
import shutil
import unittest
from pathlib import Path

from plant_case import PlantCase

RELEASES = sorted((Path(__file__).parent / "stored").iterdir())


class Stored(PlantCase):
    def cases(self):
        for release in RELEASES:
            shutil.copytree(release, self.folder, dirs_exist_ok=True)
            for line in (release / "commands.txt").read_text().splitlines():
                name, command = line.split(": ")
                yield name, command, json.loads((release / f"{name}.json").read_text())

    def assert_holds(self, found, stored, path="."):
        """Later releases may add to a result, but change and drop nothing."""
        if isinstance(stored, dict):
            for key in stored.keys() - {"run"}:
                self.assert_holds(found[key], stored[key], f"{path}/{key}")
        elif isinstance(stored, list):
            self.assertEqual(len(found), len(stored), path)
            for index, (new, old) in enumerate(zip(found, stored)):
                self.assert_holds(new, old, f"{path}/{index}")
        elif isinstance(stored, float):
            self.assertAlmostEqual(found, stored, delta=1e-9 * abs(stored), msg=path)
        else:
            self.assertEqual(found, stored, path)

    def test_a_study_gives_its_stored_results(self):
        for _, command, stored in self.cases():
            found = self.simwarp(command)
            self.assert_holds(found, stored)
            self.assertLessEqual(stored["run"].keys(), found["run"].keys())

    def test_a_journal_spares_all_but_one_run_of_each_scenario(self):
        for name, command, stored in self.cases():
            found = self.simwarp(f"{command} --resume {name}.journal", ranks=2)
            self.assert_holds(found, stored)
            repeated = len(stored.get("scenarios", "1"))
            self.assertGreaterEqual(found["run"]["runs_resumed"], stored["run"]["runs"] - repeated)
            more = f"{command} --replications 5"
            self.assertEqual(self.simwarp(f"{more} --resume {name}.journal")["run"]["digest"],
                             self.simwarp(more)["run"]["digest"])

    def test_a_journal_whose_figures_disagree_is_left_alone(self):
        for name, command, _ in self.cases():
            journal = self.folder / f"{name}.journal"
            before = journal.read_bytes()
            self.simwarp(f"{command} --resume {journal} --seed 2", status=2)
            self.assertEqual(journal.read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
