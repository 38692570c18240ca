"""The levers of simwarp bottleneck.  Usage: levers_test.py SIMWARP"""
import unittest

from plant_case import PlantCase

WINDOW = "--warmup 10h --length 100h"
HEADER = "name,cycle,buffer_after,setup,travel,mtbf,mttr,workers,machines\n"


class Levers(PlantCase):
    def levers_of(self, rows, study="", flags=WINDOW):
        self.write("plant.csv", HEADER + "".join(row + "," * (8 - row.count(",")) + "\n" for row in rows))
        self.write("plant.toml", f'[line]\nstations = "plant.csv"\n{study}\n')
        self.found = self.simwarp(f"bottleneck plant.toml {flags}")
        return self.found["levers"]

    def assert_best(self, levers, name, gain):
        self.assertEqual(levers[0]["name"], name)
        self.assertAlmostEqual(levers[0]["gain_per_hour"]["mean"], gain, delta=0.03)
        gains = [lever["gain_per_hour"]["mean"] for lever in levers]
        self.assertEqual(gains, sorted(gains, reverse=True))

    def test_a_setup_can_be_the_lever(self):
        levers = self.levers_of(["place,10,3,100", "test,80"], 'mix = ["A", "B"]')
        self.assert_best(levers, "place.setup", 3600 / 100 - 3600 / 110)
        self.assertIn("The bottleneck is place: a 10% shorter setup", self.output)
        self.assertEqual([entry["name"] for entry in self.found["ranking"]], ["place", "test"])

    def test_a_conveyors_places_and_travel_are_levers(self):
        levers = self.levers_of(["place,30,2", "reflow,5,4,,4min", "aoi,25"])
        self.assert_best(levers, "reflow.buffer_after", 15)
        self.assert_best(levers[1:], "reflow.travel", 60 / 0.9 - 60)

    def test_a_repair_can_be_the_lever(self):
        levers = self.levers_of(["press,60,,,,fixed(10min),fixed(30min)"], flags="--length 10000h")
        self.assert_best(levers, "press.mttr", 600 / 37 - 15)

    def test_a_worker_or_a_pallet_can_be_the_lever(self):
        self.assert_best(self.levers_of(["fit,60,,,,,,ops,3"], "[crews.ops]\nsize = 2"), "ops.size", 60)
        self.assert_best(self.levers_of(["a,60", "b,60", "c,60"], "wip_limit = 1"), "wip_limit", 20)

    def test_only_levers_that_the_plant_has_are_listed(self):
        levers = self.levers_of(["a,10,inf", "b,5,1", "c,5,4,,1min"])
        self.assertCountEqual([lever["name"] for lever in levers], ["a.cycle", "b.cycle", "c.cycle", "b.buffer_after"])

    def test_a_lever_does_what_setting_its_field_does(self):
        levers = self.simwarp("bottleneck line.csv --replications 4 --csv out.csv")["levers"]
        [lever] = [each for each in levers if each["name"] == "a.buffer_after"]
        [row] = [row for row in self.rows() if (row["subject"], row["figure"]) == ("a.buffer_after", "lever.wip")]
        swept = self.simwarp("sweep line.csv --vary a.buffer_after=1,2 --replications 4")["scenarios"][1]["difference"]
        self.assertEqual(lever["gain_per_hour"], swept["throughput_per_hour"])
        self.assertEqual(lever["difference"]["lead_time"], swept["lead_time"]["mean"])
        self.assertEqual(float(row["mean"]), swept["wip"]["mean"])

    def test_where_demand_sets_the_rate_the_lever_for_lead_time_is_named(self):
        self.write("fed.toml", '[[station]]\nname = "a"\ncycle = 10\nfrom = "jobs"\n[[station]]\nname = "b"\n'
                               'cycle = 50\n[sources.jobs]\nevery = 100\n')
        self.simwarp("bottleneck fed.toml " + WINDOW)
        self.assertIn("No station shows a gain", self.output)
        self.assertIn("the best lever is b.cycle: a 10% shorter cycle shortens the lead time by 5 s", self.output)

    def test_screening_finds_one_lever_among_a_thousand_in_few_runs(self):
        for row, name in (("s123,5,4,1,5min,10h,1s", "s123.buffer_after"), ("s123,10,2,60,1,10h,1s", "s123.setup"),
                          ("s123,20,2,1,1,fixed(20s),fixed(50s)", "s123.mttr")):
            rows = [row if place == 123 else f"s{place},40,2,10,1,10h,1s" for place in range(250)]
            levers = self.levers_of(rows, 'mix = ["A", "B"]', "--warmup 15h --length 4h --candidates 4")
            self.assertEqual(levers[0]["name"], name)
            self.assertEqual(self.found["run"]["runs"], 2 + 1 + 4 + 4)
            self.assertIn("Of 998 levers beside the cycles, the 4", self.output)


if __name__ == "__main__":
    unittest.main()
