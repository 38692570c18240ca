"""The commands that take turns, and how one run of each is timed and read."""

import json
import re
import shlex
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from .workloads import UsageError, Workload

SEQUENTIAL = "sequential"
TIME_WARP = "Time Warp"
AUTO = "auto"
CONTROL = "control"
BASELINE = "baseline"
VARIANT = "variant"
PLAIN = "plain"


class RunError(Exception):
    """A run failed, or its result cannot be trusted."""


@dataclass(frozen=True)
class Measurement:
    work: float | None  # None if the contestant does not tell: it is taken to have done what simwarp did
    seconds: float | None  # by the contestant's own clock
    process_seconds: float
    digest: str = ""
    efficiency: float | None = None
    peak_megabytes: float | None = None


def fill(template: str, placeholders: dict[str, str]) -> list[str]:
    """Splits first, so that a value with spaces stays one word. No shell sees the result."""
    def value_of(match: re.Match[str]) -> str:
        if match[1] not in placeholders:
            raise UsageError(f"'{template}' has {match[0]}, but the choices are {', '.join(placeholders)}")
        return placeholders[match[1]]

    try:
        words = shlex.split(template)
    except ValueError as error:
        raise UsageError(f"'{template}': {error}") from error
    if not words:
        raise UsageError("a command is empty")
    return [re.sub(r"\{(\w+)\}", value_of, word) for word in words]


def timed_output(command: list[str], timeout: float) -> tuple[str, float]:
    started = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace") as process:
        try:
            output = process.communicate(timeout=timeout)[0]
        except subprocess.TimeoutExpired as error:
            process.terminate()  # a launcher needs the chance to end its ranks
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
            raise RunError(f"{shlex.join(command)} took more than {timeout:g} s; see --timeout") from error
    if process.returncode != 0:
        raise RunError(f"{shlex.join(command)} ended with status {process.returncode}:\n{output[-2000:]}")
    return output, time.perf_counter() - started


@dataclass(frozen=True, eq=False)
class Simwarp:
    name: str
    ranks: int
    workload: Workload
    command: list[str]
    report: Path

    def measure(self, timeout: float) -> Measurement:
        self.report.unlink(missing_ok=True)
        _, process_seconds = timed_output([*self.command, "--json", str(self.report)], timeout)
        return self.take_report(self.report, self.ranks, process_seconds)

    def take_report(self, path: Path, ranks: int, process_seconds: float) -> Measurement:
        if not path.exists():
            raise RunError(f"{shlex.join(self.command)} wrote no --json file: does it call simwarp::run, and do all "
                           "ranks see the --out folder?")
        report = json.loads(path.read_text())
        path.unlink()
        run = report["run"]
        if run["ranks"] != ranks:
            raise RunError(f"simwarp ran on {run['ranks']} ranks and not {ranks}: "
                           "does the launcher belong to the MPI that it was built with?")
        return Measurement(self.workload.work_in(report), run["wall_seconds"], process_seconds, run["digest"],
                           run["efficiency"], run["peak_memory_bytes"] / 1e6)


class Control(Simwarp):
    """A whole sequential run in the place of each rank: what the cores can do when nothing is shared."""

    def reports(self) -> list[Path]:
        return list(self.report.parent.glob(f"{self.report.name}.*"))

    def measure(self, timeout: float) -> Measurement:
        for stale in self.reports():
            stale.unlink()
        _, process_seconds = timed_output([*self.command, "--json", str(self.report)], timeout)
        runs = [self.take_report(path, 1, process_seconds) for path in self.reports()]
        if len(runs) != self.ranks:
            raise RunError(f"the launcher started {len(runs)} runs of the control and not {self.ranks}")
        # With the harmonic mean, the rate of the whole is the sum of the rates.
        seconds = statistics.harmonic_mean([run.seconds or process_seconds for run in runs])
        return Measurement(sum(run.work or 0 for run in runs), seconds, process_seconds,
                           " and ".join(sorted({run.digest for run in runs})), runs[0].efficiency,
                           sum(run.peak_megabytes or 0 for run in runs))


@dataclass(frozen=True, eq=False)
class Peer:
    name: str
    ranks: int
    workload: Workload
    command: list[str]
    pattern: re.Pattern[str]

    def measure(self, timeout: float) -> Measurement:
        output, process_seconds = timed_output(self.command, timeout)
        texts: dict[str, str] = {}
        for match in self.pattern.finditer(output):
            texts.update({group: text for group, text in match.groupdict().items() if text is not None})
        try:
            numbers = {group: float(texts[group]) for group in self.pattern.groupindex}
        except (KeyError, ValueError) as error:
            raise RunError(f"the pattern of {self.name} finds no number in:\n{output[-2000:]}") from error
        if not all(0 < number < float("inf") for number in numbers.values()):
            raise RunError(f"{self.name} reports {numbers}, which gives no rate")
        if "rate" in numbers:
            seconds = numbers.get("seconds", numbers["work"] / numbers["rate"] if "work" in numbers
                                  else process_seconds)
            return Measurement(numbers["rate"] * seconds, seconds, process_seconds)
        return Measurement(numbers.get("work"), numbers.get("seconds"), process_seconds)


def parse_pattern(text: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(text, re.MULTILINE)
    except re.error as error:
        raise UsageError(f"the pattern '{text}': {error}") from error
    if text and (not pattern.groupindex or set(pattern.groupindex) - {"rate", "work", "seconds"}):
        raise UsageError(f"the pattern '{text}' needs groups named rate, work or seconds: (?P<rate>[0-9.]+)")
    return pattern


Contestant = Simwarp | Peer
