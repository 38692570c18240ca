"""What a plant gets where the user has left something out.  Usage: defaults_test.py SIMWARP"""
import shutil
import unittest
from pathlib import Path

from plant_case import PlantCase


class Defaults(PlantCase):
    def test_pilots_cost_a_large_plant_a_few_runs_at_most(self):
        self.write("long.csv", "name,cycle,buffer_after\n" + "".join(f"s{n},exp(60s),1\n" for n in range(150)))
        chosen = self.simwarp("line long.csv")
        window = chosen["window"]
        alone = self.simwarp(f"line long.csv --warmup {window['warmup']} --length {window['length']}")
        self.assertEqual(chosen["results"], alone["results"])
        self.assertLess(chosen["run"]["events_committed"], 5.1 * alone["run"]["events_committed"])

    def test_three_ranks_choose_and_conclude_as_one_does(self):
        self.write("book.toml", (self.folder / "orders.toml").read_text().replace('length = "4h"\n', ""))
        for command in ("sweep line.csv --vary a.buffer_after=1,4", "bottleneck book.toml --set A.1.cycle=exp(1min)",
                        "optimize wip book.toml --mode optimistic --html out.html"):
            one, three = self.simwarp(command), self.simwarp(command, ranks=3)
            self.assertEqual({**one, "run": one["run"]["digest"]}, {**three, "run": three["run"]["digest"]})

    def test_chance_does_not_decide_among_levers_that_gain_alike_in_orders_on_time(self):
        shop = Path(__file__).resolve().parents[3] / "models/plants/gear-shop.xlsx"
        levers = self.simwarp(f"bottleneck {shop} --replications 100 --candidates 5")["levers"]
        gaining = [lever["difference"] for lever in levers
                   if lever["difference"]["on_time"]["mean"] > lever["difference"]["on_time"]["ci95"]]
        self.assertGreater(len(gaining), 1)
        self.assertEqual(levers[0]["difference"], min(gaining, key=lambda gain: gain["last_finish"]["mean"]))

    def test_the_flags_of_the_former_window_open_a_journal_that_was_begun_without(self):
        shutil.copy(Path(__file__).parent / "stored_defaults/fbd91b2.journal", self.folder / "journal")
        before = (self.folder / "journal").read_bytes()
        self.simwarp("line line.csv --replications 3 --resume journal", status=2)
        self.assertEqual((self.folder / "journal").read_bytes(), before)
        command = "line line.csv --replications 3 --warmup 0 --length 40h"
        resumed = self.simwarp(command + " --resume journal")
        self.assertEqual(resumed["run"]["runs_resumed"], 2)
        self.assertEqual(resumed["results"], self.simwarp(command)["results"])

    def test_the_limit_on_orders_is_exact(self):
        self.write("book.csv", "product,quantity\n" + "A,1\n" * 1_000_000 + "A,1\n")
        self.simwarp("line orders.toml", status=2)
        self.assertIn("more than 1000000 orders", self.errors)


if __name__ == "__main__":
    unittest.main()
