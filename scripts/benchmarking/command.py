"""The command line of scripts/benchmark, and the series that it asks for."""

import argparse
import functools
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

from .contestants import SEQUENTIAL, TIME_WARP, Contestant, Peer, RunError, Simwarp, fill, parse_pattern
from .report import append_row, table, write_conditions
from .series import Series
from .workloads import SCRIPTS, WORKLOADS, UsageError, Workload, parse_workload

TWIN_PATTERN = parse_pattern(r'"work": (?P<work>\d+), "seconds": (?P<seconds>[^,]+)')


def count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number, 1 or more")
    return int(text)


def rank_list(text: str) -> list[int]:
    return sorted({count(part) for part in re.split(r"[,\s]+", text.strip(", "))})


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Measures how simwarp scales, alone or beside peers. See docs/benchmarking.md.",
        epilog="workloads and their parameters:\n" + "\n".join(
            f"  {name}:" + ",".join(f"{key}={value:g}" for key, value in workload.parameters.items())
            for name, workload in WORKLOADS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("workloads", nargs="*", default=["phold-a", "line"], metavar="WORKLOAD",
        help="NAME or NAME:PARAMETER=VALUE,... [phold-a line]")
    add("--ranks", type=rank_list, default=[1, 2], metavar="LIST", help="rank counts [1,2]")
    add("--scaling", choices=["strong", "weak", "both"], default="strong",
        help="a fixed size, or one that grows with the ranks [strong]")
    add("--repeats", type=count, default=5, metavar="N", help="alternating rounds [5]")
    add("--launcher", default="mpirun -np {ranks}", metavar="COMMAND", help="[%(default)s]")
    add("--ranks-per-node", type=count, metavar="N", help="gives the launcher its {nodes} [all on one node]")
    add("--program", default=str(SCRIPTS.parent / "build/bin/simwarp"), metavar="COMMAND",
        help="[build/bin/simwarp]")
    add("--flags", default="", metavar="TEXT", help="more flags for simwarp, as in --flags=--profile")
    add("--peer", nargs=3, action="append", default=[], metavar=("NAME", "COMMAND", "PATTERN"),
        help="another simulator, and a regular expression with groups named rate, work or seconds")
    add("--simpy", action="store_true", help="add the SimPy twins of line and mm1 as peers")
    add("--check-up-to", type=count, metavar="RANKS",
        help="in weak scaling, run no sequential reference for larger models than that of this many ranks")
    add("--timeout", type=count, default=3600, metavar="SECONDS", help="for each run [3600]")
    add("--out", type=Path, default=SCRIPTS.parent / "build/benchmark" / time.strftime("%Y%m%d-%H%M%S"),
        metavar="FOLDER", help="a new folder that all ranks can see [build/benchmark/DATE-TIME]")
    return parser.parse_intermixed_args()


@functools.cache
def python_with(module: str) -> str | None:
    """The Python that runs this script is often not the one that the system's packages are for."""
    for python in (sys.executable, "/usr/bin/python3"):
        if shutil.which(python) and subprocess.run([python, "-c", f"import {module}"],
                                                   capture_output=True).returncode == 0:
            return python
    return None


def placeholders(ranks: int, workload: Workload, arguments: argparse.Namespace) -> dict[str, str]:
    nodes = math.ceil(ranks / (arguments.ranks_per_node or ranks))
    return {**workload.placeholders(ranks, arguments.out), "nodes": str(nodes)}


def simwarp_on(ranks: int, workload: Workload, arguments: argparse.Namespace) -> Simwarp:
    values = placeholders(ranks, workload, arguments)
    mode = "sequential" if ranks == 1 else "optimistic"
    command = [*fill(arguments.launcher, values), arguments.program,
               *fill(f"{workload.command} --mode {mode} --progress off {arguments.flags}", values)]
    return Simwarp(SEQUENTIAL if ranks == 1 else TIME_WARP, ranks, workload, command,
                   arguments.out / "report.json")


def peers_on(ranks: int, workload: Workload, arguments: argparse.Namespace) -> list[Peer]:
    """One whose command names the ranks runs at each count asked for; any other runs once, on one core."""
    values = placeholders(ranks, workload, arguments)
    peers = [Peer(name, ranks, workload, fill(command, values), parse_pattern(pattern))
             for name, command, pattern in arguments.peer
             if (ranks in arguments.ranks if "{ranks}" in command else ranks == 1)]
    if arguments.simpy and workload.twin is not None and ranks == 1:
        python = python_with("simpy")
        if python is None:
            raise UsageError("--simpy needs SimPy, which `scripts/setup benchmark` installs")
        script, *flags = fill(workload.twin, values)
        command = [python, str(SCRIPTS / "twins" / script), *flags]
        peers.append(Peer("SimPy", 1, workload, command, TWIN_PATTERN))
    return peers


def plan_series(workload: Workload, scaling: str, arguments: argparse.Namespace) -> Series:
    contestants: list[Contestant] = []
    references: list[Contestant] = []
    for ranks in sorted({1, *arguments.ranks}) if workload.size else [1]:
        sized = workload.grown(ranks) if scaling == "weak" else workload
        contestants += [simwarp_on(ranks, sized, arguments), *peers_on(ranks, sized, arguments)]
        if scaling == "weak" and 1 < ranks <= (arguments.check_up_to or ranks):
            references.append(simwarp_on(1, sized, arguments))
    return Series(workload, scaling, contestants, references)


def plan(arguments: argparse.Namespace) -> list[Series]:
    if "{ranks}" not in arguments.launcher:
        raise UsageError("the launcher must say where the rank count goes, as in 'srun -n {ranks}'")
    if shutil.which(arguments.program) is None:
        raise UsageError(f"there is no program {arguments.program}: run scripts/build, or give --program")
    taken = [SEQUENTIAL, TIME_WARP, "simwarp", *(["SimPy"] if arguments.simpy else [])]
    for name, _, _ in arguments.peer:
        if name in taken or not re.fullmatch(r"[^\W_][\w .,+()/-]*", name):
            raise UsageError(f"a peer needs a plain name of its own, not '{name}'")
        taken.append(name)

    all_series = []
    for workload in map(parse_workload, dict.fromkeys(arguments.workloads)):
        if arguments.scaling != "weak" or workload.size is None:
            all_series.append(plan_series(workload, "strong", arguments))
        if arguments.scaling != "strong" and workload.size is not None:
            all_series.append(plan_series(workload, "weak", arguments))
    for series in all_series:
        for contestant in series.contestants:
            if shutil.which(contestant.command[0]) is None:
                raise UsageError(f"there is no program {contestant.command[0]}")
    return all_series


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
        print(table(rows), flush=True)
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
