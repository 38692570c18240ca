"""The models that are measured: their parameters, their command lines, and what counts as work."""

import math
import shlex
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

SCRIPTS = Path(__file__).resolve().parent.parent
IS_IN_CHECKOUT = (SCRIPTS.parent / "CMakeLists.txt").exists()
CAR_PLANT = (SCRIPTS.parent / "models" if IS_IN_CHECKOUT else SCRIPTS) / "plants/car-plant/study.toml"
LENGTHS = ("end", "hours", "simpy_end", "simpy_hours")  # the parameters that say how long a run is


class UsageError(Exception):
    """A wrong argument. It is found before anything is run."""


@dataclass(frozen=True)
class Workload:
    name: str
    command: str  # the program's arguments, with {parameters}
    parameters: Mapping[str, float]
    unit: str
    size: str | None = None  # the parameter that weak scaling multiplies; None for a model of a fixed size
    table: str | None = None  # the shape that make-line writes to {file}
    maker: str | None = None  # the script that writes a study into {folder}, given the size
    twin: str | None = None  # the script in twins/ and its arguments
    plain: str | None = None  # the same model as a plain event loop, and its arguments
    program: str | None = None  # a model program that lies beside simwarp; None for simwarp itself
    variant: str | None = None  # a program that does the same run in another way, and takes the same arguments
    parallel: bool = True  # False for a model of one LP
    is_users: bool = False  # `program` is then a path, or a name on the PATH

    def lengthened(self, factor: float) -> "Workload":
        if factor == 1:
            return self
        lengths = {key: value * factor for key, value in self.parameters.items() if key in LENGTHS}
        return replace(self, name=f"{self.name} x{factor:g}", parameters={**self.parameters, **lengths})

    def grown(self, factor: int) -> "Workload":
        assert self.size is not None
        return replace(self, parameters={**self.parameters, self.size: self.parameters[self.size] * factor})

    def file_in(self, folder: Path) -> Path:
        return folder / f"{self.table}-{self.parameters['stations']:.0f}.csv"

    def folder_in(self, folder: Path) -> Path:
        return folder / f"{self.maker}-{self.parameters[self.size or '']:.0f}"

    def placeholders(self, ranks: int, folder: Path) -> dict[str, str]:
        numbers: dict[str, float] = {**self.parameters, "ranks": ranks}
        if self.size is not None:
            numbers[f"{self.size}_per_rank"] = self.parameters[self.size] / ranks
        texts = {name: f"{value:.15g}" for name, value in numbers.items()}
        if self.maker:
            return {**texts, "folder": str(self.folder_in(folder))}
        return {**texts, "file": str(self.file_in(folder))} if self.table else texts

    def write_input(self, folder: Path) -> None:
        size = f"{self.parameters.get(self.size or '', 0):.0f}"
        if self.maker is not None:
            done = subprocess.run([sys.executable, str(SCRIPTS / self.maker), size, str(self.folder_in(folder))],
                                  stderr=subprocess.PIPE, text=True)
        elif self.table is not None:
            with self.file_in(folder).open("w") as file:
                done = subprocess.run([sys.executable, str(SCRIPTS / "make-line"), self.table, size],
                                      stdout=file, stderr=subprocess.PIPE, text=True)
        else:
            return
        if done.returncode != 0:
            raise UsageError(f"{self.name}: {done.stderr.splitlines()[-1]}")

    def work_in(self, report: Any) -> float:
        """Committed work only, from simwarp's JSON."""
        if self.unit == "operations":
            return float(sum(station["operations"]["mean"] for station in report["results"]["stations"]))
        if self.unit == "customers":
            return float(report["results"]["statistics"][0]["count"]["mean"])
        return float(report["run"]["events_committed"])


def phold(name: str, lps: int, events_per_lp: int, remote: float, end: float) -> Workload:
    return Workload(
        name,
        "phold --lps {lps} --events-per-lp {events_per_lp} --remote {remote} --lookahead {lookahead}"
        " --mean {mean} --end {end}",
        {"lps": lps, "events_per_lp": events_per_lp, "remote": remote, "lookahead": 0.1, "mean": 0.9,
         "end": end},
        unit="events", size="lps", plain="plain-phold {lps} {events_per_lp} {remote} {end}")


def stations(name: str, shape: str, count: int, hours: float) -> Workload:
    twin = "line.py --stations {stations} --hours {simpy_hours}" if shape == "line" else None
    return Workload(name, "line {file} --length {hours}h",
                    {"stations": count, "hours": hours, "simpy_hours": hours / 40},
                    unit="operations", size="stations", table=shape, twin=twin,
                    plain="plain-line {stations} {hours}" if shape == "line" else None)


