"""Python's values as the program reads them, in a cell of a table or after a flag."""
import csv
import datetime
import math
import numbers
import os
from pathlib import Path

import pandas as pd

from .errors import InputError


def is_duration(value: object) -> bool:
    return isinstance(value, datetime.timedelta) or type(value).__name__ == "timedelta64"


def text_of(value: object, truths: tuple[str, str] = ("no", "yes")) -> str:
    """A missing value is an empty text."""
    if isinstance(value, str):
        return value
    if isinstance(value, os.PathLike):
        return str(Path(value).absolute())
    if not pd.api.types.is_scalar(value):
        raise InputError(f"{value!r} is no single value; write it as the text that a file would hold")
    if pd.isna(value):
        return ""
    if pd.api.types.is_bool(value):
        return truths[bool(value)]
    if is_duration(value):
        seconds = pd.Timedelta(value).round("us").value / 1e9
        return f"{seconds:.6f}".rstrip("0").rstrip(".") + "s"
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral):
        # A column of counts with a gap in it holds floats.
        number = float(value)
        return str(int(number)) if math.isfinite(number) and number.is_integer() else repr(number)
    return str(pd.Timestamp(value)) if type(value).__name__ == "datetime64" else str(value)


def name_of_point(label: object) -> str:
    """A design's row in the program's sentences, where a bare number would read as a value."""
    return f"point {label}" if isinstance(label, numbers.Number) else str(label).strip()


def write_table(table: pd.DataFrame | pd.Series, path: Path, truths: tuple[str, str] = ("no", "yes")) -> None:
    """An index that has a name is written as the first column."""
    frame = table.to_frame(table.name or "time") if isinstance(table, pd.Series) else table
    if all(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(str, frame.columns))
        writer.writerows([text_of(cell, truths) for cell in row] for row in frame.itertuples(index=False, name=None))
