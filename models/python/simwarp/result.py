"""What one call of the program found."""
import html
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from .cells import name_of_point
from .errors import Error
from .frames import Record, frame_of

_LISTS_OF_ANSWERS = ("levers", "ranking", "trade_off", "candidates")
_PARTS_OF_RUNS = {"series": "until", "by_lp": "lp"}


class Result:
    """Each name in `tables` is an attribute that holds a DataFrame, such as `totals` or `stations`.

    A column `busy` has the mean over the replications, and `busy.ci95` half the width of its 95% interval.
    """

    def __init__(self, document: dict[str, Any], report: str, page: str | None, logs: Mapping[str, pd.DataFrame],
                 design: pd.DataFrame | None, scenario_names: Sequence[object], is_model: bool) -> None:
        self.document = document  # the program's JSON
        self.report = report  # its text
        self.page = page
        self._frames = dict(logs)
        self._design = design
        self._is_model = is_model
        self._scenarios: list[Record] = document.get("scenarios", [])
        labels = {} if design is None else {name_of_point(label): label for label in design.index}
        self._labels = list(scenario_names) or [labels.get(each["name"], each["name"]) for each in self._scenarios]

    @property
    def conclusions(self) -> list[str]:
        return list(self.document.get("conclusions", []))

    @property
    def partial(self) -> bool:
        """Whether the runs were stopped early, by Ctrl-C or `wall_limit`."""
        return bool(self.document["run"]["partial"])

    @property
    def best(self) -> dict[str, Any]:
        """The values that `optimize` chose, in the form that `set` takes."""
        return dict(self.document.get("best", {}))

    @property
    def tables(self) -> list[str]:
        names = ["totals", *(["scenarios", "differences"] if self._scenarios else [])]
        names += [key for key, value in self.document.get("results", {}).items() if isinstance(value, list)]
        names += ["stations", "assignment"] if "balance" in self.document else []
        names += [key for key in (*_LISTS_OF_ANSWERS, *_PARTS_OF_RUNS) if key in self.document]
        return list(dict.fromkeys([*names, *self._frames]))

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or "document" not in vars(self):
            raise AttributeError(name)
        if name not in self.tables:
            raise AttributeError(f"this result has no table {name!r}; it has {', '.join(self.tables)}")
        if name not in self._frames:
            self._frames[name] = self._make(name)
        return self._frames[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        return self.report

    def _repr_html_(self) -> str | None:
        """The frame keeps the page's scripts and style apart from the notebook's."""
        if self.page is None:
            return None
        return (f'<iframe sandbox="allow-scripts" title="simwarp report" srcdoc="{html.escape(self.page)}" '
                'style="width: 100%; height: 720px; border: 0"></iframe>')

    def save_page(self, path: str | os.PathLike[str]) -> None:
        if self.page is None:
            raise Error("this result has no page; pass page=True to get one")
        Path(path).write_text(self.page, encoding="utf-8")

    def _make(self, name: str) -> pd.DataFrame:
        if name == "scenarios":
            return self._scenario_frame()
        records, index = self._records_of(name)
        return frame_of(records, index, name, has_durations=not self._is_model)

    def _records_of(self, name: str) -> tuple[list[Record], list[str]]:
        """With the keys that make the index."""
        outer = ["scenario"] if self._scenarios else []
        if name in _LISTS_OF_ANSWERS:
            return self.document[name], ["name"]
        if balance := self.document.get("balance"):
            if name == "assignment":
                return [{"task": task, "station": station["name"]}
                        for station in balance["stations"] for task in station["tasks"]], ["task"]
            return ([balance], []) if name == "totals" else (balance["stations"], ["name"])
        if name == "totals":
            return [{**key, **each["results"]} for key, each in self._keyed()], outer
        if name == "differences":
            return [{**key, **each["difference"]} for key, each in self._keyed() if "difference" in each], outer
        if label := _PARTS_OF_RUNS.get(name):
            return [{**key, label: part[label], **row} for key, each in self._keyed() for part in each.get(name, [])
                    for row in part["results"]["statistics"]], [*outer, label, "name"]
        return [{**key, **row} for key, each in self._keyed() for row in each["results"][name]], [*outer, "name"]

    def _keyed(self) -> Iterator[tuple[Record, Record]]:
        if not self._scenarios:
            yield {}, self.document
        for label, scenario in zip(self._labels, self._scenarios):
            yield {"scenario": label}, scenario

    def _scenario_frame(self) -> pd.DataFrame:
        """The settings and totals of each. Those of a design keep their types."""
        totals = self.totals
        settings = pd.DataFrame([{**each["settings"], "replications": each["replications"],
                                  "deadlock": each.get("deadlock", "")} for each in self._scenarios], totals.index)
        if self._design is not None and all(label in self._design.index for label in totals.index):
            given = self._design.loc[list(totals.index)].set_axis(totals.index)
            settings = pd.concat([given, settings[["replications", "deadlock"]]], axis=1)
        statistics = [{f"{row['name']}.{key}": value for row in each["results"].get("statistics", [])
                       for key, value in row.items() if key != "name"} for each in self._scenarios]
        return pd.concat([settings, totals, frame_of(statistics, [], "", False).set_axis(totals.index)], axis=1)
