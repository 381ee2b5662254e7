"""Atmospheric circulation type classification: readers, methods, evaluation, assignment and plots.

`read`, `fit`, `load`, `evaluate` and `run_study` are the Python interface. Each is imported on first use,
so that the specs need no NumPy, and reading no numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ctc_engine.errors import InputError

if TYPE_CHECKING:
    from ctc_engine.interface.data import read
    from ctc_engine.interface.findings import Findings, evaluate, run_study
    from ctc_engine.interface.fitted import Fitted, fit, load

__all__ = ["Findings", "Fitted", "InputError", "evaluate", "fit", "load", "read", "run_study"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in "data", "fitted", "findings":  # Each imports those before it.
            if found := getattr(import_module(f"{__name__}.interface.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
