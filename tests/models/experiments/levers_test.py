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

    def test_a_repair_is_a_lever(self):
        levers = self.levers_of(["press,60,,,,fixed(10min),fixed(30min)"], flags="--length 10000h")
        self.assert_best(levers[1:], "press.mttr", 600 / 37 - 15)

    def test_a_worker_or_a_pallet_can_be_the_lever(self):
        self.assert_best(self.levers_of(["fit,60,,,,,,ops,3"], "[crews.ops]\nsize = 2"), "ops.size", 60)
        self.assert_best(self.levers_of(["a,60", "b,60", "c,60"], "wip_limit = 1"), "wip_limit", 20)

    def levers_in(self, table, study="", routes=""):
        self.write("plant.csv", table)
        self.write("steps.csv", routes)
        line = '[line]\nstations = "plant.csv"\n' + ('routes = "steps.csv"\n' if routes else "")
        self.write("plant.toml", line + study)
        return self.simwarp("bottleneck plant.toml --warmup 24h --length 120h")["levers"]

    def assert_gains(self, levers, gains):
        """Those that are not named gain nothing."""
        found = {lever["name"]: lever["gain_per_hour"]["mean"] for lever in levers}
        self.assertLessEqual(gains.keys(), found.keys())
        for name, gain in found.items():
            self.assertAlmostEqual(gain, gains.get(name, 0), delta=0.05, msg=name)

    def test_each_service_and_a_matrix_of_setups_are_levers(self):
        levers = self.levers_in("name,cycle,service_every,service,service_after.tool,service.tool\n"
                                "press,6,1h,20min,,\ndie,1,,,1000,1s\n")
        self.assert_gains(levers, {"press.service": 20, "press.cycle": 400 / 0.9 - 400, "die.service.tool": 0})
        self.write("setups.csv", "from,A,B\nA,,100\nB,60,\n")
        levers = self.levers_in("name,cycle,setup\npaint,20,matrix(setups.csv)\n", 'mix = ["A", "B"]')
        self.assert_gains(levers, {"paint.setup": 7200 / 184 - 36, "paint.cycle": 7200 / 196 - 36})

    def test_steps_are_levers_alone_and_with_their_station(self):
        levers = self.levers_in("name\nsaw\ndrill\n", "wip_limit = 1",
                                "product,step,station,cycle,travel,setup,setup_as\n"
                                "A,,saw,100,,10,x\nA,,drill,30,40,,\nA,trim,saw,50,,70,y\n")
        gain = {seconds: 3600 / (300 - seconds / 10) - 12 for seconds in (10, 30, 40, 50, 70, 80, 100, 150)}
        self.assertEqual(levers.pop(0)["name"], "wip_limit")
        self.assert_gains(levers, {"saw.cycle": gain[150], "A.1.cycle": gain[100], "A.trim.cycle": gain[50],
                                   "saw.setup": gain[80], "A.1.setup": gain[10], "A.trim.setup": gain[70],
                                   "drill.cycle": gain[30], "drill.travel": gain[40]})

    def test_a_place_in_a_batch_is_a_lever_unless_carriers_forbid_it(self):
        table = "name,cycle,batch\noven,10min,4\npack,0,\n"
        self.assert_gains(self.levers_in(table), {"oven.batch": 6, "oven.cycle": 24 / 0.9 - 24})
        levers = self.levers_in(table, '[carriers.tray]\ncount = 4\ntake = "oven"\nfree = "pack"')
        self.assertNotIn("oven.batch", [lever["name"] for lever in levers])

    def test_carriers_a_takt_and_a_crews_shifts_are_levers(self):
        levers = self.levers_in("name,cycle\nload,10\nunload,10\n",
                                '[carriers.skid]\ncount = 2\ntake = "load"\nfree = "unload"\nreturn = 100')
        self.assert_gains(levers, {"skid.count": 30, "skid.return": 7200 / 110 - 60, "load.cycle": 7200 / 119 - 60,
                                   "unload.cycle": 7200 / 119 - 60})
        levers = self.levers_in("name,cycle,pace\na,40,final\nb,50,final\n", "[paces.final]\ntakt = 60")
        self.assert_gains(levers, {"final.takt": 3600 / 54 - 60})
        self.assertEqual(len(levers), 3)
        levers = self.levers_in("name,cycle,machines,workers\nfit,60,2,ops\n",
                                '[crews.ops]\nsize = { early = 2, late = 1 }\n'
                                '[shifts.early]\non = [["6:00", "14:00"]]\n'
                                '[shifts.late]\non = [["14:00", "22:00"]]')
        self.assert_gains(levers, {"ops.size.late": 20, "ops.size.early": 0, "fit.cycle": 60 / 0.9 - 60})

    def test_the_lever_for_orders_on_time_is_named(self):
        levers = self.simwarp("bottleneck orders.toml")["levers"]
        self.assertEqual([(lever["name"], lever["difference"]["on_time"]["mean"]) for lever in levers],
                         [("saw.cycle", 0.5), ("A.1.cycle", 0.5), ("B.1.cycle", 0)])
        self.assertIn("For orders on time the best lever is saw.cycle", self.output)
        self.assertIn("by 50 percentage points and finishes the last order 9 min sooner", self.output)

    def test_screening_finds_the_step_that_matters_among_hundreds(self):
        self.write("shop.csv", "name\n" + "".join(f"s{place}\n" for place in range(20)))
        self.write("routes.csv", "product,station,cycle\n" + "".join(
            f"{product},s{step % 20},{200 if (product, step) == ('B', 47) else 2}\n"
            for product in "ABC" for step in range(100)))
        found = self.simwarp("bottleneck shop.toml --warmup 5h --length 20h --candidates 2")
        self.assertEqual([lever["name"] for lever in found["levers"][:2]], ["s7.cycle", "B.48.cycle"])
        self.assertEqual(found["run"]["runs"], 2 + 1 + 2 + 2)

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
            levers = self.levers_of(rows, 'mix = ["A", "B"]',
                                    "--warmup 15h --length 4h --candidates 4 --replications 1")
            gaining = [lever["name"] for lever in levers if lever["gain_per_hour"]["mean"] > 0]
            self.assertEqual([each for each in gaining if not each.endswith(".cycle")][0], name)
            self.assertEqual(self.found["run"]["runs"], 2 + 1 + 4 + 4)
            self.assertIn("Of 998 levers beside the cycles, the 4", self.output)


if __name__ == "__main__":
    unittest.main()
