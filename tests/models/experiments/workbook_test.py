"""--xlsx holds the figures of the JSON report as numbers, and users' text as text."""
import shutil
import subprocess
import unittest
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from plant_case import PROGRAM, PlantCase

EXAMPLE = Path(__file__).resolve().parents[3] / "models/plants/gear-shop.xlsx"


def value_of(cell):
    text = "".join(cell.itertext())
    return text if cell.get("t") == "inlineStr" else float(text)


class Workbook(PlantCase):
    def sheets(self):
        """The rows of each sheet of out.xlsx, by the names of their columns."""
        sheets = {}
        with zipfile.ZipFile(self.folder / "out.xlsx") as book:
            names = ElementTree.fromstring(book.read("xl/workbook.xml")).findall(".//{*}sheet")
            for number, name in enumerate(names, 1):
                sheet = ElementTree.fromstring(book.read(f"xl/worksheets/sheet{number}.xml"))
                self.assertEqual(sheet.findall(".//{*}f"), [])
                header, *rows = ({cell.get("r").rstrip("0123456789"): value_of(cell) for cell in row}
                                 for row in sheet.findall(".//{*}row"))
                sheets[name.get("name")] = [{header[column]: row[column] for column in row} for row in rows]
        return sheets

    def test_names_stay_text_and_figures_are_numbers(self):
        names = ["=1+1", "007", "@A1", "<b>&", "Löten"]
        (self.folder / "odd.csv").write_text("name,cycle\n" + "".join(f"{name},exp(9s)\n" for name in names))
        results = self.simwarp("line odd.csv --length 1h --replications 3 --xlsx out.xlsx")["results"]
        sheets = self.sheets()
        self.assertEqual([row["name"] for row in sheets["stations"]], names)
        self.assertAlmostEqual(sheets["stations"][1]["busy"], results["stations"][1]["busy"]["mean"], 12)
        [completed] = [row for row in sheets["totals"] if row["figure"] == "completed"]
        self.assertAlmostEqual(completed["value"], results["completed"]["mean"], 9)
        self.assertAlmostEqual(completed["ci95"], results["completed"]["ci95"], 9)

    def test_each_row_of_a_sweep_names_its_scenario(self):
        self.simwarp("sweep line.csv --vary a.buffer_after=1,2 --length 1h --replications 2 --xlsx out.xlsx", ranks=2)
        sheets = self.sheets()
        self.assertEqual(len(sheets["scenarios"]), 2)
        self.assertEqual(len({(row["scenario"], row["name"]) for row in sheets["scenarios.stations"]}), 6)

    def test_a_workbook_runs_and_is_never_overwritten_by_its_results(self):
        shutil.copy(EXAMPLE, self.folder / "plant.xlsx")
        self.simwarp("line plant.xlsx --replications 2 --xlsx out.xlsx")
        self.assertEqual([row["name"] for row in self.sheets()["orders"]], [f"WO-{n}" for n in range(1, 6)])
        self.simwarp("line plant.xlsx --xlsx plant.xlsx", status=2)
        self.assertEqual((self.folder / "plant.xlsx").read_bytes(), EXAMPLE.read_bytes())

    def test_a_workbook_is_whole_or_absent_however_little_room_there_is(self):
        if subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", self.folder]).returncode != 0:
            self.skipTest("it needs a small file system of its own")
        self.write("long.csv", "name,cycle\n" + "".join(f"s{n},60\n" for n in range(300)))
        (self.folder / "small").mkdir()
        statuses = set()
        for kilobytes in range(200, 1000, 40):
            script = f'mount -t tmpfs -o size={kilobytes}k none small && TMPDIR=small exec "$@"'
            done = subprocess.run(["unshare", "-rm", "sh", "-c", script, "sh", PROGRAM, "line", "long.csv", "--length",
                                   "1h", "--xlsx", "out.xlsx"], cwd=self.folder, capture_output=True, timeout=100)
            statuses.add(done.returncode)
            self.assertEqual((self.folder / "out.xlsx").exists(), done.returncode == 0)
            if done.returncode == 0:
                self.assertEqual(len(self.sheets()["stations"]), 300)
                (self.folder / "out.xlsx").unlink()
        self.assertEqual(statuses, {0, 1})


if __name__ == "__main__":
    unittest.main()
