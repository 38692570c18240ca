"""A plant that is held in DataFrames and a dict, and the files that the program reads it from."""
import datetime
import itertools
import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import tomli_w

from .cells import is_duration, text_of, write_table
from .errors import InputError

Table: TypeAlias = "pd.DataFrame | pd.Series | str | os.PathLike[str]"


def is_frame(value: object) -> bool:
    return isinstance(value, (pd.DataFrame, pd.Series))


@dataclass
class Plant:
    """Each table is a DataFrame with the columns of that file, or the path of a file.

    `study` holds what a TOML study would, such as `{"line": {"wip_limit": 30}, "crews": {"ops": {"size": 2}}}`.
    `tables` holds what cells refer to: `samples(times.csv)` reads `tables["times.csv"]`.
    """

    stations: Table
    study: Mapping[str, Any] = field(default_factory=dict)
    routes: "Table | None" = None
    orders: "Table | None" = None
    tables: Mapping[str, Table] = field(default_factory=dict)

    def save(self, folder: str | os.PathLike[str], name: str = "plant") -> Path:
        """Writes its files, and returns the study's, which the command line can run too."""
        writer = _StudyWriter(Path(folder))
        for file, table in self.tables.items():
            writer.add_table(file, table)
        study = writer.converted(self.study)
        line = study.setdefault("line", {})
        line["stations"] = writer.path_of(self.stations, "stations")
        if self.routes is not None:
            line["routes"] = writer.path_of(self.routes, "routes")
        if self.orders is not None:
            study.setdefault("sources", {}).setdefault("orders", {})["file"] = writer.path_of(self.orders, "orders")
        path = Path(folder, re.sub(r"[/#\0]", "_", name)[:50] + ".toml")
        path.write_text(tomli_w.dumps(study), encoding="utf-8")
        return path


class _StudyWriter:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.names: set[str] = set()

    def add_table(self, name: str, table: Table) -> None:
        if Path(name).name != name or name in ("", ".."):
            raise InputError(f"tables: {name!r} must be the plain name of a file, such as times.csv")
        self.names.add(name)
        if is_frame(table):
            write_table(table, self.folder / name)
        else:
            shutil.copyfile(table, self.folder / name)

    def path_of(self, table: Table, stem: str) -> str:
        if not is_frame(table):
            return str(Path(table).absolute())
        stem = re.sub(r"\W", "_", stem)
        names = (f"{stem}{number if number > 1 else ''}.csv" for number in itertools.count(1))
        name = next(name for name in names if name not in self.names)
        self.add_table(name, table)
        return name

    def converted(self, value: Any, key: str = "") -> Any:
        """With nothing in it that TOML lacks."""
        if is_frame(value) or isinstance(value, os.PathLike):
            return self.path_of(value, key)
        if isinstance(value, Mapping):
            return {str(name): self.converted(each, str(name)) for name, each in value.items() if each is not None}
        if pd.api.types.is_list_like(value):
            return [self.converted(each, key) for each in value]
        if is_duration(value) or isinstance(value, datetime.time) or type(value).__name__ == "datetime64":
            return text_of(value)
        if isinstance(value, pd.Timestamp):
            return value.to_pydatetime()
        return value.item() if hasattr(value, "item") else value
