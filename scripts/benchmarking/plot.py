"""Draws each series of a summary.csv, as SVG and PNG files beside it. Usage: plot.py SUMMARY"""

import csv
import re
import sys
from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure


def draw(rows: list[dict[str, str]]) -> Figure:
    figure = Figure(figsize=(10, 4), tight_layout=True)
    figure.suptitle(f"{rows[0]['workload']}, {rows[0]['scaling']} scaling")
    ranks = sorted({int(row["ranks"]) for row in rows})
    simulators: dict[str, list[dict[str, str]]] = {}
    for row in rows:
        is_ours = row["simulator"] in ("sequential", "Time Warp")
        simulators.setdefault("simwarp" if is_ours else row["simulator"], []).append(row)

    panels = (("rate", 1e6, f"million {rows[0]['unit']} a second"),
              ("speedup", 1, "speed-up over sequential simwarp"))
    for axes, (column, unit, label) in zip(figure.subplots(1, 2), panels):
        for name, points in simulators.items():
            middle, low, high = ([float(point[column + suffix]) / unit for point in points]
                                 for suffix in ("", "_low", "_high"))
            bars = [[m - x for m, x in zip(middle, low)], [x - m for m, x in zip(middle, high)]]
            axes.errorbar([int(point["ranks"]) for point in points], middle, bars, marker="o", capsize=3,
                          label=name)
        if column == "speedup":
            axes.plot(ranks, ranks, ":", color="grey", label="linear")
        if ranks[-1] > 8:
            axes.set(xscale="log", yscale="log")
        else:
            axes.set_ylim(bottom=0)
        axes.set_xticks([], minor=True)
        axes.set(xticks=ranks, xticklabels=list(map(str, ranks)), xlabel="ranks", ylabel=label)
        axes.grid(alpha=0.3)
        axes.legend()
    return figure


def main(summary: Path) -> None:
    with summary.open(newline="") as file:
        for key, rows in groupby(csv.DictReader(file), lambda row: f"{row['workload']}-{row['scaling']}"):
            figure = draw(list(rows))
            for suffix in (".svg", ".png"):
                figure.savefig(summary.with_name(re.sub(r"[^\w.]+", "-", key) + suffix))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
