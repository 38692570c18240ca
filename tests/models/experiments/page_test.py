"""The --html report in Chromium, with no network.  Usage: page_test.py SIMWARP"""
import re
import subprocess

from browser_case import PHONE, BrowserCase, main

LOOK = """
const charts = {};
for (const chart of Object.values(Chart.instances)) {
  const { data } = chart.ctx.getImageData(0, 0, chart.canvas.width, chart.canvas.height);
  let coloured = 0;
  for (let at = 0; at < data.length; at += 4) coloured += Math.abs(data[at] - data[at + 2]) > 60;
  const values = chart.data.datasets.map((dataset) => dataset.data.slice(0, 100).map((point) => point?.x ?? point));
  charts[chart.canvas.closest("[id]").id] ??= { coloured, values, labels: chart.data.labels,
    width: chart.chartArea.width };
}
const seen = { charts, nodes: all("*").length, title: [document.title, ...texts("h1")], notes: texts(".note"),
  headline: texts("#headline b"), tiles: texts("#headline span"), answer: texts(".answer"), warnings: texts(".warning"),
  extremes: texts(".extremes"), tables: Object.fromEntries(all("section").map(({ id }) => [id, cells(id)])) };
if (typeof MAPS === "undefined") return seen;
const { flow, marked } = MAPS.get("flow");
Object.assign(seen, { boxes: flow.stations.map(({ name }) => name), marked: marked.name,
  other_boxes: MAPS.get("flow-2")?.flow.stations.map(({ name }) => name), listed: texts("#stations td:first-child"),
  links: flow.links.map(({ from, to }) => `${from.name} to ${to.name}`),
  spots: flow.stations.map(({ x, y }) => `${x} ${y}`) });
type("#stations input", "S4999");
return { ...seen, found: texts("#stations td:first-child"), gantt: useGantt() };

// The stretch in view after each action, and what lies in the middle of the first row.
function useGantt() {
  const canvas = document.querySelector("#gantt canvas");
  const chart = Chart.getChart(canvas);
  const views = {};
  const point = (kind, share) => {
    const { left, top } = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new PointerEvent(kind, { clientX: left + chart.chartArea.left + share * chart.chartArea.width,
      clientY: top + chart.scales.y.getPixelForValue(0) }));
  };
  const note = (action) => {
    point("pointermove", 0.5);
    const middle = chart.ctx.getImageData(chart.chartArea.left + chart.chartArea.width / 2,
      chart.scales.y.getPixelForValue(0), 1, 1);
    views[action] = { stretch: [chart.scales.x.min, chart.scales.x.max], colour: [...middle.data].slice(0, 3),
      pointed: document.querySelector(".pointed").textContent };
  };
  note("start");
  for (const text of ["Zoom in", "Later", "Zoom out", "All"]) {
    [...document.querySelectorAll("#gantt button")].find((button) => button.textContent === text).click();
    note(text);
  }
  point("pointerdown", 0.3);
  point("pointerup", 0.1);
  note("drag");
  for (const [name, value] of [["from", 10.5], ["to", 10.7]]) {
    const field = document.querySelector(`#gantt input[name=${name}]`);
    field.value = value;
    field.dispatchEvent(new Event("change"));
  }
  note("typed");
  return views;
}
"""

PLANT_CHARTS = {"states", "histogram", "timeline", "gantt"}
DIFFERENCES = {"difference-throughput", "difference-lead_time", "difference-wip"}
LEVERS = {"ranking", "lever-throughput", "lever-lead_time"}
CURVES = {"curve-throughput", "curve-lead_time", "curve-wip"}


