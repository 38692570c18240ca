"""Runs `simwarp balance`, and the plants that it writes. The program's path is the first argument."""
import csv
import json
import math
import random
import shutil
import sys
import tomllib
import unittest
import zipfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "experiments"))
from plant_case import PlantCase  # noqa: E402

EXAMPLE = Path(__file__).resolve().parents[3] / "models/plants/mower-tasks.csv"
MOWERS = "balance mowers.csv --takt 70 --mix push=60%,driven=40% --buffer 1 --length 10h"

# The work would fit in two stations of 10 s, but not in this order.
CHAIN = "task,time,after\na,6,\nb,6,a\nc,4,b\nd,4,c\n"


class BalanceCommand(PlantCase):
    def setUp(self):
        super().setUp()
        self.write("chain.csv", CHAIN)
        shutil.copy(EXAMPLE, self.folder / "mowers.csv")

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def test_a_takt_gives_the_fewest_stations_with_even_loads(self):
        report = self.simwarp("balance chain.csv --takt 10s --assignment tasks.csv")
        balance = report["balance"]
        self.assertEqual((report["format"], len(report["candidates"])), (1, 1))
        self.assertEqual([balance[key] for key in ("station_count", "lower_bound", "proven", "gap")],
                         [3, 3, True, 0])
        self.assertEqual([station["tasks"] for station in balance["stations"]], [["a"], ["b"], ["c", "d"]])
        self.assertAlmostEqual(balance["efficiency"], 20 / 30)
        self.assertIn("3 stations for a takt of 10 s: proven best.", self.output)
        self.assertEqual(self.read("tasks.csv"), "station,task,time (s)\n1,a,6\n2,b,6\n3,c,4\n3,d,4\n")

    def test_stations_give_the_shortest_takt_and_a_plant_that_keeps_it(self):
        for plant in ("plant.toml", "plant.csv"):
            balance = self.simwarp(f"balance chain.csv --stations 2 --out {plant}")["balance"]
            self.assertEqual([balance[key] for key in ("takt", "lower_bound", "proven")], [12, 12, True])
            results = self.simwarp(f"line {plant} --warmup 1h --length 1h")["results"]
            self.assertEqual((results["throughput_per_hour"]["mean"], self.errors), (300, ""))

    def test_flags_override_the_goal_of_an_alb_file(self):
        self.write("two.alb", "<number of tasks>\n2\n<cycle time>\n5\n<task times>\n1 4\n2 3\n<end>\n")
        self.assertEqual(self.simwarp("balance two.alb")["balance"]["station_count"], 2)
        self.assertEqual(self.simwarp("balance two.alb --stations 1")["balance"]["takt"], 7)

    def test_tasks_come_from_their_sheet_of_a_workbook(self):
        def sheet(name, text):
            rows = ("".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in row.split(","))
                    for row in text.splitlines())
            cells = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            return f'<table:table table:name="{name}">{cells}</table:table>'

        spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
                          for name in ("office", "table", "text"))
        with zipfile.ZipFile(self.folder / "book.ods", "w") as book:
            book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            sheets = sheet("stations", "task,time,after\nx,5,") + sheet("Tasks", CHAIN)
            book.writestr("content.xml", f"<office:spreadsheet {spaces}>{sheets}</office:spreadsheet>")
        self.assertEqual(self.simwarp("balance book.ods#stations --stations 1")["balance"]["takt"], 5)
        self.assertEqual(self.simwarp("balance book.ods --stations 2")["balance"]["takt"], 12)

    def test_a_search_without_time_says_how_far_off_it_may_be(self):
        self.write("loose.csv", "task,time,after\na,4,\nb,4,\nc,3,\nd,3,\ne,3,\nf,3,\n")
        balance = self.simwarp("balance loose.csv --takt 10 --time-limit 0")["balance"]
        self.assertEqual([balance[key] for key in ("station_count", "lower_bound", "proven")], [3, 2, False])
        self.assertIn("not proven best", self.output)
        self.assertIn("could save at most 1 station (33%)", self.output)

    def test_a_wall_limit_gives_the_balance_so_far(self):
        report = self.simwarp(MOWERS + " --candidates 100 --wall-limit 1us", status=4)
        self.assertEqual((len(report["candidates"]), report["run"]["partial"]), (1, True))
        self.assertLessEqual(report["balance"]["longest_load"], 70)

    def test_the_recommended_plant_repeats_its_figures_in_simwarp_line(self):
        report = self.simwarp(MOWERS + " --out plant.toml")
        candidates = report["candidates"]
        self.assertEqual(len({json.dumps(each["stations"]) for each in candidates}), 5)
        self.assertLessEqual(max(each["longest_load"] for each in candidates), 70)
        best = max(candidates, key=lambda each: each["throughput_per_hour"]["mean"])
        self.assertEqual((best["name"], best["stations"]),
                         (report["balance"]["recommended"], report["balance"]["stations"]))
        self.assertEqual(tomllib.loads(self.read("plant.toml"))["line"]["mix"], {"push": 0.6, "driven": 0.4})
        results = self.simwarp("line plant.toml")["results"]
        self.assertEqual((results["throughput_per_hour"], self.errors), (best["throughput_per_hour"], ""))

    def test_common_random_numbers_narrow_the_differences(self):
        candidates = self.simwarp(MOWERS + " --replications 30")["candidates"]
        best, *others = sorted(candidates, key=lambda each: -each["throughput_per_hour"]["mean"])
        if_independent = [math.hypot(*(one["throughput_per_hour"]["ci95"] for one in (best, each))) for each in others]
        self.assertLess(sum(each["difference"]["ci95"] for each in others), 0.7 * sum(if_independent))

    def test_the_balances_that_are_simulated_suit_the_buffers(self):
        # Large buffers absorb the spread, so only the longest load counts. Without any, the spread counts too.
        without, large = (self.simwarp(f"{MOWERS} --buffer {places} --candidates 3")["candidates"]
                          for places in (0, 50))
        self.assertLess(large[1]["longest_load"], without[1]["longest_load"])
        self.assertGreater(without[1]["throughput_per_hour"]["mean"], 1.03 * without[0]["throughput_per_hour"]["mean"])

    def test_simulation_prefers_a_balance_that_evens_out_each_product(self):
        # Every split into pairs has equal mean loads, but a and b together take 18 s for A and 2 s for B.
        self.write("mixed.csv", "task,time.A,time.B,after\na,9,1,\nb,9,1,\nc,1,9,\nd,1,9,\n")
        report = self.simwarp("balance mixed.csv --stations 2 --mix 5*A,5*B")
        self.assertEqual([station["product_loads"] for station in report["balance"]["stations"]],
                         [{"A": 10, "B": 10}] * 2)
        self.assertEqual(max(each["throughput_per_hour"]["mean"] for each in report["candidates"]), 360)

    def test_a_stations_time_has_the_mean_and_variance_of_its_tasks(self):
        self.write("two.csv", "task,time,sd,after\na,10,3,\nb,exp(4),,a\nc,1,,b\n")
        self.simwarp("balance two.csv --stations 1 --out plant.toml")
        self.assertEqual(tomllib.loads(self.read("plant.toml"))["station"][0]["cycle"], "lognormal(15s, 5s)")

    def test_a_line_that_misses_its_takt_says_so(self):
        self.write("wild.csv", "task,time,after\na,exp(9),\nb,exp(9),a\n")
        self.simwarp("balance wild.csv --takt 10")
        self.assertIn("short of the takt's 360 an hour", self.output)
        self.simwarp("balance wild.csv --takt 10 --buffer inf")
        self.assertNotIn("short of", self.output)

    def test_a_paced_line_moves_at_its_takt(self):
        [candidate] = self.simwarp("balance chain.csv --takt 10 --paced --out plant.toml")["candidates"]
        self.assertEqual(candidate["throughput_per_hour"]["mean"], 360)  # on its own it would make 450
        results = self.simwarp("line plant.toml")["results"]
        self.assertEqual((results["throughput_per_hour"]["mean"], self.errors), (360, ""))

    def test_ranks_give_one_report_with_the_same_answer(self):
        brief = MOWERS + " --candidates 2 --replications 2 --length 2h"
        alone = self.simwarp(brief + " --out alone.toml")
        for mode in ("auto", "optimistic"):
            together = self.simwarp(f"{brief} --out together.toml --mode {mode}", ranks=2)
            self.assertEqual(self.output.count("proven best"), 1)
            self.assertEqual({**alone, "run": 0}, {**together, "run": 0})
            self.assertEqual(self.read("alone.toml"), self.read("together.toml"))
        self.simwarp("balance chain.csv --takt 5", ranks=2, status=2)
        self.assertEqual(self.errors.count("longer than the takt"), 1)

    def test_names_stay_text_in_every_file(self):
        names = ["=1+1", 'a "b"\n[[station]]', "c\\"]
        with open(self.folder / "odd.csv", "w", newline="") as file:
            csv.writer(file).writerows([["task", "time"], *([name, 5] for name in names)])
        for plant in ("plant.toml", "plant.csv"):
            report = self.simwarp(f"balance odd.csv --stations 1 --out {plant} --assignment tasks.csv")
            self.assertEqual(report["balance"]["stations"][0]["tasks"], names)
            self.assertEqual(len(self.simwarp(f"line {plant}")["results"]["stations"]), 1)
        self.assertIn("'=1+1", self.read("tasks.csv"))
        self.write("odd.csv", 'task,"time.a ""b"".c",time.d\\\nx,1,2\n')
        self.simwarp("balance odd.csv --stations 1 --out plant.toml")
        self.assertEqual(len(self.simwarp("line plant.toml")["results"]["products"]), 2)

    def test_the_most_tasks_get_a_valid_balance(self):
        draw = random.Random(1)
        times = [draw.randint(1, 400) for _ in range(5000)]
        pairs = [(draw.randrange(max(0, task - 50), task), task) for task in range(1, 5000)]
        self.write("large.in2", "\n".join(map(str, [5000, *times, *(f"{a + 1},{b + 1}" for a, b in pairs)])))
        stations = self.simwarp("balance large.in2 --takt 3000 --time-limit 0")["balance"]["stations"]
        order = {int(task) - 1: place for place, task in enumerate(t for s in stations for t in s["tasks"])}
        self.assertEqual(len(order), 5000)
        self.assertLess(len(stations), 1.01 * sum(times) / 3000)
        self.assertTrue(all(order[a] < order[b] for a, b in pairs))
        self.assertLessEqual(max(sum(times[int(t) - 1] for t in s["tasks"]) for s in stations), 3000)

    def test_what_cannot_be_done_is_refused_and_writes_nothing(self):
        for flags, message in [
                ("chain.csv", "give either --takt"),
                ("chain.csv --takt 10 --stations 2", "give either --takt"),
                ("chain.csv --takt 0", "above 0"),
                ("chain.csv --takt 5", "chain.csv: task 'a' takes 6 s, which is longer than the takt of 5 s"),
                ("chain.csv --stations 5", "5 stations are more than the 4 tasks can fill"),
                ("mowers.csv --takt 70", "a mix needs a study"),
                ("chain.csv --takt 10 --paced", "a paced line needs a study"),
                ("chain.csv --takt 10 --paced --buffer 1", "a paced line has no buffers"),
                ("chain.csv --takt 10 --out plant.xlsx", "end the name in .toml or .csv"),
                ("missing.csv --takt 5", "missing.csv: cannot read it")]:
            self.simwarp(f"balance --out plant.csv {flags}", status=2)
            self.assertIn(message, self.errors)
            self.assertFalse((self.folder / "plant.csv").exists())
        self.simwarp("balance chain.csv --takt 10 --out chain.csv", status=2)
        self.assertEqual(self.read("chain.csv"), CHAIN)


class WrittenWorkbook(PlantCase):
    def test_it_has_a_sheet_of_each_stations_tasks(self):
        self.simwarp(f"balance '{EXAMPLE}' --takt 70 --candidates 1 --replications 1 --xlsx out.xlsx")
        with zipfile.ZipFile(self.folder / "out.xlsx") as results:
            self.assertIn(b'name="balance.stations.tasks"', results.read("xl/workbook.xml"))


if __name__ == "__main__":
    unittest.main()
