"""Wildcards in the names of fields, and sweep --design.  Usage: designs_test.py SIMWARP"""
import unittest

from plant_case import PlantCase

WINDOW = "--warmup 10min --length 1h"


class Case(PlantCase):
    def setUp(self):
        super().setUp()
        self.write("body.csv", "name,cycle,buffer_after\nbody_1,60,\nbody_2,50,\npack,5,\n")

    def completed(self, command):
        found = self.simwarp(f"{command} {WINDOW}")
        return [each["results"]["completed"]["mean"] for each in found.get("scenarios", [found])]

    def refusal(self, command):
        self.simwarp(command, status=2)
        return self.errors


class Wildcards(Case):
    def test_all_that_a_star_matches_change_together(self):
        self.assertEqual(self.completed("sweep body.csv --vary 'b*_*.cycle=20s,30s'"), [180, 120])

    def test_a_later_field_overrides_a_group(self):
        self.assertEqual(self.completed("line body.csv --set '*.cycle=10s' --set pack.cycle=12s"), [300])
        self.assertEqual(self.completed("line body.csv --set pack.cycle=12s --set '*.cycle=10s'"), [360])

    def test_a_name_with_a_star_in_it_means_itself(self):
        self.write("star.csv", "name,cycle\na*,60\nab,30\n")
        self.assertEqual(self.completed("line star.csv --set 'a*.cycle=10s'"), [120])

    def test_a_star_reaches_steps_products_and_the_study(self):
        def steps(command):
            return self.simwarp(f"line shop.toml --length 4h {command}")["results"]
        self.assertEqual(steps("--set '*.mill.cycle=1min'"),
                         steps("--set A.mill.cycle=1min --set B.mill.cycle=1min --set C.mill.cycle=1min"))
        self.assertEqual(steps("--set 'C.*.cycle=1min'"),
                         steps("--set C.1.cycle=1min --set C.2.cycle=1min --set C.3.cycle=1min"))
        self.assertEqual(self.completed("line body.csv --set 'mix=A + B' --set 'body_*.cycle.*=20s'"), [180])
        found = self.simwarp("line stock.toml --length 1s --set '*.initial=77'")
        self.assertEqual(found["results"]["stocks"][0]["on_hand"]["mean"], 73)

    def test_a_time_of_repair_skips_stations_that_never_fail(self):
        self.write("fails.csv", "name,cycle,mtbf,mttr\nb1,1min,fixed(5min),fixed(5min)\nb2,1s,,\n")
        self.assertEqual(self.completed("line fails.csv --set 'b*.mttr=fixed(1min)'"), [50])

    def test_a_star_reaches_the_stations_of_a_table_that_would_be_folded(self):
        rows = "".join(f"station_number_{row},50,1,1\n" for row in range(45_000))
        self.write("long.csv", "name,cycle,buffer_after,start_with\n" + rows)
        self.simwarp("line long.csv --length 20s --set 'station_number_3000*.cycle=10s' --csv out.csv")
        done = {row["subject"] for row in self.rows() if row["figure"] == "operations" and float(row["mean"]) > 0}
        self.assertEqual(done, {"station_number_3000", *(f"station_number_3000{digit}" for digit in range(10))})

    def test_a_wrong_key_is_told_from_a_wrong_name(self):
        self.assertIn("did you mean 'cycle'", self.refusal("line body.csv --set 'body_*.cylce=1'"))
        self.assertIn("nothing in body.csv fits", self.refusal("sweep body.csv --vary 'bdy*.cycle=1,2'"))


