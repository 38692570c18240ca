"""All workloads side by side: each one's ratios, with the control allowed for, and its memory."""

import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .contestants import AUTO, CONTROL, PLAIN, SEQUENTIAL, TIME_WARP, Contestant, Peer
from .report import aligned
from .series import Row, Series, spread


@dataclass(frozen=True)
class Figure:
    measure: str
    contestant: Contestant
    values: list[float]  # one for each round

    def heading(self) -> str:
        return f"{self.contestant.name} on {self.contestant.ranks}"

    def text(self) -> str:
        median = statistics.median(self.values)
        if self.measure == "megabytes":
            return f"{median:.0f}"
        if self.measure == "memory_ratio":
            return f"{median:.2f}"
        return f"{median:.2f} ({min(self.values):.2f} to {max(self.values):.2f})"


@dataclass(frozen=True)
class Section:
    title: str
    headings: dict[str, Callable[[Figure], str]]  # by measure


SECTIONS = [
    Section("Speed over the sequential engine", {"speedup": Figure.heading}),
    Section("The same, scaled to a control that equals the rank count", {"scaled_speedup": Figure.heading}),
    Section("Speed over the plain loop on one core", {"over_plain": Figure.heading}),
    Section("simwarp's lead on as many ranks", {"lead": lambda figure: f"over {figure.heading()}"}),
    Section("Peak memory of all ranks together, in MB and over sequential",
            {"megabytes": Figure.heading, "memory_ratio": lambda _: "ratio"})]


def megabytes(series: Series, contestant: Contestant) -> list[float]:
    return [run.peak_megabytes or 0 for run in series.measurements[contestant]]


def figures_of(series: Series, contestant: Contestant) -> Iterator[Figure]:
    sequential = series.contestants[0]
    plain = next((peer for peer in series.contestants if peer.name == PLAIN), None)
    if contestant is not plain and (leads := series.leads_over(contestant)):
        yield Figure("lead", contestant, leads)
    if isinstance(contestant, Peer) or contestant.name not in (SEQUENTIAL, TIME_WARP, AUTO, CONTROL):
        return
    if contestant is not sequential:
        yield Figure("speedup", contestant, series.ratios(contestant, sequential))
    if contestant.name == CONTROL:
        return
    if plain:
        yield Figure("over_plain", contestant, series.ratios(contestant, plain))
    if control := series.find(CONTROL, contestant.ranks):
        yield Figure("scaled_speedup", contestant,
                     [ratio * contestant.ranks for ratio in series.ratios(contestant, control)])
    yield Figure("megabytes", contestant, megabytes(series, contestant))
    if contestant is not sequential:
        pairs = zip(megabytes(series, contestant), megabytes(series, sequential))
        yield Figure("memory_ratio", contestant, [ours / alone for ours, alone in pairs])


def figures(series: Series) -> list[Figure]:
    return [figure for contestant in series.contestants for figure in figures_of(series, contestant)]


def overview_rows(series: Series) -> Iterator[Row]:
    for figure in figures(series):
        yield {**series.describe(figure.contestant), "measure": figure.measure, **spread("value", figure.values)}


def section_lines(section: Section, all_series: list[Series]) -> list[str]:
    headings: dict[tuple[str, str], str] = {}
    rows: dict[str, dict[tuple[str, str], str]] = {}
    for series in all_series:
        label = series.workload.name + (", weak" if series.scaling == "weak" else "")
        for figure in figures(series):
            if figure.measure in section.headings:
                column = figure.heading(), figure.measure
                headings[column] = section.headings[figure.measure](figure)
                rows.setdefault(label, {})[column] = figure.text()
    cells = [[label, *(row.get(column, "") for column in headings)] for label, row in rows.items()]
    return [section.title, *aligned([["", *headings.values()], *cells]), ""] if cells else []


def overview_table(all_series: list[Series], repeats: int) -> str:
    return "\n".join([f"Overview: median (lowest to highest) of {repeats}", "",
                      *(line for section in SECTIONS for line in section_lines(section, all_series))])
