"""Opens a page in Chromium, with no network, and runs a script in it."""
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

HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const cells = (id) => all(`#${id} tr`).map((row) => [...row.children].map((cell) => cell.textContent));
const press = (within, text) => all(`${within} button`).find((button) => button.textContent === text).click();
function type(selector, value, kind = "input") {
  Object.assign(document.querySelector(selector), { value }).dispatchEvent(new Event(kind));
}
// Where a station is in its map's frame, and the colour of its bar.
function spotOf(name, map = MAPS.get("flow")) {
  const station = map.flow.stations.find((each) => each.name === name);
  const { scale, left, top } = map.view;
  const [x, y] = [scale * (station.x + BOX.width / 2 - left), scale * (station.y + BOX.height / 2 - top)];
  const { data: colour } = map.canvas.getContext("2d").getImageData(x, y + 15 * scale, 1, 1);
  return { x, y, across: x / map.width, down: y / map.height, scale, colour: [...colour].slice(0, 3) };
}
function clickStation(name) {
  const [{ x, y }, { frame }] = [spotOf(name), MAPS.get("flow")];
  const { left, top } = frame.getBoundingClientRect();
  frame.dispatchEvent(new MouseEvent("click", { clientX: left + x, clientY: top + y, bubbles: true }));
}
"""

PHONE = 360


class BrowserCase(PlantCase):
    def browse(self, *words):
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                 "--disable-background-networking", "--disable-component-update", "--window-size=1400,900",
                 "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder / 'profile'}"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        return subprocess.run([BROWSER, *flags, *words], capture_output=True, text=True, timeout=120, check=True).stdout

    def evaluate(self, command, script, width=1280):
        """What the script returns. The page is in a frame, as no window is as narrow as a phone."""
        self.document = self.simwarp(command + " --html out.html")
        watched = (self.folder / "out.html").read_text().replace("<body>", "<body>" + LISTEN, 1) + f"""<script>
            addEventListener("load", () => {{
              {HELPERS}
              let seen = null;
              try {{ seen = (() => {{ {script} }})(); }} catch (error) {{ faults.push(error.stack); }}
              const {{ scrollWidth, clientWidth }} = document.documentElement;
              const harm = [faults, window.hit ?? 0, document.images.length, scrollWidth - clientWidth];
              parent.document.querySelector("output").textContent = JSON.stringify([harm, seen]);
            }});</script>"""
        self.write("frame.html", '<meta charset="utf-8"><output></output>'
                                 f'<iframe width="{width}" height="800" srcdoc="{html.escape(watched)}"></iframe>')
        shown = self.browse("--dump-dom", (self.folder / "frame.html").as_uri())
        harm, seen = json.loads(html.unescape(re.search("<output>(.*?)</output>", shown)[1]))
        self.assertEqual(harm, [[], 0, 0, 0])
        return seen


def main():
    if BROWSER is None:
        print("skipped: there is no Chromium on the PATH")
        sys.exit(77)
    unittest.main()
