"""The program's JSON and logs as DataFrames."""
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

Record = Mapping[str, Any]

# The columns of a plant's tables that the program gives in seconds.
_DURATION = re.compile(
    r"(difference\.)?(lead_time|delivery_time|product_loads)(\..*)?|"
    r"(difference\.)?(measured_seconds|last_finish|release|due|finished|lateness|takt|load|longest_load|sd|work)"
    r"(\.ci95)?")
_LOG_DURATIONS = ("entered", "left", "start (s)", "end (s)")


def cells_of(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A figure gives its mean and NAME.ci95. Lists of records are left to tables of their own."""
    for key, value in record.items():
        if isinstance(value, dict) and value.keys() == {"mean", "ci95"}:
            yield prefix + key, float("nan") if value["mean"] is None else float(value["mean"])
            yield prefix + key + ".ci95", float("nan") if value["ci95"] is None else float(value["ci95"])
        elif isinstance(value, dict):
            yield from cells_of(value, prefix + key + ".")
        elif not isinstance(value, list) or (value and isinstance(value[0], str)):
            yield prefix + key, value


def frame_of(records: Iterable[Record], index: list[str], table: str, has_durations: bool) -> pd.DataFrame:
    frame = pd.DataFrame([dict(cells_of(record)) for record in records])
    for column in frame.columns if has_durations else []:
        if _DURATION.fullmatch(column) or (table == "steps" and column.startswith("waiting")):
            frame[column] = as_durations(frame[column])
    return frame.set_index(index) if index and len(frame) > 0 else frame


def as_durations(seconds: pd.Series) -> pd.Series:
    """Gaps are filled first, as pandas 1 warns of each that it converts."""
    micros = (seconds.astype(float) * 1e6).round()
    return pd.to_timedelta(micros.fillna(0).astype("int64"), unit="us").where(micros.notna())


def read_log(path: Path) -> pd.DataFrame:
    """Names such as 007 and NA stay text, and lose the apostrophe that guards them in a spreadsheet."""
    frame = pd.read_csv(path, dtype=str, keep_default_na=False)
    for column in frame.columns:
        if column in _LOG_DURATIONS:
            frame[column] = as_durations(frame[column])
        elif column in ("start", "end"):
            frame[column] = frame[column].to_numpy().astype("datetime64[us]")
        elif column in ("part", "machine"):
            frame[column] = frame[column].astype("uint64")
        else:
            frame[column] = frame[column].str.replace(r"^'(?=[-=+@\t\r])", "", regex=True)
    return frame.rename(columns={"start (s)": "start", "end (s)": "end"})
