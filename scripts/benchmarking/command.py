"""The command line of scripts/benchmark, and the course of a whole benchmark."""

import argparse
import math
import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

from .contestants import RunError
from .overview import overview_rows, overview_table
from .planning import plan, python_with
from .report import append_row, table, write_conditions
from .workloads import IS_IN_CHECKOUT, SCRIPTS, SUITE, WORKLOADS, UsageError

CONTESTANTS = ["sequential", "optimistic", "auto", "control", "variant", "plain"]


def count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number, 1 or more")
    return int(text)


def factor(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number above 0")
    return number


def parts_of(text: str) -> list[str]:
    return re.split(r"[,\s]+", text.strip(", "))


def rank_list(text: str) -> list[int]:
    return sorted(set(map(count, parts_of(text))))


def factor_list(text: str) -> list[float]:
    return sorted(set(map(factor, parts_of(text))))


def contestant_list(text: str) -> list[str]:
    names = parts_of(text.lower())
    for name in names:
        if name not in CONTESTANTS:
            raise argparse.ArgumentTypeError(f"there is no contestant '{name}', only {', '.join(CONTESTANTS)}")
    return names


def parse_arguments() -> argparse.Namespace:
    programs = SCRIPTS.parent / "build/bin" if IS_IN_CHECKOUT else Path(sys.argv[0]).resolve().parent
    results = str(SCRIPTS.parent / "build/benchmark") + "/" if IS_IN_CHECKOUT else "benchmark-"
    parser = argparse.ArgumentParser(
        description="Measures how a model scales, alone or beside peers. See docs/running/benchmarking.md.",
        epilog="workloads and their parameters:\n" + "\n".join(
            f"  {name}:" + ",".join(f"{key}={value:g}" for key, value in workload.parameters.items())
            for name, workload in WORKLOADS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD",
        help="NAME or NAME:PARAMETER=VALUE,... [phold-a line]")
    add("--model", action="append", default=[], metavar="COMMAND",
        help="a program of your own, such as './towns --towns {lps}'; may be given several times")
    add("--lps", type=count, metavar="N", help="the {lps} of --model, which weak scaling multiplies by the ranks")
    add("--end", type=factor, metavar="T", help="the end time of --model, which --length multiplies [its own]")
    add("--suite", action="store_true", help="all contestants and all workloads but mm1, unless you name some")
    add("--contestants", type=contestant_list, metavar="LIST",
        help=f"of {', '.join(CONTESTANTS)}; the first always runs [sequential,optimistic]")
    add("--length", type=factor_list, default=[1], metavar="LIST",
        help="factors on the model time of every workload, each measured by itself [1]")
    add("--baseline", type=Path, metavar="FOLDER", help="the bin folder of another build, to run sequentially too")
    add("--ranks", type=rank_list, default=[1, 2], metavar="LIST", help="rank counts [1,2]")
    add("--scaling", choices=["strong", "weak", "both"], default="strong",
        help="a fixed size, or one that grows with the ranks [strong]")
    add("--repeats", type=count, default=5, metavar="N", help="alternating rounds [5]")
    add("--launcher", default="mpirun -np {ranks}", metavar="COMMAND", help="[%(default)s]")
    add("--ranks-per-node", type=count, metavar="N", help="gives the launcher its {nodes} [all on one node]")
    add("--program", default=str(programs / "simwarp"), metavar="COMMAND",
        help="with the model programs beside it [%(default)s]")
    add("--flags", default="", metavar="TEXT", help="more flags for simwarp, as in --flags=--profile")
    add("--peer", nargs=3, action="append", default=[], metavar=("NAME", "COMMAND", "PATTERN"),
        help="another simulator, and a regular expression with groups named rate, work or seconds")
    add("--simpy", action="store_true", help="add the SimPy twins of line and mm1 as peers")
    add("--check-up-to", type=count, metavar="RANKS",
        help="in weak scaling, run no sequential reference for larger models than that of this many ranks")
    add("--timeout", type=count, default=3600, metavar="SECONDS", help="for each run [3600]")
    add("--out", type=Path, default=Path(results + time.strftime("%Y%m%d-%H%M%S")),
        metavar="FOLDER", help="a new folder that all ranks can see [%(default)s]")
    arguments = parser.parse_intermixed_args()
    if not arguments.workloads and not arguments.model:
        arguments.workloads = SUITE if arguments.suite else ["phold-a", "line"]
    arguments.contestants = arguments.contestants or (CONTESTANTS if arguments.suite else ["sequential", "optimistic"])
    return arguments


def benchmark(arguments: argparse.Namespace) -> None:
    out = arguments.out = arguments.out.resolve()
    all_series = plan(arguments)
    if (out / "runs.csv").exists():
        raise UsageError(f"{out} already holds results: choose another --out")
    out.mkdir(parents=True, exist_ok=True)
    contestants = [contestant for series in all_series for contestant in series.contestants]
    for contestant in contestants:
        contestant.workload.write_input(out)
    write_conditions(out / "conditions.txt", [contestant.command for contestant in contestants])
    if os.geteuid() == 0:
        os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")

    for series in all_series:
        for row in series.run(arguments.repeats, arguments.timeout):
            append_row(out / "runs.csv", row)
        rows = list(series.summary())
        for row in rows:
            append_row(out / "summary.csv", row)
        for row in overview_rows(series):
            append_row(out / "overview.csv", row)
        print(table(rows), flush=True)
    if arguments.suite or len(all_series) > 1:
        print(overview_table(all_series, arguments.repeats))
    print(f"All digests agree. The results are in {out}")

    plot = [str(SCRIPTS / "benchmarking/plot.py"), str(out / "summary.csv")]
    if python := python_with("matplotlib"):
        subprocess.run([python, *plot], check=True)
    else:
        print(f"No plots, as Matplotlib is missing. Where it is installed, run: python3 {shlex.join(plot)}")


def main() -> int:
    try:
        benchmark(parse_arguments())
    except (UsageError, RunError, OSError, subprocess.CalledProcessError) as error:
        print(f"benchmark: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    return 0