class Page(BrowserCase):
    def look_at(self, command, charts, width=1280, usual=PLANT_CHARTS):
        seen = self.evaluate(command, LOOK, width)
        self.assertEqual(set(seen["charts"]), usual | charts)
        for name, chart in seen["charts"].items():
            self.assertGreater(chart["coloured"], 100, name)
            self.assertGreater(chart["width"], 120, name)
        return seen

    def test_names_stay_text_and_the_headline_has_its_interval(self):
        seen = self.look_at("bottleneck names.csv --replications 5", LEVERS, PHONE)
        names = [station["name"] for station in self.document["results"]["stations"]]
        self.assertCountEqual(seen["listed"], names)
        self.assertEqual(seen["boxes"], names)
        self.assertEqual(seen["answer"], self.document["conclusions"][:1])
        self.assertIn(names[1] + ".cycle", [row[0] for row in seen["tables"]["levers"]])
        shown = [float(number) for number in seen["headline"][0].split("±")]
        for number, exact in zip(shown, self.document["results"]["throughput_per_hour"].values(), strict=True):
            self.assertAlmostEqual(number, exact, delta=0.051)

    def test_a_sweep_has_its_curves(self):
        seen = self.look_at("sweep line.csv --vary a.buffer_after=0,2,inf --vary b.machines=1,2",
                            CURVES | DIFFERENCES, PHONE)
        self.assertEqual(seen["charts"]["curve-wip"]["labels"], ["0", "2", "inf"])

    def test_a_comparison_has_its_differences_and_the_flow_of_each_plant(self):
        seen = self.look_at("compare line.csv longer.csv names.csv --replications 5", DIFFERENCES)
        others = self.document["scenarios"][1:]
        for key, chart in (("throughput_per_hour", "difference-throughput"), ("wip", "difference-wip")):
            self.assertEqual(seen["charts"][chart]["labels"], ["longer.csv", "names.csv"])
            self.assertEqual(seen["charts"][chart]["values"], [[each["difference"][key]["mean"] for each in others]])
        self.assertEqual([row[0] for row in seen["tables"]["differences"][1:]], ["longer.csv", "names.csv"])
        self.assertEqual(seen["other_boxes"], ["wash", "a", "b", "c"])
        self.assertIn("Against line.csv, longer.csv makes", seen["answer"][0])

    def test_levers_come_best_first_and_the_flow_marks_the_best(self):
        self.write("oven.csv", "name,cycle,buffer_after,travel\nplace,30,2,\nreflow,5,4,4min\naoi,25,,\n")
        seen = self.look_at("bottleneck oven.csv --warmup 1h", LEVERS - {"ranking"})
        names = [lever["name"] for lever in self.document["levers"]]
        self.assertEqual(seen["charts"]["lever-throughput"]["labels"], names)
        self.assertEqual([row[0] for row in seen["tables"]["levers"][1:]], names)
        self.assertEqual(seen["tables"]["levers"][1][:3], ["reflow.buffer_after", "one more place", "+15"])
        self.assertEqual(seen["marked"], "reflow")

    def test_orders_stand_against_their_due_dates_in_each_compared_plant(self):
        self.write("book.csv", (self.folder / "book.csv").read_text().replace("WO-2", "<img src=x>"))
        self.write("due.toml", (self.folder / "orders.toml").read_text().replace('"saw"', '"saw"\npick = "due"'))
        seen = self.look_at("compare orders.toml due.toml --set start=2026-03-02T06:00:00",
                            {"difference-on_time", "orders", "orders-2", "products", "steps", "calendar"}, PHONE)
        self.assertEqual(seen["charts"]["difference-on_time"]["values"], [[50]])
        self.assertEqual(seen["charts"]["orders"]["values"], [[[0, 60], [0, 90]]])
        self.assertEqual(seen["charts"]["orders-2"]["values"], [[[0, 90], [0, 30]]])
        self.assertEqual(seen["tables"]["orders"][2],
                         ["<img src=x>", "B", "30", "30", "2026-03-02 07:25", "2026-03-02 07:30", "5", "0.0%"])

    def test_a_job_shop_is_drawn_with_the_moves_of_its_routes(self):
        seen = self.look_at("line shop.toml --length 40h", {"products", "steps"})
        self.assertEqual(seen["boxes"], ["saw", "drill", "mill", "grind"])
        self.assertEqual(len(set(seen["spots"])), 4)
        self.assertCountEqual(seen["links"],
                              ["saw to mill", "mill to drill", "drill to grind", "saw to drill", "drill to mill",
                               "mill to saw", "grind to mill"])
        waiting = [step["waiting"]["mean"] / 60 for step in self.document["results"]["steps"]]
        self.assertEqual(seen["charts"]["steps"]["values"][0], waiting)

    def test_a_paced_line_shows_its_stops_crews_calendar_and_effectiveness(self):
        self.write("paced.csv", "name,cycle,pace,shift,workers,service_every,service\n"
                                "fit,30,final,day,ops,,\ntest,75,final,day,,,\npack,10,,day,,8h,1h\n")
        self.write("paced.toml", '[line]\nstations = "paced.csv"\nlength = "48h"\n'
                                 '[paces.final]\ntakt = 60\nshift = "day"\n'
                                 '[crews.ops]\nsize = { day = 1 }\n[shifts.day]\non = [["6:00", "18:00"]]\n')
        seen = self.look_at("line paced.toml", {"paces", "crews", "calendar", "effectiveness"}, PHONE)
        results = self.document["results"]
        self.assertEqual(seen["charts"]["paces"]["labels"], ["fit", "test"])
        for shown, station in zip(seen["charts"]["paces"]["values"][0], results["paces"][0]["stations"], strict=True):
            self.assertAlmostEqual(shown, 100 * station["stopped"]["mean"])
        self.assertEqual(seen["charts"]["calendar"]["values"], [[day["completed"]["mean"] for day in results["days"]]])
        self.assertEqual(seen["charts"]["crews"]["labels"], ["ops.day"])
        pack = results["stations"][2]
        self.assertAlmostEqual(seen["charts"]["effectiveness"]["values"][1][2],
                               100 * pack["of_scheduled_time"]["service"]["mean"], delta=0.05)
        factors = [f"{pack[key]['mean']:.1%}" for key in ("availability", "performance", "quality", "oee")]
        self.assertEqual(seen["tables"]["effectiveness"][3], ["pack", *factors])

    def test_the_gantt_chart_shows_the_stretch_that_the_user_picks(self):
        self.write("turns.csv", "name,cycle,mtbf,mttr\npress,1min,fixed(30min),fixed(30min)\n")
        views = self.look_at("line turns.csv --warmup 12h --gantt 8.25h..16.25h", set())["gantt"]
        for action, stretch in {"start": (8.25, 16.25), "Zoom in": (10.25, 14.25), "Later": (12.25, 16.25),
                                "Zoom out": (8.25, 16.25), "All": (8.25, 16.25), "drag": (9.05, 10.65),
                                "typed": (10.5, 10.7)}.items():
            for shown, wanted in zip(views[action]["stretch"], stretch):
                self.assertAlmostEqual(shown, wanted, delta=0.01, msg=action)
        self.assertEqual((views["start"]["pointed"], views["start"]["colour"]),
                         ("press: busy for 30 min, from 12 h", [0x00, 0x9e, 0x73]))
        self.assertEqual((views["typed"]["pointed"], views["typed"]["colour"]),
                         ("press: down for 30 min, from 10.5 h", [0xd5, 0x5e, 0x00]))

    def test_a_gantt_chart_too_long_to_record_is_cut_short_and_says_so(self):
        seen = self.look_at("line line.csv --length 4000h --gantt 0..4000h", set())
        self.assertIn("cut short", seen["warnings"][0])
        self.assertTrue(100 < seen["gantt"]["All"]["stretch"][1] < 4000)
        self.assertIn("a: ", seen["gantt"]["Later"]["pointed"])

    def test_an_optimum_has_its_trade_off_and_todays_values_beside_the_chosen(self):
        seen = self.look_at("optimize stock stock.toml --replications 3 --effort 0.1",
                            {"curve-throughput", "curve-lead_time", "curve-cost", "stock-0"})
        chosen = [str(value) for value in self.document["best"].values()]
        self.assertEqual(seen["tables"]["choices"][1:],
                         [["bolts.reorder_at", "200", chosen[0]], ["bolts.order_up_to", "210", chosen[1]]])

    def test_the_lead_time_chart_has_the_lever_that_the_conclusion_names(self):
        rows = "".join(f"s{row},60,,,raw\n" for row in range(40))
        self.write("cool.csv", f"name,cycle,buffer_after,travel,from\n{rows}cool,1,99,1h,orders\npack,1,,,\n")
        self.write("cool.toml", '[line]\nstations = "cool.csv"\n[sources.orders]\nevery = 60\n')
        seen = self.look_at("bottleneck cool.toml --warmup 2h --length 2h", LEVERS)
        self.assertIn("cool.travel", " ".join(self.document["conclusions"]))
        self.assertGreater([lever["name"] for lever in self.document["levers"]].index("cool.travel"), 36)
        self.assertIn("cool.travel", seen["charts"]["lever-lead_time"]["labels"])
        self.assertIn(f"Each chart has 15 of {len(self.document['levers'])}", " ".join(seen["notes"]))

    def test_every_stock_is_shown_and_the_headline_has_the_cost_of_all(self):
        stocks = "".join(f"[stocks.k{n}]\ninitial = 1000\nholding_cost = {n + 1}\n" for n in range(10))
        self.write("ten.toml", '[[station]]\nname = "fit"\ncycle = 60\nfrom = "raw + '
                               + " + ".join(f"k{n}" for n in range(10)) + f'"\n{stocks}')
        seen = self.look_at("line ten.toml --length 10h", {f"stock-{n}" for n in range(10)})
        self.assertEqual([row[0] for row in seen["tables"]["stocks"][1:]], [f"k{n}" for n in range(10)])
        self.assertEqual(seen["tiles"][-1], "Cost of 10 stocks, an hour")
        self.assertAlmostEqual(float(seen["headline"][-1].replace(",", "")), 55 * 699.5, delta=1)

    def test_a_balance_shows_each_stations_tasks_against_the_takt(self):
        self.write("tasks.csv", "task,time,after\n<img src=x>,30,\nb,40,<img src=x>\nc,20,b\n")
        seen = self.look_at("balance tasks.csv --takt 60s", {"loads"}, PHONE, usual=set())
        self.assertEqual(seen["answer"], ["2 stations for a takt of 60 s: proven best."])
        self.assertEqual(seen["charts"]["loads"]["values"], [[30, 40], [None, 20]])
        self.assertEqual([row[-1] for row in seen["tables"]["loads"]], ["tasks", "<img src=x>", "b, c"])

    def test_any_model_has_a_title_and_names_its_highest_and_lowest_lp(self):
        seen = self.look_at("example network --end 60 --warmup 0 --by-lp", {"lps-0", "series-0"}, PHONE, usual=set())
        self.assertEqual(seen["title"], ["simwarp example network"] * 2)
        means = {each["lp"]: each["results"]["statistics"][0]["mean"]["mean"] for each in self.document["by_lp"]}
        ranked = sorted((lp for lp in means if means[lp] is not None), key=means.get, reverse=True)
        self.assertEqual(seen["charts"]["lps-0"]["labels"], [f"LP {lp}" for lp in ranked[:8] + ranked[-8:]])
        self.assertRegex(seen["extremes"][0], f"^Highest is LP {ranked[0]}, .* Lowest is LP {ranked[-1]}, ")

    def test_on_a_phone_a_rows_name_stays_beside_its_figures(self):
        name, edge, scrolled = self.evaluate("line line.csv --length 1h", """
            const list = document.querySelector("#stations .scroll");
            list.scrollLeft = 1000;
            const leftOf = (node) => node.getBoundingClientRect().left;
            return [leftOf(list.querySelector("td")), leftOf(list), list.scrollLeft];
            """, 390)
        self.assertGreater(scrolled, 100)
        self.assertEqual(name, edge)

    def test_on_paper_nothing_is_cut_off_and_legends_keep_their_colours(self):
        beyond = self.evaluate("line shop.toml --length 8h", """
            dispatchEvent(new Event("beforeprint"));
            return all("canvas, table").filter((node) => node.getBoundingClientRect().right > 700).length;""")
        self.assertEqual(beyond, 0)
        self.browse(f"--print-to-pdf={self.folder / 'out.pdf'}", (self.folder / "out.html").as_uri())

        def converted(*command):
            return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=True).stdout
        text = converted("pdftotext", "-layout", "out.pdf", "-")
        self.assertRegex(text, r"Station +machines .* places\n")
        self.assertRegex(text, r"80 +90 +100\n +% of the time")
        # The first `busy` is in the map's legend, behind its square.
        words = converted("pdftotext", "-bbox", "-l", "1", "out.pdf", "-")
        left, top, bottom = map(float, re.search(r'xMin="(.*?)" yMin="(.*?)".* yMax="(.*?)">busy<', words).groups())
        converted(*f"pdftoppm -singlefile -r 144 -x {2 * left - 16:.0f} -y {top + bottom:.0f} -W 1 -H 1".split(),
                  "out.pdf", "dot")
        self.assertEqual((self.folder / "dot.ppm").read_bytes()[-3:], bytes([0x00, 0x9e, 0x73]))

    def test_on_paper_a_gantt_chart_of_many_operations_keeps_its_title_and_names(self):
        self.write_long_line("long.csv", 30, slow=20)
        self.simwarp("line long.csv --length 1h --gantt 10min..20min --html out.html")
        self.browse(f"--print-to-pdf={self.folder / 'out.pdf'}", (self.folder / "out.html").as_uri())
        text = subprocess.check_output(["pdftotext", "-layout", self.folder / "out.pdf", "-"], text=True)
        self.assertRegex(text, r"(?s)Gantt chart.*?\bs0\b.*?\bs29\b.*?time \(min\).*Time by state")

    def test_vehicles_missing_bins_helpers_and_walks_have_their_figures(self):
        self.write("trim.csv", "name,cycle,pace,from,workers\nload,70,trim,raw,\nfit,20,trim,load + bolts,\n"
                               "test,10,,,op\npack,10,,,op\n")
        self.write("trim.toml", '[line]\nstations = "trim.csv"\n[paces.trim]\ntakt = 60\noverrun = "helper"\n'
                                '[crews.op]\nsize = 1\nwalk = "5s"\n[vehicles.train]\ncount = 1\ndrive = "4min"\n'
                                '[stocks.bolts]\nbin = 2\nbins = 2\nby = "train"\n')
        tables = self.evaluate("line trim.toml --length 4h", LOOK)["tables"]
        results = self.document["results"]
        for table, heading, figure in [("vehicles", "loaded", results["vehicles"][0]["loaded"]),
                                       ("crews", "walking", results["crews"][0]["walking"]),
                                       ("stocks", "machines starved", results["stocks"][0]["starved"]),
                                       ("paces", "kept the line standing", results["paces"][0]["stocks"][0]["stopped"]),
                                       ("paces", "a helper was at work", results["stations"][0]["helped"])]:
            row = next(place for place, cells in enumerate(tables[table]) if heading in cells)
            self.assertGreater(figure["mean"], 0)
            self.assertEqual(tables[table][row + 1][tables[table][row].index(heading)], f"{figure['mean']:.1%}")

    def test_on_a_phone_a_name_that_fits_is_not_broken(self):
        heights = self.evaluate("sweep line.csv --vary b.buffer_after=1,10 --length 1h", """
            return all("td:first-child").filter(({ textContent }) => textContent.startsWith("b.buffer_after="))
              .map((cell) => cell.offsetHeight);""", 390)
        self.assertGreater(len(heights), 1)
        self.assertLess(max(heights), 30)

    def write_long_line(self, name, stations, slow):
        rows = "".join(f"s{row},{300 if row == slow else 50},2,1\n" for row in range(stations))
        self.write(name, "name,cycle,buffer_after,start_with\n" + rows)

    def test_comparisons_and_levers_of_five_thousand_stations_stay_small(self):
        self.write_long_line("today.csv", 5000, slow=4990)
        self.write_long_line("proposal.csv", 5001, slow=70)
        seen = self.look_at("compare today.csv proposal.csv --length 30min", DIFFERENCES, PHONE)
        self.assertIn("s70", seen["other_boxes"])
        self.assertLess(seen["nodes"], 4000)
        seen = self.look_at("bottleneck today.csv --warmup 30min --length 2h --candidates 3", LEVERS)
        self.assertEqual(seen["marked"], "s4990")
        self.assertLess(seen["nodes"], 4000)

    def test_ten_thousand_stations_show_the_worst_first_and_can_be_searched(self):
        self.write_long_line("long.csv", 10_000, slow=7000)
        seen = self.look_at("line long.csv --length 30min", set())
        waiting = {station["name"]: station["starved"]["mean"] + station["blocked"]["mean"]
                   for station in self.document["results"]["stations"]}
        self.assertEqual(waiting[seen["listed"][0]], min(waiting.values()))
        self.assertEqual(seen["charts"]["states"]["labels"], seen["listed"][:36])
        self.assertEqual(seen["found"], ["s4999"])
        self.assertLess(seen["nodes"], 3000)


if __name__ == "__main__":
    main()
