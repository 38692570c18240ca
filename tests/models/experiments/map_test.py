"""The page's map of the plant.  Usage: map_test.py SIMWARP"""
import subprocess
import sys
from pathlib import Path

from browser_case import PHONE, BrowserCase, main

MAKE_VEHICLE_PLANT = Path(__file__).resolve().parents[3] / "scripts/make-vehicle-plant"

# Follows every arrow in small steps. One that runs through a box, or along an arrow of other stations, would show a
# link that does not exist.
ARROWS = """
const { flow, size } = MAPS.get("flow");
const mix = (t, [a, b, c, d]) => (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t * t * c + t ** 3 * d;
const stepsOf = ({ course }) => course.flatMap((_, at) => (at % 3 !== 1 ? [] : Array.from({ length: 20 }, (_, step) =>
  [0, 1].map((axis) => mix((step + 0.5) / 20, course.slice(at - 1, at + 3).map((point) => point[axis]))))));
const inRow = Map.groupBy(flow.stations, ({ y }) => y);
const boxAt = ([x, y], gap) => [...inRow.keys()].filter((top) => y > top - gap && y < top + BOX.height + gap)
  .flatMap((top) => inRow.get(top)).find((box) => x > box.x - gap && x < box.x + BOX.width + gap);
const [users, shared, through, astray] = [new Map(), new Map(), [], []];
for (const link of flow.links) {
  const name = `${link.from.name} to ${link.to.name}`;
  if (boxAt(link.course[0], 1) !== link.from || boxAt(link.course.at(-1), 1) !== link.to) astray.push(name);
  for (const step of stepsOf(link)) {
    if (boxAt(step, 0)) through.push(name);
    const spot = step.map((along) => Math.round(along / 2)).join();
    const other = users.get(spot) ?? link;
    const pair = `${name} and ${other.from.name} to ${other.to.name}`;
    if (other.from !== link.from && other.to !== link.to) shared.set(pair, (shared.get(pair) ?? 0) + 1);
    users.set(spot, link);
  }
}
return { through, astray, merged: [...shared].filter(([, steps]) => steps > 2), links: flow.links.length,
  spots: new Set(flow.stations.map(({ x, y }) => `${x} ${y}`)).size,
  halls: [...new Set(size.halls.map(({ name }) => name))],
  bands: new Set(flow.stations.map(({ band }) => band)).size,
  in_view: flow.stations.every(({ name }, place) => place % 97 > 0 ||
    [spotOf(name).across, spotOf(name).down].every((share) => share > 0 && share < 1)) };
"""


class Map(BrowserCase):
    def arrows_of(self, command, width=1280):
        seen = self.evaluate(command, ARROWS, width)
        self.assertEqual((seen["through"], seen["astray"], seen["merged"], seen["in_view"]), ([], [], [], True))
        self.assertEqual(seen["spots"], len(self.document["results"]["stations"]))
        return seen

    def test_arrows_that_wrap_stay_apart_and_pass_through_no_station(self):
        rows = "".join(f"{line}{step},10,{'raw' if step == 0 else ''}\n" for line in "abc" for step in range(9))
        self.write("three.csv", f"name,cycle,from\n{rows}fit,10,a8 + b8 + c8\npack,10,fit | a2\n")
        for width in (1280, PHONE):
            seen = self.arrows_of("line three.csv --length 10min", width)
            self.assertEqual(seen["links"], 29)
            self.assertGreater(seen["bands"], 1)

    def test_a_large_plant_is_drawn_whole_and_in_halls(self):
        subprocess.run([sys.executable, MAKE_VEHICLE_PLANT, self.folder], check=True, stdout=subprocess.DEVNULL)
        seen = self.arrows_of("line vehicles.toml --warmup 0 --length 3min")
        self.assertEqual(seen["spots"], 2524)
        self.assertEqual(seen["halls"][4:11], ["body5", "body6", "dip", "booth1", "oven", "trim1", "trim2"])

    def test_a_search_or_a_click_centres_a_station_among_its_neighbours(self):
        self.write("long.csv", "name,cycle,buffer_after,start_with\n" + "".join(f"s{n},50,1,1\n" for n in range(3000)))
        far, found, clicked, panel, zoomed = self.evaluate("line long.csv --length 5min", """
            const seen = [spotOf("s150")];
            type("#flow .find", "S150");
            seen.push(spotOf("s150"));
            clickStation("s151");
            seen.push(spotOf("s151"), texts("#flow .picked p"));
            press("#flow", "Zoom out");
            return [...seen, spotOf("s151")];""")
        self.assertLess(far["scale"], 0.3)
        for spot in (far, found, clicked):
            self.assertEqual(spot["colour"], [0x00, 0x9e, 0x73])
        for spot in (found, clicked):
            self.assertEqual([round(spot[key], 2) for key in ("across", "down", "scale")], [0.5, 0.5, 0.85])
        self.assertEqual(panel, ["s151: busy 100.0%", "Takes from s150", "Feeds s152"])
        self.assertAlmostEqual(zoomed["scale"], 0.85 / 2)


if __name__ == "__main__":
    main()
