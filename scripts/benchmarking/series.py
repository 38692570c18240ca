"""One workload under one kind of scaling: who takes part, in which order, and the ratios that come of it."""

import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from .contestants import AUTO, BASELINE, SEQUENTIAL, TIME_WARP, VARIANT, Contestant, Measurement, Peer, RunError
from .workloads import Workload

Row = dict[str, object]


@dataclass
class Series:
    workload: Workload
    scaling: str
    contestants: list[Contestant]  # the first is the sequential engine at the workload's own size
    references: list[Contestant]  # sequential runs of larger sizes, made once for their digests
    measurements: dict[Contestant, list[Measurement]] = field(default_factory=dict)
    answers: dict[float, Measurement] = field(default_factory=dict)  # simwarp's first, by size

    def run(self, repeats: int, timeout: float) -> Iterator[Row]:
        """Every other round goes backwards, so that a drift in the machine's speed favours nobody."""
        turns = [(0, contestant) for contestant in self.references]
        for repeat in range(1, repeats + 1):
            turns += [(repeat, contestant) for contestant in self.contestants[::1 if repeat % 2 else -1]]
        for number, (repeat, contestant) in enumerate(turns, 1):
            print(f"[{number}/{len(turns)}] {self.workload.name}, {self.scaling}: {contestant.name} on "
                  f"{contestant.ranks}", file=sys.stderr, flush=True)
            measurement = contestant.measure(timeout)
            self.measurements.setdefault(contestant, []).append(measurement)
            answer = self.answers.setdefault(size_of(contestant), measurement) if measurement.digest else None
            yield {**self.describe(contestant), "repeat": repeat, **vars(measurement)}
            if answer is not None and answer.digest != measurement.digest:
                raise RunError(f"{self.workload.name}: {contestant.name} on {contestant.ranks} gave the "
                               f"digest {measurement.digest}, but an earlier run gave {answer.digest}")

    def describe(self, contestant: Contestant) -> Row:
        return {"workload": self.workload.name, "scaling": self.scaling, "simulator": contestant.name,
                "ranks": contestant.ranks, "size": round(size_of(contestant)), "unit": self.workload.unit}

    def rates(self, contestant: Contestant, own_clock: bool = True) -> list[float]:
        same_work = self.answers[size_of(contestant)].work or 0
        return [(run.work or same_work) / (own_clock and run.seconds or run.process_seconds)
                for run in self.measurements[contestant]]

    def ratios(self, top: Contestant, bottom: Contestant) -> list[float]:
        """Round by round. If one of the two has no clock of its own, both pay for their start-up."""
        own_clock = all(self.measurements[side][0].seconds for side in (top, bottom))
        return [a / b for a, b in zip(self.rates(top, own_clock), self.rates(bottom, own_clock))]

    def find(self, name: str, ranks: int) -> Contestant | None:
        return next((contestant for contestant in self.contestants if not isinstance(contestant, Peer)
                     and (contestant.name, contestant.ranks) == (name, ranks)), None)

    def leads_over(self, other: Contestant) -> list[float]:
        """Of this build on as many ranks; none over its own engines."""
        if not isinstance(other, Peer) and other.name not in (BASELINE, VARIANT):
            return []
        ours = self.find(SEQUENTIAL, other.ranks) or self.find(TIME_WARP, other.ranks) or self.find(AUTO, other.ranks)
        return self.ratios(ours, other) if ours else []

    def summary(self) -> Iterator[Row]:
        sequential = self.contestants[0]
        if not self.answers[size_of(sequential)].work:
            raise RunError(f"{self.workload.name} is too short to do any work")
        for contestant in self.contestants:
            runs = self.measurements[contestant]
            yield {**self.describe(contestant), "repeats": len(runs),
                   "seconds": statistics.median(run.seconds or run.process_seconds for run in runs),
                   **spread("rate", self.rates(contestant)),
                   **spread("speedup", self.ratios(contestant, sequential)),
                   **spread("lead", self.leads_over(contestant)),
                   "efficiency": median_of([run.efficiency for run in runs]),
                   "peak_megabytes": median_of([run.peak_megabytes for run in runs]),
                   "digest": runs[0].digest}


def size_of(contestant: Contestant) -> float:
    workload = contestant.workload
    return workload.parameters[workload.size] if workload.size else 1


def median_of(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.median(known) if known else None


def spread(name: str, values: list[float]) -> Row:
    return {name: median_of(list(values)), f"{name}_low": min(values, default=None),
            f"{name}_high": max(values, default=None)}
