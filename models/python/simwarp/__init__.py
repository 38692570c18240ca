"""Runs the simwarp program, and returns what it finds as DataFrames. docs/plants/python.md is the manual."""
from .commands import balance, bottleneck, compare, line, optimize, run, sweep
from .errors import DeadlockError, Error, InputError, RunWarning
from .plant import Plant
from .result import Result

__all__ = ["DeadlockError", "Error", "InputError", "Plant", "Result", "RunWarning",
           "balance", "bottleneck", "compare", "line", "optimize", "run", "sweep"]
