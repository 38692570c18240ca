"""Routes, orders, people, batches and paces on plants that can be worked by hand, and the shipped examples."""
import csv
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
ROOT = Path(__file__).resolve().parents[3]
SHIFTS = "[shifts.early]\non = [['0h', '8h']]\n[shifts.late]\non = [['8h', '16h']]\n"


def means(node):
    """The results with each figure as its mean, and each list as a table by name."""
    if isinstance(node, list):
        return {each["name"]: means(each) for each in node}
    if isinstance(node, dict):
        return node["mean"] if "ci95" in node else {key: means(value) for key, value in node.items()}
    return node


class ShopCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *command, status=0):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def line(self, stations, study="", length="100", status=0, **tables):
        for name, text in {"stations": stations, **tables}.items():
            (self.folder / f"{name}.csv").write_text(text)
        routes = "routes = 'routes.csv'\n" if "routes" in tables else ""
        orders = "\n[sources.orders]\nfile = 'orders.csv'\n" if "orders" in tables else ""
        (self.folder / "study.toml").write_text(f"[line]\nstations = 'stations.csv'\n{routes}{study}{orders}")
        done = self.start(PROGRAM, "line", "study.toml", "--length", length, "--json", "-", status=status)
        self.told = done.stderr
        return done.stderr if status else means(json.loads(done.stdout)["results"])

    def assert_says(self, message, *words):
        for word in words:
            self.assertIn(word, message)


