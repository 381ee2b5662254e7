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
_MODULES = {"read": "data"}
_MODULES |= dict.fromkeys(["Fitted", "fit", "load"], "fitted")
_MODULES |= dict.fromkeys(["Findings", "evaluate", "run_study"], "findings")


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.interface.{_MODULES[name]}"), name)
