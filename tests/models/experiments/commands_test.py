"""sweep, bottleneck and optimize as users run them.  Usage: commands_test.py SIMWARP"""
import unittest

from plant_case import PlantCase


def answer(document):
    return {key: value for key, value in document.items() if key != "run"}, document["run"]["digest"]


class Commands(PlantCase):
    def test_every_answer_is_the_same_on_three_ranks_and_from_a_torn_journal(self):
        journal = self.folder / "journal"
        for command in ("sweep line.csv --vary a.buffer_after=0..2 --warmup auto", "bottleneck line.csv",
                        "optimize buffers line.csv --total 5", "optimize wip line.csv --throughput 90%",
                        "optimize stock stock.toml", "compare line.csv longer.csv stock.toml --warmup auto",
                        "bottleneck longer.csv --candidates 2 --set b.mtbf=1h --set b.mttr=5min"):
            command += " --replications 3 --length 10h" + (" --effort 0.1" if "optimize" in command else "")
            expected = answer(self.simwarp(command))
            journal.unlink(missing_ok=True)
            self.assertEqual(answer(self.simwarp(command + " --resume journal", ranks=3)), expected)
            journal.write_bytes(journal.read_bytes()[:journal.stat().st_size // 2])
            resumed = self.simwarp(command + " --resume journal --html out.html --csv out.csv")
            self.assertEqual(answer(resumed), expected)
            self.assertGreater(resumed["run"]["runs_resumed"], 0)

    def test_a_journal_follows_the_contents_of_files_and_not_their_names(self):
        times = self.folder / "times.csv"
        times.write_text("50\n60\n")
        flags = " --vary 'a.cycle=5s,samples(times.csv)' --warmup 1h --replications 1 --resume journal"
        self.simwarp("sweep line.csv" + flags)
        self.assertEqual(self.simwarp("sweep ./line.csv" + flags)["run"]["runs_resumed"], 2)
        self.simwarp("sweep line.csv --length 1h" + flags, status=2)
        times.write_text("50\n61\n")
        self.simwarp("sweep line.csv" + flags, status=2)
        self.assertIn("other input", self.errors)

    def test_a_sweep_matches_the_markov_chain_and_its_csv_is_tidy(self):
        (self.folder / "two.csv").write_text("name,cycle\na,exp(1s)\nb,exp(1s)\n")
        found = self.simwarp("sweep two.csv --vary a.buffer_after=0..3 --length 2h --replications 12 "
                             "--csv out.csv")
        rows = self.rows()
        self.assertEqual(len({(row["scenario"], row["subject"], row["figure"]) for row in rows}), len(rows))
        rates = [row for row in rows if row["figure"] == "throughput_per_hour"]
        self.assertEqual([row["a.buffer_after"] for row in rates], ["0", "1", "2", "3"])
        for places, (row, scenario) in enumerate(zip(rates, found["scenarios"])):
            self.assertAlmostEqual(float(row["mean"]), 3600 * (places + 2) / (places + 3), delta=35)
            self.assertEqual(scenario["results"]["throughput_per_hour"]["mean"], float(row["mean"]))
        self.assertLess(float(rates[1]["difference_ci95"]), float(rates[1]["ci95"]))

    def test_alternatives_that_are_alike_are_not_ranked(self):
        self.simwarp("sweep line.csv --vary c.buffer_after=0,5 --replications 5")
        self.assertIn("Throughput is the same in every scenario.", self.output)
        self.assertNotIn("highest", self.output)
        self.simwarp("sweep line.csv --vary c.buffer_after=0,5 --vary b.machines=1,2 --length 40h --replications 1")
        self.assertIn("highest, and the same, with (", self.output)
        self.simwarp("sweep line.csv --vary 'b.cycle=exp(60s),erlang(1, 60s),weibull(1, 60.01s)' --replications 5")
        self.assertIn("cannot separate", self.output)
        (self.folder / "even.csv").write_text("name,cycle\na,60\nb,60\n")
        self.simwarp("bottleneck even.csv --warmup 1h --replications 2")
        self.assertIn("No station shows a gain", self.output)

    def test_a_scenario_that_deadlocks_does_not_end_a_sweep(self):
        (self.folder / "kit.csv").write_text("name,cycle,from,buffer_after\na,1,raw,9\nb,1,a,0\n"
                                             "c,1,2*b,\n")
        (self.folder / "kit.toml").write_text('[line]\nstations = "kit.csv"\nlength = "1h"\n')
        found = self.simwarp("sweep kit.toml --vary wip_limit=1,5 --csv out.csv --html out.html")
        self.assertEqual(["deadlock" in scenario for scenario in found["scenarios"]], [True, False])
        self.simwarp("sweep kit.toml --vary wip_limit=1", status=3)
        self.assertEqual(self.simwarp("optimize wip kit.toml --throughput 10%")["best"], {"wip_limit": 2})

    def test_the_winner_is_confirmed_on_the_seeds_of_a_plain_run(self):
        found = self.simwarp("optimize buffers line.csv --total 6 --length 40h --replications 4 --effort 0.1")
        self.assertEqual(sum(found["best"].values()), 6)
        varied = " ".join(f"--vary {field}={value}" for field, value in found["best"].items())
        self.assertEqual(self.simwarp(f"sweep line.csv {varied} --length 40h --replications 4")["results"],
                         found["results"])
        for figure in ("stock", "throughput_per_hour", "lead_time"):
            curve = [point[figure]["mean"] for point in found["trade_off"]]
            self.assertEqual(curve, sorted(curve))

    def test_a_search_respects_conveyors_starting_parts_and_only(self):
        (self.folder / "bound.csv").write_text("name,cycle,buffer_after,start_with,travel\n"
                                               "a,1,2,2,\nb,1,1,,1s\nc,exp(60s),,,\nd,exp(60s),,,\n")
        command = "optimize buffers bound.csv --length 40h --replications 1 --effort 0.1 --total "
        self.assertEqual(list(self.simwarp(command + "6")["best"].values()), [2, 1, 3])
        self.assertEqual(self.simwarp(command + "6 --only c")["best"], {"c.buffer_after": 6})
        self.simwarp(command + "2", status=2)

    def test_stock_drawn_four_at_a_time_has_four_times_the_levels(self):
        best = self.simwarp("optimize stock stock.toml --length 500h --effort 0.1 --replications 1")["best"]
        self.assertAlmostEqual(best["bolts.reorder_at"], 4 * 6, delta=8)
        self.assertAlmostEqual(best["bolts.order_up_to"], 4 * 45, delta=24)

    def test_a_first_fill_that_outlasts_the_run_is_not_free(self):
        (self.folder / "eoq.toml").write_text(
            '[[station]]\nname = "a"\ncycle = 60\nfrom = "raw + b"\n[stocks.b]\nreorder_at = 20\n'
            'order_up_to = 100\nholding_cost = 0.01\nbacklog_cost = 100\norder_cost = 5000\n')
        for window, too_short in (("", False), ("--length 40h", True), ("--warmup 100h --length 200h", True),
                                  ("--length 1500h", False)):
            found = self.simwarp(f"optimize stock eoq.toml --effort 0.1 {window}")
            size = found["best"]["b.order_up_to"] - found["best"]["b.reorder_at"]
            self.assertAlmostEqual(size, (2 * 5000 * 60 / 0.01) ** 0.5, delta=150)
            self.assertAlmostEqual(found["results"]["stocks"][0]["long_run_cost"]["mean"], 77.46, delta=0.3)
            self.assertAlmostEqual(min(point["long_run_cost"]["mean"] for point in found["trade_off"]), 77.46,
                                   delta=0.3)
            self.assertEqual("raise --length" in self.output, too_short)
        self.simwarp("sweep eoq.toml --vary b.order_up_to=2500,7750,20000")
        self.assertIn("least with b.order_up_to=7750", self.output)

    def test_a_limit_that_misses_its_goal_when_confirmed_is_remarked_on(self):
        missed = set()
        for seed in range(1, 13):
            found = self.simwarp(f"optimize wip line.csv --throughput 90% --length 2h --effort 0.1 --seed {seed}"
                                 " --replications 1")
            free = next(each for each in found["scenarios"] if each["settings"]["wip_limit"] == "inf")
            share = found["results"]["completed"]["mean"] / free["results"]["completed"]["mean"]
            self.assertEqual("that is only" in self.output, share < 0.9 - 1e-9)
            missed.add(share < 0.9)
        self.assertEqual(missed, {True, False})

    def test_one_confirming_run_does_not_vouch_for_the_winner(self):
        for replications in (1, 2):
            self.simwarp(f"optimize buffers line.csv --total 5 --length 9h --effort 0.1 --replications {replications}")
            self.assertEqual("from the line as given" in self.output, replications == 1)

    def test_a_stopped_experiment_says_how_far_it_got(self):
        limits = ("0.3s", "2s", "10s")  # a busy machine may need longer to get anywhere
        for limit in limits:
            found = self.simwarp("sweep line.csv --vary a.machines=1..20 --length 1h --replications 1000000 "
                                 f"--wall-limit {limit} --csv out.csv", status=4)
            if found["run"]["runs"] >= 40:
                break
        counts = sorted({scenario["replications"] for scenario in found["scenarios"]})
        self.assertIn(f"1, {' or '.join(map(str, counts))} replications", self.output)
        self.assertIn(f"stopped early, after {found['run']['runs']} whole runs.", self.output)
        self.assertEqual([row["mean"] for row in self.rows() if row["figure"] == "partial"], ["1"] * 20)
        self.simwarp("optimize wip line.csv --wall-limit 1e-9", status=4)
        self.assertIn("stopped before any replication was finished", self.output)
        for limit in limits:
            if self.simwarp(f"line line.csv --length 30000d --wall-limit {limit}", status=4)["run"]["stopped_at"] > 1:
                break
        self.assertRegex(self.output, "stopped early, at time [1-9]")
        self.simwarp("line line.csv --csv out.csv")
        self.assertNotIn("partial", [row["figure"] for row in self.rows()])

    def test_a_large_plant_is_screened_for_its_bottleneck(self):
        rows = "".join(f"s{row},{70 if row == 123 else 50},2\n" for row in range(200))
        (self.folder / "long.csv").write_text("name,cycle,buffer_after\n" + rows)
        found = self.simwarp("bottleneck long.csv --warmup 10h --length 2h --candidates 3")
        self.assertEqual((len(found["ranking"]), found["ranking"][0]["name"]), (3, "s123"))

    def test_the_chosen_warmup_outlasts_the_filling_of_the_line(self):
        (self.folder / "slow.csv").write_text("name,cycle,buffer_after\na,exp(50s),100\nb,exp(60s),\n")
        warmup = self.simwarp("line slow.csv --warmup auto")["warmup"]
        self.assertTrue(warmup["settled"] and 5 * 3600 < warmup["time"] < 20 * 3600, warmup)
        self.assertIn("MSER chose", self.output)
        (self.folder / "slow.csv").write_text("name,cycle,buffer_after\na,exp(50s),inf\nb,exp(60s),\n")
        self.assertFalse(self.simwarp("line slow.csv --warmup auto")["warmup"]["settled"])

    def test_with_shifts_the_chosen_warmup_is_whole_periods(self):
        study = ('[[station]]\nname = "a"\ncycle = "exp(50s)"\nbuffer_after = 200\nshift = "day"\n'
                 '[[station]]\nname = "b"\ncycle = "exp(60s)"\nshift = "day"\n[shifts.day]\n')
        self.write("day.toml", study + 'on = [["6:00", "14:00"]]\n')
        self.write("other.toml", study + 'period = "16h"\non = [["0h", "8h"]]\n')
        for command, hours in (("line day.toml", 24), ("line day.toml --length 300d", 24), ("line other.toml", 16),
                               ("compare day.toml other.toml", 48)):
            warmup = self.simwarp(command + " --warmup auto")["warmup"]
            self.assertEqual(warmup["time"] % (hours * 3600), 0, command)
            self.assertTrue(warmup["settled"] and warmup["time"] > 0, (command, warmup))

    def test_set_gives_what_the_changed_file_gives_on_every_command(self):
        self.write("changed.csv", "name,cycle,buffer_after,machines\na,exp(40s),1,\n"
                                  'b,"normal(90s, sd=5s)",1,2\nc,exp(45s),,\n')
        changes = "--set b.machines=7 --set 'b.cycle=normal(90s, sd=5s)' --set b.machines=2"
        for command in ("line {}", "sweep {} --vary a.machines=2,1", "bottleneck {}",
                        "optimize wip {} --effort 0.1", "compare {} longer.csv"):
            found = self.simwarp(f"{command.format('line.csv')} {changes}")
            self.assertEqual(found["set"], {"b.cycle": "normal(90s, sd=5s)", "b.machines": 2})
            self.assertIn("b.machines = 2", self.output)
            self.assertEqual(found["results"], self.simwarp(command.format("changed.csv"))["results"])

    def test_what_is_set_is_part_of_a_journals_input(self):
        self.write("times.csv", "50\n60\n")
        command = "line line.csv --length 8h --resume journal --set 'a.cycle=samples(times.csv)'"
        self.simwarp(command)
        self.assertEqual(self.simwarp(command)["run"]["runs_resumed"], 1)
        self.simwarp(command + " --html out.html --gantt 1h..2h")
        self.simwarp(command + " --set a.machines=2", status=2)
        self.write("times.csv", "50\n61\n")
        self.simwarp(command, status=2)

    def test_advice_is_on_the_plant_as_set(self):
        self.write("wide.csv", 'name,cycle\na,"normal(10, 10)"\n')
        self.simwarp("line wide.csv --set a.cycle=10 --set a.setup=5")
        self.assertNotIn("12.876", self.errors)
        self.assertIn("setup is not used", self.errors)

    def test_a_sweep_warns_once_of_each_doubtful_value(self):
        (self.folder / "t.csv").write_text("car,time\nx,50\nTotal,50\n")
        self.simwarp("sweep line.csv --length 1h --vary 'a.cycle=10,normal(10, 10),samples(t.csv)' "
                     "--vary b.setup=30,40")
        for words in ("12.876", "setup is not used", "totals"):
            self.assertEqual(self.errors.count(words), 1, self.errors)

    def test_precision_is_reached_on_the_named_figure(self):
        wip = self.simwarp("line line.csv --length 4h --precision 1% --precision-of wip")["results"]["wip"]
        self.assertTrue(0.005 < wip["ci95"] / wip["mean"] <= 0.01, wip)

    def test_every_command_can_be_stopped_at_any_stage(self):
        for command in ("line line.csv --warmup auto", "sweep line.csv --vary a.machines=1..9",
                        "bottleneck line.csv --candidates 2", "optimize buffers line.csv --total 9",
                        "optimize wip line.csv", "optimize stock stock.toml", "compare line.csv longer.csv"):
            for limit in ("1e-9", "20ms", "0.2s"):
                found = self.simwarp(f"{command} --length 400h --replications 100000 --wall-limit {limit} "
                                     "--csv out.csv --html out.html", status=4)
                self.assertIn("stopped_at", found["run"])

    def test_names_stay_text_in_a_spreadsheet(self):
        self.simwarp("sweep names.csv --vary =1+1.machines=1,2 --csv out.csv")
        cells = {cell for row in self.rows() for pair in row.items() for cell in pair}
        self.assertIn("'=1+1", cells)
        self.assertFalse([cell for cell in cells if cell.startswith(("=", "+", "@"))])

    def test_questions_that_make_no_sense_are_refused_before_any_run(self):
        before = (self.folder / "line.csv").read_text()
        for command, word in [("sweep line.csv", "--vary"), ("sweep line.csv --vary x.cycle=1", "'x'"),
                              ("sweep line.csv --vary a.machines=2,0", "machines"),
                              ("sweep line.csv --vary a.start_with=0..5", "start_with"),
                              ("line line.csv --set a.machines", "NAME=VALUE"),
                              ("line line.csv --set x.cycle=1", "'x'"),
                              ("line line.csv --set a.start_with=5", "start_with"),
                              ("compare line.csv", "two files"), ("compare line.csv line.csv", "twice"),
                              ("compare line.csv absent.csv", "absent.csv"),
                              ("compare longer.csv line.csv --set wash.machines=2", "--set on line.csv"),
                              ("compare line.csv longer.csv --csv longer.csv", "an input"),
                              ("line line.csv --gantt 1h..2h", "--html"),
                              ("line line.csv --html o.html --gantt 2h", "FROM..TO"),
                              ("line line.csv --html o.html --gantt 2h..1h", "after it begins"),
                              ("line line.csv --html o.html --gantt 30001d..30002d", "the run ends"),
                              ("optimize buffers line.csv", "--total"), ("optimize speed line.csv", "wip"),
                              ("optimize buffers stock.toml --total 1", "no buffer"),
                              ("optimize wip line.csv --throughput 120%", "120%"),
                              ("optimize stock line.csv", "no stock"),
                              ("optimize stock stock.toml --stock nuts", "bolts"),
                              ("line line.csv --csv line.csv", "an input"),
                              ("line line.csv --html line.csv", "an input"),
                              ("line line.csv --resume line.csv", "not a simwarp journal")]:
            self.simwarp(command + " --length 30000d", status=2)
            self.assertIn(word, self.errors)
        self.assertEqual((self.folder / "line.csv").read_text(), before)


if __name__ == "__main__":
    unittest.main()
