"""Which of three factors matters most to a line? Plots a Latin hypercube.  Usage: latin_hypercube.py PLOT.png"""
import sys

import matplotlib.pyplot as plt
import pandas as pd
from scipy.stats import qmc

import simwarp

stations = pd.DataFrame({"name": [f"body_{number}" for number in range(1, 7)] + ["paint"],
                         "cycle": ["lognormal(50s, 8s)"] * 6 + ["45s"], "mtbf": "2h", "mttr": "5min"})

ranges = {"body_*.mttr (min)": (1, 12), "body_*.buffer_after": (0, 10), "paint.cycle (s)": (35, 55)}
points = qmc.scale(qmc.LatinHypercube(len(ranges), seed=1).random(40), *zip(*ranges.values()))
design = pd.DataFrame(points, columns=list(ranges)).round({"body_*.buffer_after": 0})

found = simwarp.sweep(stations, design=design, warmup="2h", length="16h", replications=4).scenarios

figure, panels = plt.subplots(1, len(ranges), sharey=True, figsize=(11, 3.5), constrained_layout=True)
for panel, factor in zip(panels, ranges):
    panel.errorbar(found[factor], found["throughput_per_hour"], found["throughput_per_hour.ci95"], fmt="o")
    panel.set_xlabel(factor)
panels[0].set_ylabel("products an hour")
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "latin_hypercube.png")
print(found[list(ranges)].corrwith(found["throughput_per_hour"]).round(2).to_string())
