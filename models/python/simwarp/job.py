"""One call of the program: its command line, the files that pass to and from it, and its result."""
import itertools
import json
import os
import re
import shlex
import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from .cells import name_of_point, text_of, write_table
from .display import ProgressLine, is_notebook, is_watched
from .errors import DeadlockError, Error, InputError, RunWarning
from .frames import read_log
from .plant import Plant, Table, is_frame
from .process import Ending, run_to_end
from .result import Result

_STOPPED_EARLY = 4
_ERRORS = {2: InputError, 3: DeadlockError}
_LOGS = {"parts": "parts", "steps": "operations"}  # the table for each flag; `steps` is the routes' table


def find_program() -> str:
    """The variable SIMWARP names it; or else it was installed with this package, or is on the PATH."""
    packages = Path(__file__).resolve().parent.parent
    if named := os.environ.get("SIMWARP"):
        return named
    if packages.match("lib/python3/dist-packages") and (beside := packages.parents[2] / "bin/simwarp").exists():
        return str(beside)
    if found := shutil.which("simwarp"):
        return found
    raise Error("the simwarp program is not on the PATH; install it, or name it in the variable SIMWARP")


def _word_for(path: str | os.PathLike[str]) -> str:
    text = os.fspath(path)
    return "./" + text if text.startswith("-") else text


def _values_to_vary(field: str, values: str | Iterable[object], truths: tuple[str, str]) -> str:
    if isinstance(values, str):
        return values
    texts = [text_of(value, truths) for value in values]
    for text in texts:
        outside_brackets = re.sub(r"[(\[{].*[)\]}]", "", text)
        if "," in outside_brackets or re.search(r"\d\.\.\d", outside_brackets):
            raise InputError(f"vary: {field}: {text!r} would be taken for several values; put it in a design")
    return ",".join(texts)