def model_program(name: str, end: float, variant: str | None = None, has_plain: bool = False) -> Workload:
    return Workload(name, "--end {end}", {"end": end}, unit="events", program=name, variant=variant,
                    plain=f"plain-{name} {{end}}" if has_plain else None)


def other_workload(name: str, end: float) -> Workload:
    return Workload(name, f"--workload {name} --end {{end}}", {"end": end}, unit="events", program="other-workloads")


WORKLOADS = {workload.name: workload for workload in (
    model_program("cells", end=5000, has_plain=True),
    model_program("services", end=220, variant="services-ask", has_plain=True),
    model_program("epidemic", end=55, has_plain=True),
    model_program("jobshop", end=800, variant="jobshop-array", has_plain=True),
    model_program("clinics", end=8000, has_plain=True),
    model_program("mills", end=1500, has_plain=True),
    model_program("front", end=2600),
    model_program("crowd", end=30_000),
    model_program("logged", end=1800),
    model_program("depots", end=50),
    model_program("roads", end=5000),
    model_program("banks", end=2000),
    model_program("hotspot", end=36_000),
    other_workload("queues", end=15_000),
    other_workload("skewed", end=2700),
    other_workload("bulky", end=1350),
    other_workload("vaults", end=1000),
    phold("phold-a", lps=1024, events_per_lp=16, remote=0.25, end=6105),
    phold("phold-b", lps=131_072, events_per_lp=8, remote=0.25, end=57.6),
    phold("phold-c", lps=1024, events_per_lp=1, remote=0.9, end=97_660),
    stations("line", "line", count=10_000, hours=40),
    stations("plant", "plant", count=10_000, hours=40),
    stations("line-1000", "line", count=1000, hours=400),
    stations("line-400", "line", count=400, hours=1000),
    Workload("works", "line {folder}/study.toml --length {hours}h", {"halls": 200, "hours": 40}, unit="operations",
             size="halls", maker="make-works", plain="plain-works {halls} {hours}"),
    Workload("cars", f"line {shlex.quote(str(CAR_PLANT))} --warmup 0 --length {{hours}}h", {"hours": 200},
             unit="operations"),
    Workload("mm1", "example mm1 --end {end}", {"end": 5e7, "simpy_end": 1e6}, unit="customers",
             twin="mm1.py --end {simpy_end}", parallel=False),
)}
SUITE = [name for name, workload in WORKLOADS.items() if workload.parallel]


def users_workload(text: str, lps: int | None, end: float | None) -> Workload:
    """From the command of any program that calls simwarp::run."""
    try:
        program, *words = shlex.split(text) or [""]
    except ValueError as error:
        raise UsageError(f"--model '{text}': {error}") from error
    if not program:
        raise UsageError("--model needs a command, such as './towns --towns {lps}'")
    is_sized = "{lps}" in text
    if is_sized and lps is None:
        raise UsageError(f"'{text}' has {{lps}}, so give its value with --lps")
    if end is not None and "{end}" not in text:
        words += ["--end", "{end}"]
    parameters = {name: value for name, value in (("lps", lps), ("end", end)) if value is not None}
    return Workload(Path(program).name, shlex.join(words), parameters, unit="events",
                    size="lps" if is_sized else None, program=program, is_users=True)


def parse_workload(text: str) -> Workload:
    """Reads NAME or NAME:PARAMETER=VALUE,..."""
    name, _, changes = text.partition(":")
    if name.lower() not in WORKLOADS:
        raise UsageError(f"there is no workload '{name}', only {', '.join(WORKLOADS)}")
    workload = WORKLOADS[name.lower()]
    parameters = dict(workload.parameters)
    for change in changes.split(",") if changes else []:
        key, _, value = (part.strip() for part in change.partition("="))
        key = key.replace("-", "_")
        if key not in parameters:
            raise UsageError(f"{name} has no parameter '{key}', only {', '.join(parameters)}")
        try:
            parameters[key] = float(value)
        except ValueError:
            parameters[key] = math.nan
        if not 0 <= parameters[key] < math.inf:
            raise UsageError(f"{key} must be a number, 0 or more, not '{value}'")
    if workload.size is not None and (parameters[workload.size] < 1 or parameters[workload.size] % 1):
        raise UsageError(f"{workload.size} must be a whole number, 1 or more")
    return replace(workload, name=text, parameters=parameters)
