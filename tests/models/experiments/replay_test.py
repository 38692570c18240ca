"""The page's replay, chains of causes and Gantt spans.  Usage: replay_test.py SIMWARP"""
from browser_case import PHONE, BrowserCase, main

BUSY, DOWN, BLOCKED, STARVED = [0x00, 0x9e, 0x73], [0xd5, 0x5e, 0x00], [0xf0, 0xc0, 0x40], [0xa8, 0xd4, 0xf0]

USE = """
const goTo = (seconds) => type("#flow .replay input", seconds);
const chain = () => [texts("#flow .chain b")[0], ...texts("#flow .chain li")];
const why = (name, seconds) => (goTo(seconds), type("#flow .find", name), chain());
function pointAt(row, time, ...kinds) {
  const chart = Chart.getChart(document.querySelector("#gantt canvas"));
  const { left, top } = chart.canvas.getBoundingClientRect();
  const where = { clientX: left + chart.scales.x.getPixelForValue(time),
    clientY: top + chart.scales.y.getPixelForValue(row) };
  for (const kind of ["pointermove", ...kinds]) chart.canvas.dispatchEvent(new PointerEvent(kind, where));
  return texts(".pointed")[0];
}
"""

# The press works for an hour, and is then down from 61 to 81 min.
PRESS = ("name,cycle,buffer_after,travel,mtbf,mttr\ncut,1min,2,,,\npress,1min,9,5min,fixed(1h),fixed(20min)\n"
         "weld,1min,1,,,\npack,30s,,,,\n")


