"""Searches and warm-ups on plants with routes and orders.  Usage: routed_test.py SIMWARP"""
import unittest

from plant_case import PlantCase


class Routed(PlantCase):
    def route(self, rows, study):
        self.write("abc.csv", "name,buffer_before\na,\nb,0\nc,0\n")
        self.write("steps.csv", "product,station,cycle,with\n" + "".join(f"A,{row}\n" for row in rows))
        self.write("abc.toml", f'[line]\nstations = "abc.csv"\nroutes = "steps.csv"\n{study}\n')

    def test_places_go_before_the_station_that_needs_them(self):
        self.route(["a,1,", "b,exp(60s),", "c,exp(60s),"], "wip_limit = 30")
        self.assertEqual(self.simwarp("optimize buffers abc.toml --total 4 --only b --only c --effort 0.1")["best"],
                         {"b.buffer_before": 0, "c.buffer_before": 4})
        levers = self.simwarp("bottleneck abc.toml --replications 3")["levers"]
        self.assertEqual(levers[0]["name"], "c.buffer_before")

    def test_the_least_limit_is_found_where_only_the_limit_releases_work(self):
        for given in (1, 500):
            self.route(["a,60,", "b,60,", "c,60,"], f"wip_limit = {given}")
            found = self.simwarp("optimize wip abc.toml --warmup 1h --length 10h")
            self.assertEqual(found["best"], {"wip_limit": 3})
            self.assertEqual(found["results"]["throughput_per_hour"]["mean"], 60)
        self.assertEqual(self.simwarp("optimize wip abc.toml --warmup 1h --throughput 60%")["best"], {"wip_limit": 2})

    def test_a_stock_that_steps_draw_from_gets_its_economic_order(self):
        self.route(["a,30,bolts", "b,1,", "a,28,bolts", "c,1,"],
                   'wip_limit = 1\n[stocks.bolts]\ndeliver_every = "1h"\nquantity = 120\nholding_cost = 0.1\n'
                   'backlog_cost = 100\norder_cost = 6')
        best = self.simwarp("optimize stock abc.toml --effort 0.1")["best"]
        size = best["bolts.order_up_to"] - best["bolts.reorder_at"]
        self.assertAlmostEqual(size, (2 * 6 * 120 / 0.1) ** 0.5, delta=6)
        self.assertIn("takes the place of its deliveries", self.output)

    def test_a_step_can_be_varied_and_three_ranks_agree(self):
        command = "sweep shop.toml --vary 'A.mill.cycle=exp(6min),exp(3min)' --replications 3"
        scenarios = self.simwarp(command)["scenarios"]
        self.assertGreater(scenarios[1]["difference"]["throughput_per_hour"]["mean"], 5)
        in_parallel = self.simwarp(command + " --mode optimistic --stations-per-lp 1", ranks=3)
        self.assertEqual(in_parallel["scenarios"], scenarios)

    def test_orders_that_run_out_get_no_warmup(self):
        found = self.simwarp("line orders.toml --warmup auto")
        self.assertEqual((found["warmup"]["time"], found["results"]["completed"]["mean"]), (0, 90))
        self.assertIn("orders ran out", self.output)

    def test_the_csv_of_a_single_run_has_what_the_json_has(self):
        results = self.simwarp("line shop.toml --csv out.csv")["results"]
        rows = {(row["subject"], row["figure"]): row["mean"] for row in self.rows()}
        self.assertEqual(len(rows), len(self.rows()))
        for station in results["stations"]:
            for figure in ("busy", "queue_mean", "oee"):
                self.assertEqual(float(rows[station["name"], figure]), station[figure]["mean"])
        for step in results["steps"]:
            self.assertEqual(float(rows[step["name"], "step.waiting"]), step["waiting"]["mean"])
        self.assertEqual(float(rows["", "delivery_time.p95"]), results["delivery_time"]["p95"]["mean"])

    def test_a_long_order_book_counts_against_the_size_of_a_sweep(self):
        self.write("book.csv", "order,product,quantity\n" + "".join(f"o{row},A,1\n" for row in range(5000)))
        self.simwarp("sweep orders.toml --vary saw.machines=1..5000", status=2)
        self.assertIn("with a plant of this size the limit is", self.errors)


if __name__ == "__main__":
    unittest.main()