class Job:
    """Use it in a `with`, which removes its files. The keywords are those of `line`."""

    def __init__(self, command: Sequence[str], *, program: str | os.PathLike[str] | None = None,
                 ranks: int | None = None, launcher: str | Sequence[str] | None = None,
                 progress: bool | Callable[[str], None] | None = None, page: bool | None = None,
                 html: str | os.PathLike[str] | None = None, scratch: str | os.PathLike[str] | None = None,
                 **flags: Any) -> None:
        self._is_model = not command
        self._truths = ("false", "true") if self._is_model else ("no", "yes")
        self._program = find_program() if program is None else os.fspath(program)
        self._launcher = shlex.split(launcher) if isinstance(launcher, str) else list(launcher or [])
        if ranks is not None and ranks < 1:
            raise InputError(f"ranks is {ranks}, and must be 1 or more")
        if ranks is not None and (ranks > 1 or self._launcher):
            self._launcher = [*(self._launcher or [os.environ.get("MPIEXEC", "mpirun")]), "-n", str(ranks)]
        self._words = list(command)
        self._flags = flags
        self._progress = is_watched() if progress is None else progress
        self._progress_style = "lines" if launcher else "terminal"  # srun passes on only whole lines
        self._html = html
        self._has_page = html is not None or (is_notebook() if page is None else page)
        self._design: pd.DataFrame | None = None
        self._numbers = itertools.count(1)
        # A launcher may use other machines, which see the working folder but have their own /tmp.
        shared = "." if self._launcher and os.access(".", os.W_OK) else None
        self._scratch = tempfile.TemporaryDirectory(prefix=".simwarp-", dir=scratch or shared)
        self._folder = Path(self._scratch.name).absolute()

    def __enter__(self) -> "Job":
        return self

    def __exit__(self, *exception: object) -> None:
        self._scratch.cleanup()

    def add_input(self, given: "Plant | Table", name: str) -> None:
        """A word without a flag."""
        folder = self._folder / str(next(self._numbers))
        if isinstance(given, Plant):
            self._words.append(str(given.save(folder, name)))
        elif is_frame(given):
            folder.mkdir()
            path = folder / (re.sub(r"[/#\0]", "_", name)[:50] + ".csv")
            write_table(given, path, self._truths)
            self._words.append(str(path))
        else:
            self._words.append(_word_for(given))

    def add_words(self, words: Iterable[str | os.PathLike[str]]) -> None:
        self._words += [os.fspath(word) for word in words]

    def add_sweep(self, vary: Mapping[str, str | Iterable[object]] | None, design: "Table | None") -> None:
        self._words += [f"--vary={field}={_values_to_vary(field, values, self._truths)}"
                        for field, values in (vary or {}).items()]
        if isinstance(design, pd.DataFrame):
            self._design = design.set_index("name") if "name" in design.columns else design
            # The names come last, since a row that begins with # would be a comment.
            rows = self._design.reset_index(drop=True).assign(name=list(map(name_of_point, self._design.index)))
            write_table(rows, self._folder / "design.csv", self._truths)
            self._words.append(f"--design={self._folder / 'design.csv'}")
        elif design is not None:
            self._words.append(f"--design={os.fspath(design)}")

    def run(self, scenario_names: Sequence[object] = ()) -> Result:
        line = ProgressLine()
        show: Callable[[str], None] = line
        if not isinstance(self._progress, bool):
            show = self._progress
        try:
            ending = run_to_end([*self._launcher, self._program, *self._words, *self._flag_words()],
                                self._folder / "report.txt", show)
        except OSError as error:
            raise Error(f"cannot run {[*self._launcher, self._program][0]}: {error.strerror}") from error
        finally:
            line.clear()
        lines = [self._without_scratch(text) for text in ending.lines]
        for text in lines:
            if text.startswith("warning: "):
                warnings.warn(text.removeprefix("warning: "), RunWarning, stacklevel=3)
        self._raise_if_failed(ending, lines)
        result = Result(json.loads(self._read("result.json")), self._read("report.txt"),
                        self._read("page.html") if self._has_page else None,
                        {name: read_log(self._folder / f"{name}.csv")
                         for name in _LOGS.values() if (self._folder / f"{name}.csv").exists()},
                        self._design, scenario_names, self._is_model)
        if self._html is not None:
            result.save_page(self._html)
        if result.partial:
            warnings.warn("the runs were stopped early, so the result is partial", RunWarning, stacklevel=3)
        return result

    def _flag_words(self) -> list[str]:
        words = [f"--json={self._folder / 'result.json'}",
                 f"--progress={self._progress_style if self._progress else 'off'}"]
        if self._has_page:
            words.append(f"--html={self._folder / 'page.html'}")
        for name, value in self._flags.items():
            flag = "--" + name.replace("_", "-")
            if value is True and name in _LOGS and not self._is_model:
                words.append(f"{flag}={self._folder / _LOGS[name]}.csv")
            elif value is True:
                words.append(flag)
            elif isinstance(value, Mapping) and name == "mix":
                words.append(flag + "=" + ",".join(f"{key}={text_of(share)}" for key, share in value.items()))
            elif isinstance(value, Mapping):
                words += [f"{flag}={key}={text_of(each, self._truths)}" for key, each in value.items()]
            elif value is not None and value is not False:
                values = value if pd.api.types.is_list_like(value) else [value]
                for text in (text_of(each, self._truths) for each in values):
                    words += [f"{flag}={text}"] if text else [flag, ""]
        return words

    def _raise_if_failed(self, ending: Ending, lines: list[str]) -> None:
        if (self._folder / "result.json").exists() and ending.status in (0, _STOPPED_EARLY):
            return
        if ending.was_interrupted:
            raise KeyboardInterrupt("the program was stopped before it had a result")
        said = [text for text in lines if not text.startswith("warning: ")]
        own = re.compile(re.escape(Path(self._program).name) + r"( \w+)*: ")
        for place, text in enumerate(said):
            if start := own.match(text):
                rest = itertools.takewhile(lambda more: not more.startswith(("-----", "srun: ")), said[place + 1:])
                raise _ERRORS.get(ending.status, Error)("\n".join([text[start.end():], *rest]))
        raise Error("\n".join([f"{self._program} ended with status {ending.status}, and gave no result", *said]))

    def _read(self, name: str) -> str:
        return self._without_scratch((self._folder / name).read_text(encoding="utf-8", errors="replace"))

    def _without_scratch(self, text: str) -> str:
        """The folder is gone by the time that anyone reads of it."""
        return re.sub(re.escape(str(self._folder)) + r"/(\d+/)?", "", text)