class People(ShopCase):
    def test_a_paused_job_does_not_keep_its_worker_overnight(self):
        for cycle in (60, 61):
            got = self.line(f"name,cycle,from,workers,shift\ns,{cycle},raw,ops,early\nt,{cycle},raw,ops,late\n",
                            "[crews.ops]\nsize = 1\n" + SHIFTS, "240h")
            self.assertEqual(got["completed"], 2 * (80 * 3600 // cycle))

    def test_when_a_crew_shrinks_the_work_begun_last_pauses(self):
        got = self.line("name,cycle,from,workers\ns,10h,x,ops\nt,10h,y,ops\n",
                        "[sources.x]\nat = ['1h']\n[sources.y]\nat = [0]\n"
                        "[crews.ops]\nsize = { early = 2, late = 1 }\n" + SHIFTS, "24h")
        self.assertEqual((got["lead_time"]["min"], got["lead_time"]["max"]), (10 * 3600, 12 * 3600))
        self.assertAlmostEqual(got["stations"]["s"]["no_worker"], 2 / 24)
        self.assertAlmostEqual(got["crew_shifts"]["ops.early"]["busy"], 15 / 16)
        self.assertAlmostEqual(got["crew_shifts"]["ops.late"]["busy"], 5 / 8)

    def test_shifts_go_by_the_clock_and_weekday_of_the_start(self):
        got = self.line("name,cycle,shift\ns,1h,day\n", "start = 2026-03-06T12:00:00\n"
                        "[shifts.day]\non = [['6:00', '14:00']]\ndays = 'mon-fri'\n", "7d")
        days = {name: day["completed"] for name, day in got["days"].items()}
        self.assertEqual([days[f"2026-03-{day:02}"] for day in (6, 7, 8, 9, 13)], [2, 0, 0, 8, 6])
        self.assertEqual(got["shifts"]["day"]["completed_per_shift"], 8)

    def test_a_source_runs_only_in_its_shift(self):
        got = self.line("name,cycle,from\ns,1,x\n", "[sources.x]\nevery = '1h'\nshift = 'late'\n" + SHIFTS, "48h")
        self.assertEqual(got["completed"], 16)


class Orders(ShopCase):
    def test_scrapped_parts_are_made_again_until_the_order_is_full(self):
        got = self.line("name\ns\n", length="1h", routes="product,station,cycle,scrap\nA,s,1,50%\n",
                        orders="order,product,quantity\nWO,A,100\n")
        self.assertEqual(got["completed"], 100)
        self.assertGreater(got["stations"]["s"]["scrapped"], 50)
        self.assertEqual(got["orders"]["WO"]["finished"], 100 + got["stations"]["s"]["scrapped"])

    def test_an_order_for_boards_releases_panels(self):
        got = self.line("name,cycle,from,makes\ncut,10,orders,4\n", orders="order,product,quantity\nWO,A,10\n")
        self.assertEqual((got["completed"], got["orders"]["WO"]["finished"]), (12, 30))

    def test_an_unfinished_order_is_late_only_once_it_is_due(self):
        got = self.line("name,cycle,from\ns,70,orders\n",
                        orders="order,product,due\ndone,A,80\noverdue,A,90\nopen,A,500\n")
        self.assertEqual([order["on_time"] for order in got["orders"].values()], [1, 0, None])
        self.assertEqual(got["on_time"], 0.5)

    def test_parts_that_never_fill_a_batch_are_warned_of(self):
        for quantity, completed in ((7, 6), (9, 9)):
            got = self.line("name,batch\noven,3\n", routes="product,station,cycle\nA,oven,5\n",
                            orders=f"order,product,quantity\nWO,A,{quantity}\n")
            self.assertEqual((got["completed"], "batch_wait" in self.told), (completed, completed < quantity))

    def test_a_station_on_no_route_needs_no_cycle(self):
        got = self.line("name\nsaw\nspare\n", routes="product,station,cycle\nA,saw,5\n", orders="order,product\nWO,A\n")
        self.assertEqual((got["completed"], got["stations"]["spare"]["starved"]), (1, 1))
        self.assert_says(self.told, "spare", "gets no parts")

    def test_least_slack_counts_the_work_that_is_left(self):
        got = self.line("name,pick\ns,least_slack\nt,\n", routes="product,station,cycle\nA,s,5\nB,s,5\nB,t,30\n",
                        orders="order,product,due\na,A,20\nb,B,40\n")
        self.assertEqual([order["finished"] for order in got["orders"].values()], [10, 35])
        self.assertEqual((got["steps"]["A.1"]["waiting"], got["steps"]["A.1"]["lead_time"]), (5, 10))


class Machines(ShopCase):
    def test_a_paced_line_blames_the_station_that_finished_last(self):
        got = self.line("name,cycle,pace\na,11,belt\nb,15,belt\n", "warmup = 11\n[paces.belt]\ntakt = 10\n", "150")
        self.assertAlmostEqual(got["paces"]["belt"]["stopped"], 1 / 3)
        self.assertEqual([round(each["stopped_pace"], 9) for each in got["stations"].values()], [0, round(1 / 3, 9)])

    def test_a_service_by_use_and_oee(self):
        got = self.line("name,cycle,service_after,service\ns,2,4,2\n")["stations"]["s"]
        self.assertEqual((got["operations"], got["service"], got["availability"], got["oee"]), (40, 0.2, 0.8, 0.8))

    def test_deadlocks_through_batches_and_carriers_are_named(self):
        self.assert_says(self.line("name,cycle,buffer_after,batch\ncut,1,5,\noven,1,,3\n", "wip_limit = 2\n", status=3),
                         "deadlock", "cut", "oven", "pallet")
        self.assert_says(self.line("name,cycle,buffer_after,batch\ncut,1,5,\noven,1,,3\n",
                                   "[carriers.skid]\ncount = 2\ntake = 'cut'\nfree = 'oven'\n", status=3),
                         "deadlock", "cut", "oven", "skid")

    def test_a_batch_that_others_keep_from_filling_is_a_deadlock_though_parts_still_come(self):
        told = self.line("name,batch,buffer_before\nsaw,,\noven,2,0\n", "mix = ['A', 'B']\n[sources.x]\nevery = 5\n",
                         status=3, routes="product,station,cycle\nA,saw,1\nA,oven,1\nB,saw,1\nB,oven,1\n")
        self.assert_says(told, "saw is blocked by oven", "oven waits for parts to fill its batch")

    def test_errors_name_file_row_and_column_and_suggest_the_fix(self):
        orders = "order,product\nWO,shaft\n"
        for routes, words in (("product,station,cycle\nshaft,lath,1\n", ("routes.csv", "row 2", "station", "'lathe'")),
                              ("product,station,cycle\nshaft,lathe,\n", ("routes.csv", "row 2", "cycle")),
                              ("product,station,cycle\nshafts,lathe,1\n", ("orders.csv", "row 2", "'shafts'")),
                              ("product,station,cycle,visit\nshaft,lathe,1,2\n", ("routes.csv", "row 2", "visit"))):
            self.assert_says(self.line("name\nlathe\n", status=2, routes=routes, orders=orders), *words)
        self.assert_says(self.line("name,cycle,pick\ns,1,priorty\n", status=2), "row 2", "pick", "'priority'")

    def test_a_matrix_may_have_remarks_and_a_unit_in_any_brackets(self):
        for matrix in ("from (min),A,B,note\nA,,1,ask first\nB,2,,\n", "Setups\n\nfrom（min）;A;B\nA;-;1\nB;2;-\n"):
            got = self.line("name,cycle,setup\ns,10,matrix(change.csv)\n", "mix = ['A', 'B']\n", "210", change=matrix)
            self.assertEqual(got["completed"], 3)

    def test_a_date_that_has_lost_its_format_is_not_taken_for_seconds(self):
        told = self.line("name,cycle,from\ns,1,orders\n", "start = 2026-03-02T06:00:00\n", status=2,
                         orders="order,product,due\nWO,A,46084.25\n")
        self.assert_says(told, "row 2", "due", "lost its format")


class Examples(ShopCase):
    def test_they_run_without_warnings_and_alike_under_time_warp(self):
        for name in ("job-shop", "final-assembly", "electronics", "u-cell", "car-plant"):
            with self.subTest(name):
                command = (PROGRAM, "line", ROOT / "models/plants" / name / "study.toml", "--replications", "1",
                           "--stations-per-lp", "1", "--json", "-")
                if name == "car-plant":
                    command += ("--warmup", "12h", "--length", "10h", "--stations-per-lp", "20")
                alone = self.start(*command)
                parallel = json.loads(self.start(os.environ.get("MPIEXEC", "mpirun"), "-n", "2", *command,
                                                 "--mode", "optimistic").stdout)
                self.assertNotIn("warning", alone.stderr)
                self.assertEqual(parallel["results"], json.loads(alone.stdout)["results"])
                self.assertGreater(parallel["results"]["completed"]["mean"], 500)
                self.assertGreater(parallel["run"]["events_rolled_back"], 0)

    def test_a_made_up_factory_in_the_form_of_smt2020_works_at_the_load_of_its_tables(self):
        convert = (ROOT / "scripts/convert-smt2020", Path(__file__).with_name("small-fab"))
        self.start(*convert, "--to", "fab", "--days", "300")
        self.start(PROGRAM, "line", "fab/study.toml", "--json", "fab.json")
        rows = {row[0]: row[1:] for row in csv.reader(self.start(*convert, "--check", "fab.json").stdout.splitlines())}
        # A lot an hour. Half are measured, and a tenth of those come back, so it is 1 / 0.95 passes of 10 + 2 min.
        self.assertAlmostEqual(float(rows["coat"][1]), 12 / 60 / 0.95, 4)
        self.assertEqual(rows["furnace"][1:3], ["0.2583", "0.5167"])
        for name in ("coat", "furnace", "gauge"):
            self.assertLess(abs(float(rows[name][3])), 0.003)
        self.assertIn("tool.txt.1l", self.start(convert[0], ".", "--to", "none", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
