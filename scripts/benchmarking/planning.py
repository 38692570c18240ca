"""From the command line to the series that it asks for: who takes part, and with which command."""

import argparse
import functools
import math
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from .contestants import (AUTO, BASELINE, CONTROL, PLAIN, SEQUENTIAL, TIME_WARP, VARIANT, Contestant, Control, Peer,
                          Simwarp, fill, parse_pattern)
from .series import Series
from .workloads import SCRIPTS, UsageError, Workload, parse_workload, users_workload

TWIN_PATTERN = parse_pattern(r'"work": (?P<work>\d+), "seconds": (?P<seconds>[^,]+)')
PLAIN_PATTERN = parse_pattern(r" seconds (?P<seconds>\S+)")
MODES = {TIME_WARP: "optimistic", AUTO: "auto"}  # all others run the sequential engine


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


def existing(program: Path, advice: str) -> str:
    if shutil.which(program) is None:
        raise UsageError(f"there is no program {program}: {advice}")
    return str(program)


def beside_simwarp(name: str, arguments: argparse.Namespace) -> str:
    return existing(Path(shutil.which(arguments.program) or "").absolute().with_name(name),
                    "in a checkout, scripts/build -DSIMWARP_TESTS=ON builds it")


def program_of(name: str, workload: Workload, arguments: argparse.Namespace) -> str:
    model = workload.variant if name == VARIANT else workload.program
    if name == BASELINE:
        return existing(arguments.baseline.absolute() / Path(model or "simwarp").name,
                        "--baseline takes the bin folder of a build that has it")
    if model and workload.is_users:
        return existing(Path(shutil.which(model) or model).absolute(), "--model must begin with a program")
    return beside_simwarp(model, arguments) if model else str(arguments.program)


def simwarp_as(name: str, ranks: int, workload: Workload, arguments: argparse.Namespace) -> Simwarp:
    values = placeholders(ranks, workload, arguments)
    launcher = fill(arguments.launcher, values)
    run = [program_of(name, workload, arguments),
           *fill(f"{workload.command} --mode {MODES.get(name, 'sequential')} --progress off {arguments.flags}", values)]
    report = arguments.out / "report.json"
    if name == CONTROL:
        alone = [sys.executable, str(SCRIPTS / "benchmarking/run_alone.py")]
        return Control(name, ranks, workload, [*launcher, *alone, *run], report)
    return Simwarp(name, ranks, workload, [*launcher, *run], report)


def simwarps_on(ranks: int, workload: Workload, arguments: argparse.Namespace) -> list[Simwarp]:
    chosen = arguments.contestants
    takes_part = {
        SEQUENTIAL: ranks == 1,
        BASELINE: ranks == 1 and arguments.baseline is not None,
        VARIANT: ranks == 1 and VARIANT in chosen and workload.variant is not None,
        TIME_WARP: ranks > 1 and "optimistic" in chosen,
        AUTO: ranks in arguments.ranks and AUTO in chosen,
        CONTROL: ranks > 1 and CONTROL in chosen}
    return [simwarp_as(name, ranks, workload, arguments) for name in takes_part if takes_part[name]]


def peers_on(ranks: int, workload: Workload, arguments: argparse.Namespace) -> list[Peer]:
    """One whose command names the ranks runs at each count asked for; any other runs once, on one core."""
    values = placeholders(ranks, workload, arguments)
    peers = [Peer(name, ranks, workload, fill(command, values), parse_pattern(pattern))
             for name, command, pattern in arguments.peer
             if (ranks in arguments.ranks if "{ranks}" in command else ranks == 1)]
    if PLAIN in arguments.contestants and workload.plain is not None and ranks == 1:
        program, *flags = fill(workload.plain, values)
        command = [*fill(arguments.launcher, values), beside_simwarp(program, arguments), *flags]
        peers.append(Peer(PLAIN, 1, workload, command, PLAIN_PATTERN))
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
    for ranks in sorted({1, *arguments.ranks}) if workload.parallel else [1]:
        sized = workload.grown(ranks) if scaling == "weak" else workload
        contestants += [*simwarps_on(ranks, sized, arguments), *peers_on(ranks, sized, arguments)]
        if scaling == "weak" and 1 < ranks <= (arguments.check_up_to or ranks):
            references.append(simwarp_as(SEQUENTIAL, 1, sized, arguments))
    return Series(workload, scaling, contestants, references)


def users_workloads(arguments: argparse.Namespace) -> list[Workload]:
    workloads = [users_workload(text, arguments.lps, arguments.end) for text in dict.fromkeys(arguments.model)]
    if not workloads and (arguments.lps or arguments.end):
        raise UsageError("--lps and --end are for --model; a workload takes NAME:lps=N,end=T")
    if arguments.lps and not any(workload.size for workload in workloads):
        raise UsageError("--lps needs a {lps} in the command of --model")
    if arguments.scaling != "strong" and not all(workload.size for workload in workloads):
        raise UsageError("weak scaling needs a {lps} in the command of --model, where the size goes")
    if workloads and arguments.length != [1] and arguments.end is None:
        raise UsageError("--length needs the --end that it is to multiply")
    if len({workload.name for workload in workloads}) == len(workloads):
        return workloads
    return [replace(workload, name=f"{workload.name} {number}") for number, workload in enumerate(workloads, 1)]


def plan(arguments: argparse.Namespace) -> list[Series]:
    if "{ranks}" not in arguments.launcher:
        raise UsageError("the launcher must say where the rank count goes, as in 'srun -n {ranks}'")
    if arguments.workloads and shutil.which(arguments.program) is None:
        raise UsageError(f"there is no program {arguments.program}: run scripts/build, or give --program")
    taken = [SEQUENTIAL, TIME_WARP, "simwarp", *({AUTO, CONTROL, VARIANT, PLAIN} & set(arguments.contestants)),
             *(["SimPy"] if arguments.simpy else []), *([BASELINE] if arguments.baseline else [])]
    for name, _, _ in arguments.peer:
        if name in taken or not re.fullmatch(r"[^\W_][\w .,+()/-]*", name):
            raise UsageError(f"a peer needs a plain name of its own, not '{name}'")
        taken.append(name)

    all_series = []
    chosen = [*map(parse_workload, dict.fromkeys(arguments.workloads)), *users_workloads(arguments)]
    for workload in [workload.lengthened(factor) for workload in chosen for factor in arguments.length]:
        if arguments.scaling != "weak" or workload.size is None:
            all_series.append(plan_series(workload, "strong", arguments))
        if arguments.scaling != "strong" and workload.size is not None:
            all_series.append(plan_series(workload, "weak", arguments))
    for series in all_series:
        for contestant in series.contestants:
            if shutil.which(contestant.command[0]) is None:
                raise UsageError(f"there is no program {contestant.command[0]}")
    return all_series
