"""What a benchmark leaves behind: tables as CSV and as text, and a note of how it was run."""

import csv
import datetime
import os
import platform
import re
import shlex
import sys
from pathlib import Path

from .series import Row

FORMAT = 1


def append_row(path: Path, row: Row) -> None:
    """Row by row, so that a job that is cut short keeps what it has measured."""
    is_new = not path.exists()
    with path.open("a", newline="") as file:
        writer = csv.DictWriter(file, ["format", *row])
        if is_new:
            writer.writeheader()
        writer.writerow({"format": FORMAT, **row})


def write_conditions(path: Path, commands: list[list[str]]) -> None:
    processor = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    path.write_text("\n".join([
        f"command: {shlex.join(sys.argv)}",
        f"started: {datetime.datetime.now().astimezone():%Y-%m-%d %H:%M %Z}",
        f"system: {platform.platform()}",
        f"processor: {processor[1] if processor else platform.machine()}, {os.cpu_count()} logical cores",
        f"load at the start: {os.getloadavg()[0]:.2f}",
        "", *map(shlex.join, commands), ""]))


def aligned(cells: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*cells)]
    return ["  ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])]).rstrip() for line in cells]


def table(rows: list[Row]) -> str:
    def ratio(row: Row, name: str) -> str:
        if row[name] is None:
            return ""
        return f"{row[name]:.2f} ({row[name + '_low']:.2f} to {row[name + '_high']:.2f})"

    cells = [["", "ranks", "size", f"{rows[0]['unit']}/s", "speed-up", "simwarp's lead", "efficiency", "MB"]]
    for row in rows:
        cells.append([str(row["simulator"]), str(row["ranks"]), str(row["size"]), f"{row['rate']:,.0f}",
                      ratio(row, "speedup"), ratio(row, "lead"),
                      "" if row["efficiency"] is None else f"{row['efficiency']:.1%}",
                      "" if row["peak_megabytes"] is None else f"{row['peak_megabytes']:.0f}"])
    lines = aligned(cells)
    if any(isinstance(row["seconds"], float) and row["seconds"] < 2 for row in rows):
        lines.append("Some runs took under 2 s, which is too short to trust: lengthen the workload.")
    return "\n".join([f"{rows[0]['workload']}, {rows[0]['scaling']} scaling: median (lowest to highest) of "
                      f"{rows[0]['repeats']}", *lines, ""])