class Replay(BrowserCase):
    def use(self, command, script, width=1280):
        return self.evaluate(command, USE + script, width)

    def test_the_map_shows_states_and_buffer_levels_at_any_time_and_plays(self):
        self.write("press.csv", PRESS)
        before, during, played, means = self.use("line press.csv --length 2h", """
            const map = MAPS.get("flow");
            const look = () => map.flow.stations.map((each) => [spotOf(each.name).colour, map.look(each).held]);
            const seen = [600 + 10, 75 * 60].map((time) => (goTo(time), look()));
            const frames = [];
            window.requestAnimationFrame = (action) => frames.push(action);
            type("#flow .replay select", 300);
            press("#flow", "Play");
            frames.pop()(performance.now() + 1000);
            seen.push(texts(".clock")[0]);
            press("#flow", "Means");
            return [...seen, map.look(map.flow.stations[0]).shares];""")
        self.assertEqual(before, [[BUSY, 0], [BUSY, 5], [BUSY, 0], [BUSY, 0]])
        self.assertEqual(during, [[BLOCKED, 2], [DOWN, 0], [STARVED, 0], [STARVED, 0]])
        self.assertIn("at 76.25 min", played)
        self.assertAlmostEqual(means[6], self.document["results"]["stations"][0]["busy"]["mean"], 5)

    def test_a_wait_goes_back_to_the_failure_that_began_it_and_that_is_the_longest_stop(self):
        self.write("press.csv", PRESS)
        starved, blocked, clicked, stops, shown = self.use("line press.csv --length 2h", """
            const seen = [why("pack", 85 * 60), why("cut", 75 * 60)];
            press("#gantt", "All");
            pointAt(2, 85, "pointerdown", "pointerup");
            seen.push(chain(), cells("stops"));
            press("#flow", "Means");
            press("#stops", "a failure at press");
            return [...seen, chain()];""", PHONE)
        failure = "press: down for 20 min, from 61 min"
        verdict = "This wait goes back to a failure at press."
        self.assertEqual(starved, [verdict, "pack: starved for 20.5 min, from 67.5 min",
                                   "weld: starved for 20 min, from 67 min", failure])
        self.assertEqual(blocked, [verdict, "cut: blocked for 18 min, from 64 min", failure])
        self.assertEqual(clicked, [verdict, *starved[2:]])
        self.assertEqual(stops[1], ["a failure at press", "1", "3", "20.5 min", "58.5 min"])
        self.assertIn(["a failure at press", "61 min", "20 min", "3", "20.5 min", "58.5 min"], stops)
        self.assertEqual(shown, starved)

    def test_an_assembly_blames_the_feeder_that_was_late_and_that_its_stock(self):
        self.write("kit.csv", "name,cycle,buffer_after,from\nbody,1min,2,raw\nseat,30s,2,raw + foam\n"
                              "fit,1min,,body + seat\n")
        self.write("kit.toml", '[line]\nstations = "kit.csv"\n[stocks.foam]\ninitial = 10\ndeliver_every = "1h"\n'
                               "quantity = 10\n")
        found = self.use("line kit.toml --length 3h", 'return why("body", 100 * 60);')
        self.assertEqual(found[0], "This wait goes back to a lack of foam.")
        self.assertEqual([step.split(" for ")[0] for step in found[1:]],
                         ["body: blocked", "fit: starved", "seat: starved"])

    def test_a_stock_that_was_there_is_not_blamed_for_a_wait_for_parts(self):
        self.write("kit.csv", "name,cycle,buffer_after,from,mtbf,mttr\npress,1min,1,raw,fixed(1h),fixed(20min)\n"
                              "lid,10s,1,raw,,\nfit,30s,,press + lid + screws,,\n")
        self.write("kit.toml", '[line]\nstations = "kit.csv"\n[stocks.screws]\ninitial = 0\n'
                               'deliver_every = "2h"\nquantity = 70\n')
        early, late = self.use("line kit.toml --length 3h", 'return [why("fit", 70 * 60), why("fit", 110 * 60)];')
        self.assertEqual(early[0], "This wait goes back to a failure at press.")
        self.assertEqual(late, ["This wait goes back to a lack of screws.",
                                "fit: starved for 29 min, from 91 min (waiting for screws)"])

    def test_a_carrier_that_was_there_is_not_blamed_for_a_wait_for_stock(self):
        self.write("kit.csv", "name,cycle,from\nfit,1min,raw + screws\npack,10s,\n")
        self.write("kit.toml", '[line]\nstations = "kit.csv"\n[carriers.skid]\ncount = 9\ntake = "fit"\n'
                               'free = "pack"\n[stocks.screws]\ninitial = 0\ndeliver_every = "1h"\nquantity = 20\n')
        found = self.use("line kit.toml --length 3h", 'return why("pack", 100 * 60);')
        self.assertEqual(found[0], "This wait goes back to a lack of screws.")

    def test_a_source_is_not_blamed_while_its_parts_wait_for_pallets(self):
        self.write("loop.csv", "name,cycle,buffer_after,from\nload,1min,5,orders\noven,9min,,\n")
        for every, cause in (("7min", "pallets"), ("10min", "parts from orders")):
            self.write("loop.toml", '[line]\nstations = "loop.csv"\nwip_limit = 1\n'
                                    f'[sources.orders]\nevery = "{every}"\n')
            found = self.use("line loop.toml --length 2h", 'return why("load", 35 * 60);')
            self.assertEqual(found[0], f"This wait goes back to a lack of {cause}.")

    def test_a_wait_for_a_pallet_that_a_break_divides_keeps_its_cause(self):
        self.write("loop.csv", "name,cycle,buffer_after,from,shift\nload,1min,5,orders,day\noven,9min,,,\n")
        self.write("loop.toml", '[line]\nstations = "loop.csv"\nwip_limit = 1\n[sources.orders]\nevery = "7min"\n'
                                '[shifts.day]\nperiod = "2h"\non = [["0min", "36min"], ["38min", "2h"]]\n')
        found = self.use("line loop.toml --length 2h", 'return why("load", 35 * 60);')
        self.assertEqual(found, ["This wait goes back to a lack of pallets.", "load: starved for 5 min, from 31 min"])

    def test_a_paced_line_stands_for_an_overrun_and_otherwise_waits_for_the_takt(self):
        self.write("paced.csv", "name,cycle,cycle.B,pace\nload,30,,final\nfit,40,,final\ntest,50,200,final\n")
        self.write("paced.toml", '[line]\nstations = "paced.csv"\nmix = "5*A + B"\n[paces.final]\ntakt = 60\n')
        late, usual, stops = self.use("line paced.toml --length 1h",
                                      'return [why("load", 550), why("load", 230), cells("stops")];')
        self.assertEqual(late, ["This wait goes back to an overrun at test.",
                                "load: blocked for 170 s, from 7.5 min",
                                "test: busy for 200 s, from 7 min (product B)"])
        self.assertEqual(usual[0], "This wait goes back to the takt.")
        self.assertEqual({row[0] for row in stops}, {"Cause", "an overrun at test"})

    def test_a_wait_behind_a_paced_line_goes_back_to_the_bin_that_stopped_it(self):
        self.write("paced.csv", "name,cycle,pace,from,buffer_after\nload,30,final,raw + bolts,\nfit,40,final,,1\n"
                                "pack,10,,,\n")
        self.write("paced.toml", '[line]\nstations = "paced.csv"\n[paces.final]\ntakt = 60\n'
                                 '[stocks.bolts]\ninitial = 0\ndeliver_every = "30min"\nquantity = 20\n')
        found = self.use("line paced.toml --length 1h", 'return why("pack", 27 * 60);')
        self.assertEqual(found[0], "This wait goes back to a lack of bolts.")

    def test_a_paced_line_that_stands_for_a_feeder_goes_back_to_that_feeders_failure(self):
        self.write("paced.csv", "name,cycle,pace,from,buffer_after,mtbf,mttr\n"
                                "drum,50,,raw,1,fixed(10min),fixed(20min)\nload,30,final,raw,,,\n"
                                "fit,40,final,load + drum,,,\nclose,45,final,,1,,\npack,10,,,,,\n")
        self.write("paced.toml", '[line]\nstations = "paced.csv"\n[paces.final]\ntakt = 60\n')
        chains = self.use("line paced.toml --length 40min", 'return ["load", "pack"].map((name) => why(name, 1500));')
        for chain in chains:
            self.assertEqual(chain[0], "This wait goes back to a failure at drum.")
            self.assertEqual([step.split(" for ")[0] for step in chain[-2:]], ["fit: starved", "drum: down"])

    def test_work_within_its_drift_is_no_overrun(self):
        self.write("paced.csv", "name,cycle,cycle.B,cycle.C,pace,drift\nload,30,,,final,\nfit,40,,100,final,1min\n"
                                "test,50,70,,final,\n")
        self.write("paced.toml", '[line]\nstations = "paced.csv"\nmix = "4*A + B + C"\n[paces.final]\ntakt = 60\n')
        causes = {row[0] for row in self.use("line paced.toml --length 1h", 'return cells("stops");')}
        self.assertEqual(causes, {"Cause", "an overrun at test"})

    def test_waits_around_a_paced_line_that_keeps_its_takt_and_for_rework_are_no_stops(self):
        self.write("paced.csv", "name,cycle,pace,from,buffer_after,rework,rework_at\ncut,20,,,1,,\n"
                                "load,50,final,,,,\nfit,55,final,,1,,\npack,5,,,1,,\nmend,2,,none,1,,\n"
                                "test,2,,pack | mend,,20%,mend\n")
        self.write("paced.toml", '[line]\nstations = "paced.csv"\n[paces.final]\ntakt = 60\n')
        found = self.use("line paced.toml --length 1h",
                         'return ["cut", "pack", "mend"].map((name) => why(name, 1850)[0]);')
        self.assertEqual(found, [f"This wait goes back to {cause}."
                                 for cause in ("the takt", "the takt", "a lack of parts to rework")])

    def test_a_wait_that_began_before_the_recording_blames_nobody_in_it(self):
        self.write("press.csv", PRESS)
        found = self.use("line press.csv --length 2h --gantt 83min..91min", 'return why("pack", 85 * 60);')
        self.assertEqual(found[0], "This wait goes back to something before the recorded stretch.")

    def test_a_span_at_either_edge_of_the_recording_has_its_true_start_and_length(self):
        self.write("turns.csv", "name,cycle,mtbf,mttr\npress,1h,fixed(2h),fixed(5h)\n")
        self.assertEqual(self.use("line turns.csv --length 40h --gantt 4h..9.5h",
                                  "return [pointAt(0, 4.1), pointAt(0, 9.4)];"),
                         ["press: down for 5 h, from 120 min", "press: down for 5 h, from 9 h"])
        self.assertEqual(self.use("line turns.csv --length 5h", 'press("#gantt", "All"); return pointAt(0, 4);'),
                         "press: down for at least 3 h, from 120 min")

    def test_operations_in_a_row_are_one_stretch_however_the_machine_accounted_them(self):
        script = 'return [[pointAt(0, 12.26), ...texts(".operation")], pointAt(0, 12.7)];'
        # The first machine runs its cycles without a routine, and the second needs one for its worker.
        for crew in ("", 'crew = "staff"\n[crews.staff]\nsize = 1\n'):
            self.write("turns.toml", '[[station]]\nname = "press"\ncycle = 60\nmtbf = "fixed(30min)"\n'
                                     f'mttr = "fixed(30min)"\n{crew}')
            self.assertEqual(self.use("line turns.toml --length 20h --gantt 8h..16h", script),
                             [["press: busy for 30 min, from 12 h", "This operation: 60 s, from 12.25 h"],
                              "press: down for 30 min, from 12.5 h"])

    def test_a_stretch_of_work_that_outlasts_the_recording_claims_no_start_or_length(self):
        self.write("steady.csv", "name,cycle\npress,1h\n")
        self.assertEqual(self.use("line steady.csv --length 40h --gantt 8h..16h", "return pointAt(0, 12.5);"),
                         "press: busy for at least 10 h, from 7 h or earlier")

    def test_a_small_plant_is_recorded_whole_with_dates_products_and_orders(self):
        self.write("book.csv", (self.folder / "book.csv").read_text().replace("WO-2", "<img src=x>"))
        pointed, ends, ticks, typed = self.use("line orders.toml --set start=2026-03-02T06:00:00", """
            const ends = () => all("#gantt input").map(({ value }) => value);
            const { scales } = Chart.getChart(document.querySelector("#gantt canvas"));
            press("#gantt", "All");
            const seen = [pointAt(0, 1.01), ends(), scales.x.ticks.map(({ label }) => label.join(" "))];
            type("#gantt input[name=from]", "2026-03-02T08:00:00", "blur");
            return [...seen, scales.x.min];""")
        self.assertEqual(pointed, "saw: busy for 30 min, from 2026-03-02 07:00:00 (product B, order <img src=x>)")
        self.assertEqual((ends, typed), (["2026-03-02T06:00", "2026-03-02T10:00"], 2))
        self.assertEqual(ticks[:2], ["06:00 2026-03-02", "06:30 2026-03-02"])

    def test_the_gantt_chart_of_a_large_plant_follows_the_station_that_is_picked(self):
        self.write("long.csv", "name,cycle,buffer_after,start_with\n" + "".join(f"s{n},50,1,1\n" for n in range(300)))
        names = self.use("line long.csv --length 5min", """
            type("#flow .find", "s200");
            return Chart.getChart(document.querySelector("#gantt canvas")).data.labels;""")
        self.assertEqual(names, [f"s{n}" for n in range(182, 218)])


if __name__ == "__main__":
    main()
