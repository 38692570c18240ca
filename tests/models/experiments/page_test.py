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
    charts[chart.canvas.closest("section").id] = { coloured, labels: chart.data.labels };
  }
  const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
  const seen = { faults, charts, hit: window.hit ?? 0, images: document.images.length,
    nodes: document.querySelectorAll("*").length, headline: texts("#headline b"), answer: texts(".answer"),
    boxes: texts(".station title"), listed: texts("#stations td:first-child") };
  const search = document.querySelector("input");
  search.value = "S9999";
  search.dispatchEvent(new Event("input"));
  seen.found = texts("#stations td:first-child");
  document.documentElement.replaceChildren(Object.assign(document.createElement("output"),
    { textContent: JSON.stringify(seen) }));
});
</script>"""

PLANT_CHARTS = {"states", "histogram", "timeline", "gantt"}


class Page(PlantCase):
    def look_at(self, command, charts):
        self.document = self.simwarp(command + " --html out.html")
        page = self.folder / "out.html"
        page.write_text(page.read_text().replace("<body>", "<body>" + LISTEN, 1) + LOOK)
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                 "--disable-background-networking", "--disable-component-update", "--window-size=1280,900",
                 "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder / 'profile'}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        done = subprocess.run([BROWSER, *flags, "--dump-dom", page.as_uri()], capture_output=True, text=True,
                              timeout=120, check=True)
        seen = json.loads(html.unescape(re.search("<output>(.*)</output>", done.stdout)[1]))
        self.assertEqual((seen["faults"], seen["hit"], seen["images"]), ([], 0, 0))
        self.assertEqual(set(seen["charts"]), PLANT_CHARTS | charts)
        for name, chart in seen["charts"].items():
            self.assertGreater(chart["coloured"], 100, name)
        return seen

    def test_names_stay_text_and_the_headline_has_its_interval(self):
        seen = self.look_at("bottleneck names.csv --replications 5", {"ranking"})
        names = [station["name"] for station in self.document["results"]["stations"]]
        self.assertCountEqual(seen["listed"], names)
        self.assertEqual([box.split("\n")[0] for box in seen["boxes"]], names)
        self.assertIn(names[1], seen["answer"][0])
        shown = [float(number) for number in seen["headline"][0].split("±")]
        for number, exact in zip(shown, self.document["results"]["throughput_per_hour"].values(), strict=True):
            self.assertAlmostEqual(number, exact, delta=0.051)

    def test_a_sweep_has_its_curves(self):
        seen = self.look_at("sweep line.csv --vary a.buffer_after=0,2,inf --vary b.machines=1,2",
                            {"curve-throughput", "curve-lead_time", "curve-wip"})
        self.assertEqual(seen["charts"]["curve-wip"]["labels"], ["0", "2", "inf"])

    def test_an_optimum_has_its_trade_off(self):
        self.look_at("optimize stock stock.toml --replications 3 --effort 0.1",
                     {"curve-throughput", "curve-lead_time", "curve-cost"})

    def test_ten_thousand_stations_show_the_worst_first_and_can_be_searched(self):
        rows = "".join(f"s{row},{300 if row == 7000 else 50},2,1\n" for row in range(10_000))
        (self.folder / "long.csv").write_text("name,cycle,buffer_after,start_with\n" + rows)
        seen = self.look_at("line long.csv --length 30min", set())
        waiting = {station["name"]: station["starved"]["mean"] + station["blocked"]["mean"]
                   for station in self.document["results"]["stations"]}
        self.assertEqual(waiting[seen["listed"][0]], min(waiting.values()))
        self.assertEqual(seen["charts"]["states"]["labels"], seen["listed"][:36])
        self.assertEqual(seen["found"], ["s9999"])
        self.assertLess(seen["nodes"], 3000)


if __name__ == "__main__":
    if BROWSER is None:
        print("skipped: there is no Chromium on the PATH")
        sys.exit(77)
    unittest.main()
