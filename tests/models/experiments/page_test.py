"""The --html report in Chromium, with no network.  Usage: page_test.py SIMWARP"""
import html
import json
import os
import re
import shutil
import subprocess
import sys
import unittest

from plant_case import PlantCase

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")

LISTEN = """<script>
const faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
</script>"""

LOOK = """<script>
addEventListener("load", () => {
  const charts = {};
  for (const chart of Object.values(Chart.instances)) {
    const { data } = chart.ctx.getImageData(0, 0, chart.canvas.width, chart.canvas.height);
    let coloured = 0;
    for (let at = 0; at < data.length; at += 4) coloured += Math.abs(data[at] - data[at + 2]) > 60;
    const values = chart.data.datasets.map((dataset) => dataset.data.slice(0, 100).map((point) => point?.x ?? point));
    charts[chart.canvas.closest("[id]").id] = { coloured, values, labels: chart.data.labels,
      width: chart.chartArea.width };
  }
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent);
  const cells = (id) => all(`#${id} tr`).map((row) => [...row.children].map((cell) => cell.textContent));
  const seen = { faults, charts, hit: window.hit ?? 0, images: document.images.length, nodes: all("*").length,
    headline: texts("#headline b"), answer: texts(".answer"), warnings: texts(".warning"),
    boxes: texts("#flow .station title"), other_boxes: texts("#flow-2 .station title"),
    links: texts("#flow .link title"), spots: all("#flow .station").map((box) => box.getAttribute("transform")),
    marked: texts("#flow .marked title"), listed: texts("#stations td:first-child"),
    tables: Object.fromEntries(all("section").map(({ id }) => [id, cells(id)])),
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth };
  const search = document.querySelector("#stations input");
  search.value = "S4999";
  search.dispatchEvent(new Event("input"));
  seen.found = texts("#stations td:first-child");
  seen.gantt = useGantt();
  parent.document.querySelector("output").textContent = JSON.stringify(seen);
});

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
</script>"""

PLANT_CHARTS = {"states", "histogram", "timeline", "gantt"}
DIFFERENCES = {"difference-throughput", "difference-lead_time", "difference-wip"}
LEVERS = {"ranking", "lever-throughput", "lever-lead_time"}
CURVES = {"curve-throughput", "curve-lead_time", "curve-wip"}
PHONE = 360


class Page(PlantCase):
    def look_at(self, command, charts, width=1280):
        """The page is in a frame, as no window is as narrow as a phone."""
        self.document = self.simwarp(command + " --html out.html")
        page = self.folder / "out.html"
        watched = page.read_text().replace("<body>", "<body>" + LISTEN, 1) + LOOK
        page.write_text('<meta charset="utf-8"><output></output>'
                        f'<iframe width="{width}" height="800" srcdoc="{html.escape(watched)}"></iframe>')
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                 "--disable-background-networking", "--disable-component-update", "--window-size=1400,900",
                 "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder / 'profile'}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        done = subprocess.run([BROWSER, *flags, "--dump-dom", page.as_uri()], capture_output=True, text=True,
                              timeout=120, check=True)
        seen = json.loads(html.unescape(re.search("<output>(.*?)</output>", done.stdout)[1]))
        self.assertEqual((seen["faults"], seen["hit"], seen["images"], seen["overflow"]), ([], 0, 0, 0))
        self.assertEqual(set(seen["charts"]), PLANT_CHARTS | charts)
        for name, chart in seen["charts"].items():
            self.assertGreater(chart["coloured"], 100, name)
            self.assertGreater(chart["width"], 120, name)
        return seen

    def test_names_stay_text_and_the_headline_has_its_interval(self):
        seen = self.look_at("bottleneck names.csv --replications 5", LEVERS, PHONE)
        names = [station["name"] for station in self.document["results"]["stations"]]
        self.assertCountEqual(seen["listed"], names)
        self.assertEqual([box.split("\n")[0] for box in seen["boxes"]], names)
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
        self.assertEqual([box.split("\n")[0] for box in seen["other_boxes"]], ["wash", "a", "b", "c"])
        self.assertIn("Against line.csv, longer.csv makes", seen["answer"][0])

    def test_levers_come_best_first_and_the_flow_marks_the_best(self):
        self.write("oven.csv", "name,cycle,buffer_after,travel\nplace,30,2,\nreflow,5,4,4min\naoi,25,,\n")
        seen = self.look_at("bottleneck oven.csv --warmup 1h", LEVERS - {"ranking"})
        names = [lever["name"] for lever in self.document["levers"]]
        self.assertEqual(seen["charts"]["lever-throughput"]["labels"], names)
        self.assertEqual([row[0] for row in seen["tables"]["levers"][1:]], names)
        self.assertEqual(seen["tables"]["levers"][1][:3], ["reflow.buffer_after", "one more place", "+15"])
        self.assertEqual([box.split("\n")[0] for box in seen["marked"]], ["reflow"])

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
        self.assertEqual([box.split("\n")[0] for box in seen["boxes"]], ["saw", "drill", "mill", "grind"])
        self.assertEqual(len(set(seen["spots"])), 4)
        self.assertCountEqual([link.split(":")[0] for link in seen["links"]],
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

    def test_an_optimum_has_its_trade_off(self):
        self.look_at("optimize stock stock.toml --replications 3 --effort 0.1",
                     {"curve-throughput", "curve-lead_time", "curve-cost"})

    def write_long_line(self, name, stations, slow):
        rows = "".join(f"s{row},{300 if row == slow else 50},2,1\n" for row in range(stations))
        self.write(name, "name,cycle,buffer_after,start_with\n" + rows)

    def test_comparisons_and_levers_of_five_thousand_stations_stay_small(self):
        self.write_long_line("today.csv", 5000, slow=4990)
        self.write_long_line("proposal.csv", 5001, slow=70)
        seen = self.look_at("compare today.csv proposal.csv --length 30min", DIFFERENCES, PHONE)
        self.assertIn("s70", [box.split("\n")[0] for box in seen["other_boxes"]])
        self.assertLess(seen["nodes"], 4000)
        seen = self.look_at("bottleneck today.csv --warmup 30min --length 2h --candidates 3", LEVERS)
        self.assertEqual([box.split("\n")[0] for box in seen["marked"]], ["s4990"])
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
    if BROWSER is None:
        print("skipped: there is no Chromium on the PATH")
        sys.exit(77)
    unittest.main()