class Designs(Case):
    def test_an_empty_cell_keeps_the_value_of_the_plant_and_rows_get_names(self):
        self.write("d.csv", "body_*.cycle,pack.cycle\n10s,\n,120\n")
        self.assertEqual(self.completed("sweep body.csv --design d.csv --csv out.csv"), [360, 30])
        self.assertEqual({(row["scenario"], row["pack.cycle"]) for row in self.rows()},
                         {("point 1", ""), ("point 2", "120")})

    def test_a_design_is_crossed_with_vary(self):
        self.write("d.csv", "name,body_*.cycle\nfast,10s\nslow,20s\n")
        self.assertEqual(self.completed("sweep body.csv --design d.csv --vary pack.cycle=5s,15s"), [360, 240, 180, 180])
        self.assertIn("slow, pack.cycle=15s", self.output)

    def test_a_file_as_a_spreadsheet_saves_it_gives_the_same(self):
        for text in ["\ufeffTrial of v1.2;;\r\n\r\nName;body_*.cycle (min);Notes\r\na;0,5;x\r\nb;1,250;\r\n;;\r\n",
                     "name\tbody_*.cycle\n\tmin\na\t0.5\nb\t75s\n",
                     ",name,body_*.cycle\n0,a,uniform(30s, 30s)\n# no more\n1,b,75.0\n"]:
            self.write("d.csv", text)
            self.assertEqual(self.completed("sweep body.csv --design d.csv"), [120, 48], text)

    def test_a_row_that_may_be_a_sum_gets_a_warning(self):
        self.write("d.csv", "```\nname,body_*.cycle\na,10\nb,20\nTotal,30\n```\n")
        self.assertEqual(self.completed("sweep body.csv --design d.csv"), [360, 180, 120])
        self.assertIn("row 5: 'Total' is run as a scenario", self.errors)

    def test_a_bad_cell_is_refused_with_its_row_before_any_run(self):
        rows = "".join(f"p{row},{1 + row % 3}\n" for row in range(9_999))
        for text, words in [(f"name,pack.machines\n{rows}z,many\n", ["d.csv: row 10001", "pack.machines", "many"]),
                            ("name,pack.mtbf\na,1h\n", ["d.csv: row 2", "mttr is empty"]),
                            ("name,pack.cycle\na,1\na,2\n", ["row 3", "'a'"]),
                            ("name,pack.cycle,pack.cycle\na,1,2\n", ["twice"]),
                            ("name,pack.cycle,speed\na,1,2\n", ["speed"]),
                            ("name,pack.cycle,nobody.cycle\na,1,\n", ["nobody.cycle"]),
                            ("name,pack.cycle\na,1,5\n", ["row 2", "beyond the header"]),
                            ("name,pack.cycle (min)\na,exp(2)\n", ["row 2", "with its unit"]),
                            ("name,pack.cycle\n", ["no row"]), ("", ["no header"])]:
            self.write("d.csv", text)
            errors = self.refusal("sweep body.csv --design d.csv --length 30000d")
            for word in words:
                self.assertIn(word, errors)

    def test_a_design_goes_on_from_its_journal_on_other_ranks_and_is_tied_to_it(self):
        self.write("d.csv", "b.buffer_after,*.machines\n" + "".join(f"{row},{1 + row % 2}\n" for row in range(12)))
        command = f"sweep line.csv --design d.csv {WINDOW} --resume journal --replications"
        self.simwarp(f"{command} 1")
        resumed = self.simwarp(f"{command} 2", ranks=2)
        self.assertEqual(resumed["run"]["runs_resumed"], 12)
        fresh = self.simwarp(f"sweep line.csv --design d.csv {WINDOW} --replications 2")
        self.assertEqual(resumed["scenarios"], fresh["scenarios"])
        self.write("d.csv", "b.buffer_after\n7\n")
        self.assertIn("journal of other input", self.refusal(f"{command} 2"))

    def test_a_chain_of_jobs_finishes_a_design(self):
        self.write("d.csv", "b.buffer_after\n1\n2\n")
        command = "sweep line.csv --design d.csv --length 1000d --replications 1"
        self.assertEqual(self.chain_of_jobs(command, ranks=[1])["scenarios"], self.simwarp(command)["scenarios"])

    def test_a_large_design_keeps_the_totals_of_each_row_and_says_so(self):
        self.write("long.csv", "name,cycle,buffer_after,start_with\n" + "".join(f"s{n},60,1,1\n" for n in range(400)))
        self.write("d.csv", "s399.cycle\n" + "".join(f"{1 + row % 2}s\n" for row in range(460)))
        found = self.simwarp("sweep long.csv --design d.csv --length 1s --csv out.csv --html out.html")
        self.assertEqual([each["results"]["completed"]["mean"] for each in found["scenarios"]], [1, 0] * 230)
        self.assertEqual(found["scenarios"][1]["difference"]["completed"]["mean"], -1)
        self.assertEqual([len(each["results"]["stations"]) for each in found["scenarios"][:2]], [400, 0])
        self.assertIn("only its first scenario", found["conclusions"][-1])


class Plateau(Case):
    def test_a_sweep_says_where_more_stops_helping(self):
        found = self.simwarp(f"sweep body.csv --set pack.cycle=20s --vary 'body_*.machines=1..5' {WINDOW}")
        self.assertEqual(found["conclusions"][0],
                         "More than body_*.machines=3 hardly helps: that gives 100% of the highest throughput.")
        found = self.simwarp("sweep body.csv --vary body_1.cycle=60s,50.1s,40s --warmup 1h --length 100h")
        self.assertEqual(found["conclusions"][0],
                         "Less than body_1.cycle=50.1s hardly helps: that gives 99.8% of the highest throughput.")

    def test_it_says_nothing_of_the_kind_while_more_still_helps(self):
        found = self.simwarp(f"sweep body.csv --vary 'body_*.machines=1..3' {WINDOW}")
        self.assertEqual(found["conclusions"], ["Throughput is highest with body_*.machines=3."])


if __name__ == "__main__":
    unittest.main()
