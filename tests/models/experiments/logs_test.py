"""The files of --parts and --steps.  Usage: logs_test.py SIMWARP"""
import collections
import unittest

from plant_case import PlantCase


class Logs(PlantCase):
    def test_each_product_names_its_order_even_where_a_sweep_replaces_the_orders(self):
        self.simwarp("line orders.toml --parts out.csv")
        self.assertEqual(collections.Counter((row["product"], row["order"]) for row in self.rows()),
                         {("A", "WO-1"): 60, ("B", "WO-2"): 30})
        self.write("other.csv", "order,product,quantity\nx,B,1\ny,A,1\n=z,A,1\n")
        self.simwarp("sweep orders.toml --vary book.file=other.csv,book.csv --parts out.csv")
        self.assertEqual([row["order"] for row in self.rows()], ["x", "y", "'=z"])

    def test_a_row_for_each_operation_has_its_part_step_machine_and_times(self):
        self.simwarp("line orders.toml --set saw.machines=2 --set B.1.cycle=1.25s --steps out.csv")
        rows = self.rows()
        self.assertEqual(len({row["part"] for row in rows}), 90)
        self.assertEqual({row["machine"] for row in rows}, {"1", "2"})
        self.assertEqual([rows[60][key] for key in ("product", "order", "step", "station", "start (s)", "end (s)")],
                         ["B", "WO-2", "1", "saw", "1800", "1801.25"])

    def test_replay_reads_the_steps_back_and_repeats_the_run(self):
        shift = '[shifts.day]\non = [["6:00", "14:00"]]\n'
        read = '"replay(out.csv, end - start, station = {})"'
        for start, more in [("", ""), ("start = 2026-03-02T06:00:00\n", shift)]:
            def run(cycles, flags):
                rows = "".join(f"{name},{cycle},{'day' if more else ''}\n" for name, cycle in zip("ab", cycles))
                self.write("two.csv", "name,cycle,shift\n" + rows)
                self.write("two.toml", f'[line]\nstations = "two.csv"\nlength = "3d"\n{start}{more}')
                self.simwarp(f"line two.toml --parts parts.csv {flags}")
                return (self.folder / "parts.csv").read_text().splitlines()
            drawn = run(["uniform(5min, 9min)", "uniform(4min, 11min)"], "--steps out.csv")
            self.assertGreater(len(drawn), 100)
            self.assertEqual(run([read.format("a"), read.format("b")], "")[:len(drawn) - 2], drawn[:-2])

    def test_the_steps_are_the_same_on_two_ranks_and_after_a_journal_that_lacked_them(self):
        command = "line shop.toml --length 10h --stations-per-lp 1"
        self.simwarp(f"{command} --steps out.csv")
        alone = self.rows()
        self.assertGreater(len(alone), 300)
        self.simwarp(f"{command} --parts parts.csv --resume journal")
        for ranks, flags in [(1, "--resume journal"), (1, "--resume journal"), (2, "--mode optimistic")]:
            self.simwarp(f"{command} --steps out.csv {flags}", ranks=ranks)
            self.assertEqual(self.rows(), alone)


if __name__ == "__main__":
    unittest.main()
