"""A function for each command of the program."""
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import pandas as pd

from .job import Job
from .plant import Plant, Table, is_frame
from .result import Result

AnyPlant: TypeAlias = "Plant | pd.DataFrame | str | os.PathLike[str]"
Vary: TypeAlias = Mapping[str, str | Iterable[object]]


def line(plant: AnyPlant, **options: Any) -> Result:
    """Simulates a plant: a `Plant`, a DataFrame of stations, or the path of a file.

    All commands take these options:

    ranks      runs that many ranks, under `mpirun` or the launcher
    launcher   the words before the program, such as "srun --time=10"
    progress   whether to show it, or a function that gets each line of it [in a terminal or a notebook]
    page       whether the result has its page [in a notebook]
    html       also writes that page to a file
    program    the path of the simwarp program
    scratch    where files pass to and from it [TMPDIR, or for several ranks the working folder]

    Any other is a flag of the program: `replications=20`, `length="8h"`, `set={"weld.machines": 2}`.
    `parts=True` and `steps=True` give the tables `parts` and `operations`.
    """
    with Job(["line"], **options) as job:
        job.add_input(plant, "plant")
        return job.run()


def sweep(plant: AnyPlant, vary: Vary | None = None, design: "Table | None" = None, **options: Any) -> Result:
    """Runs every combination of the values in `vary`, at each row of `design`. Both name fields of the plant."""
    with Job(["sweep"], **options) as job:
        job.add_input(plant, "plant")
        job.add_sweep(vary, design)
        return job.run()


def compare(plants: Mapping[str, AnyPlant] | Sequence[AnyPlant], **options: Any) -> Result:
    """Compares each plant with the first, on the same random numbers."""
    named = list(plants.items()) if isinstance(plants, Mapping) else [
        (f"plant {number}" if isinstance(plant, Plant) or is_frame(plant) else os.fspath(plant), plant)
        for number, plant in enumerate(plants, 1)]
    with Job(["compare"], **options) as job:
        for name, plant in named:
            job.add_input(plant, str(name))
        return job.run([name for name, _ in named])


def bottleneck(plant: AnyPlant, **options: Any) -> Result:
    """Ranks the levers of a plant by what they gain; see the table `levers`."""
    with Job(["bottleneck"], **options) as job:
        job.add_input(plant, "plant")
        return job.run()


def optimize(what: Literal["buffers", "wip", "stock"], plant: AnyPlant, **options: Any) -> Result:
    """Finds the best values, such as `optimize("buffers", plant, total=30).best`."""
    with Job(["optimize", what], **options) as job:
        job.add_input(plant, "plant")
        return job.run()


def balance(tasks: Table, **options: Any) -> Result:
    """Assigns tasks to stations, for a `takt` or a number of `stations`; see the table `assignment`."""
    with Job(["balance"], **options) as job:
        job.add_input(tasks, "tasks")
        return job.run()


def run(program: str | os.PathLike[str], *words: str | os.PathLike[str], vary: Vary | None = None,
        design: "Table | None" = None, **options: Any) -> Result:
    """Runs a model's own program, after which `words` come as they are. `vary` and `design` name its flags."""
    with Job([], program=os.path.abspath(program) if isinstance(program, os.PathLike) else program, **options) as job:
        job.add_words(words)
        job.add_sweep(vary, design)
        return job.run()
