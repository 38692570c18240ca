"""Runs the program to its end, follows its progress, and stops it in good order on Ctrl-C."""
import contextlib
import ctypes
import os
import re
import signal
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

_PROGRESS = re.compile(r"(.*: )?\d+%, \d+ of (about )?\d+ runs, .*")
_PR_SET_PDEATHSIG = 1
_SECONDS_TO_END = 5


@dataclass
class Ending:
    status: int = 0
    lines: list[str] = field(default_factory=list)  # of standard error, without the progress
    was_interrupted: bool = False


def run_to_end(command: Sequence[str], output: Path, show_progress: Callable[[str], None]) -> Ending:
    """The first Ctrl-C asks for the results so far. A second one ends all ranks, and is raised."""
    prctl = ctypes.CDLL(None).prctl
    ending = Ending()
    # In a session of its own it misses the terminal's Ctrl-C, on which a launcher would kill its ranks.
    with output.open("wb") as file, subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=file, stderr=subprocess.PIPE, start_new_session=True,
            preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, int(signal.SIGTERM))) as job:
        try:
            try:
                _follow(job, ending, show_progress)
            except KeyboardInterrupt:
                ending.was_interrupted = True
                job.send_signal(signal.SIGUSR1)  # which launchers pass on
                _follow(job, ending, show_progress)
        except BaseException:
            _end(job)
            raise
    return ending


def _follow(job: subprocess.Popen[bytes], ending: Ending, show_progress: Callable[[str], None]) -> None:
    assert job.stderr is not None
    rest = b""
    while chunk := os.read(job.stderr.fileno(), 1 << 16):
        *pieces, rest = re.split(rb"\n|\x1b\[K", rest + chunk)
        for piece in pieces:
            text = piece.decode(errors="replace").strip("\r")
            if _PROGRESS.fullmatch(text):
                show_progress(text)
            elif text:
                ending.lines.append(text)
    if rest:
        ending.lines.append(rest.decode(errors="replace"))
    ending.status = job.wait()


def _end(job: subprocess.Popen[bytes]) -> None:
    """Only a launcher can reach the ranks on other machines, so it gets some time before it is killed."""
    if job.poll() is not None:
        return
    try:
        os.killpg(job.pid, signal.SIGTERM)
        with contextlib.suppress(subprocess.TimeoutExpired):
            job.communicate(timeout=_SECONDS_TO_END)
    finally:
        if job.poll() is None:
            os.killpg(job.pid, signal.SIGKILL)
        job.wait()
