"""simwarp compare as users run it.  Usage: compare_test.py SIMWARP"""
import shutil
import unittest
from pathlib import Path

from plant_case import PlantCase


def by_name(entries):
    return {entry["name"]: entry for entry in entries}


class Compare(PlantCase):
    def study(self, name, table, lines):
        self.write(name, f'[line]\nstations = "{table}"\n{lines}\n')

    def test_each_file_gives_what_it_gives_alone(self):
        files = ["line.csv", "stock.toml", "longer.csv"]
        found = self.simwarp(f"compare {' '.join(files)} --length 40h --replications 3")
        self.assertEqual([each["name"] for each in found["scenarios"]], files)
        self.assertEqual(found["results"], found["scenarios"][0]["results"])
        for file, scenario in zip(files, found["scenarios"]):
            self.assertEqual(scenario["settings"], {"file": file})
            self.assertEqual(scenario["results"], self.simwarp(f"line {file} --length 40h --replications 3")["results"])

    def test_figures_are_paired_by_name_and_not_by_row(self):
        first, other = self.simwarp("compare line.csv longer.csv --replications 5 --csv out.csv")["scenarios"]
        before, after = (by_name(each["results"]["stations"]) for each in (first, other))
        differences = by_name(other["difference"]["stations"])
        self.assertIsNone(differences["wash"]["busy"]["mean"])
        in_csv = {row["subject"]: row["difference"] for row in self.rows()
                  if (row["scenario"], row["figure"]) == ("longer.csv", "busy")}
        self.assertEqual(in_csv["wash"], "")
        for name in "abc":
            self.assertAlmostEqual(differences[name]["busy"]["mean"],
                                   after[name]["busy"]["mean"] - before[name]["busy"]["mean"])
            self.assertEqual(float(in_csv[name]), differences[name]["busy"]["mean"])

    def test_rows_in_another_order_draw_the_same_numbers(self):
        self.write("turned.csv", "name,cycle,buffer_after,from\nc,exp(45s),,b\nb,exp(60s),1,a\na,exp(40s),1,raw\n")
        difference = self.simwarp("compare line.csv turned.csv --replications 4")["scenarios"][1]["difference"]
        for station in difference["stations"]:
            self.assertEqual(station["operations"], {"mean": 0, "ci95": 0})
        self.assertIn("turned.csv shows no difference in throughput, lead time and wip.", self.output)

    def test_the_text_gives_the_differences_in_lead_time_and_wip(self):
        self.write("slow.csv", "name,cycle\ns,10\n")
        self.write("fast.csv", "name,cycle,machines\ns,4,2\n")
        self.simwarp("compare slow.csv fast.csv --length 100")
        self.assertRegex(self.output, r"Less the first .*\n +fast.csv +\+1440 +\+1 +-6\n")
        self.assertIn("Against slow.csv, fast.csv makes 1440 more an hour (+400.0%), shortens the lead time by "
                      "6 s (-60.0%) and raises the wip by 1 (+100.0%).", self.output)
        self.simwarp("sweep slow.csv --vary s.cycle=10,4 --length 100")
        self.assertRegex(self.output, r"Less the first .*\n +s.cycle=4 +\+540 +0 +-6\n")

    def test_orders_are_paired_by_name_and_the_share_on_time_is_compared(self):
        self.write("turned.csv", "order,product,quantity,release,due\nWO-2,B,30,0,85min\nWO-1,A,60,0,2h\n")
        self.write("turned.toml", (self.folder / "orders.toml").read_text().replace("book.csv", "turned.csv"))
        difference = self.simwarp("compare orders.toml turned.toml --csv out.csv")["scenarios"][1]["difference"]
        self.assertEqual(difference["on_time"]["mean"], 0.5)
        self.assertEqual({order["name"]: order["lateness"]["mean"] for order in difference["orders"]},
                         {"WO-1": 1800, "WO-2": -3600})
        self.assertIn("raises the orders on time by 50 percentage points", self.output)
        self.assertRegex(self.output, r"on time \(%\) +last order \(min\) *\n +turned.toml .* \+50 +0 *\n")
        rows = {(row["subject"], row["figure"]): (row["mean"], row["difference"]) for row in self.rows()
                if row["scenario"] == "turned.toml"}
        self.assertEqual(rows["", "on_time"], ("1", "0.5"))
        self.assertEqual(rows["WO-2", "order.finished"], ("1800", "-3600"))
        self.assertEqual(rows["WO-2", "order.due"], ("5100", ""))
        self.simwarp("sweep orders.toml --vary saw.pick=fifo,due")
        self.assertIn("The share of orders on time is highest with saw.pick=due.", self.output)
        self.simwarp("sweep orders.toml --vary saw.machines=1,2")
        self.assertIn("Lead time is shortest with saw.machines=2.", self.output)

    def test_a_mix_may_bring_products_that_other_scenarios_lack(self):
        self.write("two.csv", "name,cycle,setup\ns,60,60\n")
        found = self.simwarp("""sweep two.csv --vary 'mix=A,["B", "A"],2*C + 2*B' --length 12h --csv out.csv""")
        made = [{each["name"]: round(each["completed"]["mean"], -1) for each in scenario["results"]["products"]}
                for scenario in found["scenarios"]]
        self.assertEqual(made, [{"A": 720}, {"B": 180, "A": 180}, {"C": 240, "B": 240}])
        differences = by_name(found["scenarios"][1]["difference"]["products"])
        self.assertAlmostEqual(differences["A"]["completed"]["mean"], -540, delta=1)
        self.assertIsNone(differences["B"]["completed"]["mean"])

    def test_a_shift_may_be_varied_with_its_period(self):
        self.write("day.toml", '[[station]]\nname = "a"\ncycle = 50\nbuffer_after = 900\nshift = "day"\n[[station]]\n'
                               'name = "b"\ncycle = 60\nshift = "day"\n[shifts.day]\non = [["0h", "8h"]]\n')
        found = self.simwarp("sweep day.toml --vary day.period=24h,16h,12h --length 96h --warmup auto --csv out.csv")
        self.assertEqual([each["results"]["throughput_per_hour"]["mean"] for each in found["scenarios"]], [20, 30, 40])
        self.assertTrue(found["warmup"]["time"] > 0 and found["warmup"]["time"] % (48 * 3600) == 0, found["warmup"])
        self.assertEqual([round(float(row["mean"]), 9) for row in self.rows()
                          if (row["subject"], row["figure"]) == ("b", "of_scheduled_time.busy")], [1, 1, 1])
        found = self.simwarp("""sweep day.toml --vary 'day.on=[["0h", "8h"]],[["0h", "4h"]]' --length 48h"""
                             " --warmup 24h")
        self.assertEqual(found["scenarios"][1]["difference"]["throughput_per_hour"]["mean"], -10)
        self.assertNotIn("of_scheduled_time", found["scenarios"][1]["difference"]["stations"][0])

    def test_one_window_holds_for_all_and_studies_that_disagree_are_told(self):
        self.study("short.toml", "line.csv", 'length = "2h"\nreplications = 2')
        self.study("long.toml", "longer.csv", 'length = "5h"\nreplications = 3')
        for command, hours, warned in (("short.toml long.toml", 2, True), ("line.csv long.toml", 5, False),
                                       ("short.toml long.toml --length 1h --replications 2", 1, False)):
            for scenario in self.simwarp("compare " + command)["scenarios"]:
                self.assertEqual(scenario["results"]["measured_seconds"]["mean"], 3600 * hours)
            for word in ("long.toml: its length is 5 h", "long.toml: its replications"):
                self.assertEqual(word in self.errors, warned, self.errors)

    def test_a_workbooks_window_counts_as_a_studys(self):
        shutil.copy(Path(__file__).parents[3] / "models/plants/gear-shop.xlsx", self.folder / "shop.xlsx")
        alone = self.simwarp("line shop.xlsx --replications 1")["results"]
        self.assertNotEqual(alone["measured_seconds"]["mean"], 40 * 3600)
        for files, place in (("line.csv shop.xlsx", 1), ("shop.xlsx orders.toml", 0)):
            self.assertEqual(self.simwarp(f"compare {files} --replications 1")["scenarios"][place]["results"], alone)

    def test_a_file_that_deadlocks_is_marked_wherever_it_stands(self):
        self.write("kit.csv", "name,cycle,from,buffer_after\na,1,raw,9\nb,1,a,0\nc,1,2*b,\n")
        self.study("stuck.toml", "kit.csv", "wip_limit = 1")
        for files, marks in (("stuck.toml line.csv", [True, False]), ("line.csv stuck.toml", [False, True])):
            found = self.simwarp(f"compare {files} --csv out.csv --html out.html")
            self.assertEqual(["deadlock" in each for each in found["scenarios"]], marks)
            self.assertIn("the first with stuck.toml", self.output)

    def test_precision_follows_a_stock_to_its_place_in_each_plant(self):
        study = (self.folder / "stock.toml").read_text().replace("exp(6min)", "6min")
        self.write("steady.toml", study)
        self.write("more.toml", '[[station]]\nname = "saw"\ncycle = "1h"\n'
                   + study.replace('lead_time = "1h"', 'lead_time = "exp(5h)"'))
        found = self.simwarp("compare steady.toml more.toml --length 40h --precision 3%"
                             " --precision-of bolts.cost_per_hour")
        cost = found["scenarios"][1]["results"]["stocks"][0]["cost_per_hour"]
        self.assertGreater(found["replications"], 10)
        self.assertLessEqual(cost["ci95"], 0.03 * cost["mean"])

    def test_a_journal_follows_the_order_and_contents_of_the_files(self):
        runs = self.simwarp("compare line.csv longer.csv --resume journal")["run"]["runs"]
        self.assertEqual(self.simwarp("compare ./line.csv ./longer.csv --resume journal")["run"]["runs_resumed"], runs)
        self.simwarp("compare longer.csv line.csv --resume journal", status=2)
        self.write("longer.csv", "name,cycle\ns,1min\n")
        self.simwarp("compare line.csv longer.csv --resume journal", status=2)

    def test_time_warp_gives_the_same_answer(self):
        command = "compare line.csv longer.csv --length 2h --replications 2 --stations-per-lp 1"
        self.assertEqual(self.simwarp(command + " --mode optimistic", ranks=2)["scenarios"],
                         self.simwarp(command)["scenarios"])

    def test_a_stopped_comparison_goes_on_from_its_checkpoints(self):
        self.write("idle.csv", "name,cycle\ns,100d\n")
        command = "compare idle.csv longer.csv --length 3000d --replications 1"
        self.assertEqual(self.chain_of_jobs(command, ranks=(1, 2))["scenarios"], self.simwarp(command)["scenarios"])


if __name__ == "__main__":
    unittest.main()
