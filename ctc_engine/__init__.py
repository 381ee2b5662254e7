"""Atmospheric circulation type classification: readers, methods, evaluation, assignment and plots.

`read`, `fit`, `load`, `evaluate` and `run_study` are the Python interface. They are imported on first use,
so that the specs can be imported without NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ctc_engine.errors import InputError

if TYPE_CHECKING:
    from ctc_engine.interface import Findings, Fitted, evaluate, fit, load, read, run_study

__all__ = ["Findings", "Fitted", "InputError", "evaluate", "fit", "load", "read", "run_study"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.interface"), name)
