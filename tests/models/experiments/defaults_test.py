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

    def test_a_lever_that_finishes_sooner_is_named_beside_one_that_may_be_more_punctual(self):
        shop = Path(__file__).resolve().parents[3] / "models/plants/gear-shop.xlsx"
        first, second = self.simwarp(f"bottleneck {shop} --replications 100 --candidates 5")["levers"][:2]
        self.assertLess(second["difference"]["last_finish"]["mean"], first["difference"]["last_finish"]["mean"])
        self.assertFalse(second["separated_from_first"])
        self.assertIn(f"cannot separate it from {second['name']}", self.output)

    def test_the_flags_of_the_former_window_open_a_journal_that_was_begun_without(self):
        shutil.copy(Path(__file__).parent / "stored_defaults/fbd91b2.journal", self.folder / "journal")
        before = (self.folder / "journal").read_bytes()
        self.simwarp("line line.csv --replications 3 --resume journal", status=2)
        self.assertEqual((self.folder / "journal").read_bytes(), before)
        command = "line line.csv --replications 3 --warmup 0 --length 40h"
        resumed = self.simwarp(command + " --resume journal")
        self.assertEqual(resumed["run"]["runs_resumed"], 2)
        wanted = self.simwarp(command)["results"]
        wanted["in_sequence"]["ci95"] = None  # the journal lacks this figure, so only the repeated run gives it
        self.assertEqual(resumed["results"], wanted)

    def test_the_limit_on_orders_is_exact(self):
        self.write("book.csv", "product,quantity\n" + "A,1\n" * 1_000_000 + "A,1\n")
        self.simwarp("line orders.toml", status=2)
        self.assertIn("more than 1000000 orders", self.errors)


if __name__ == "__main__":
    unittest.main()
