"""The Python interface: xarray and pandas on the outside, and the service's own specs and engine within."""

from ctc_engine.interface.data import read
from ctc_engine.interface.findings import Findings, evaluate, run_study
from ctc_engine.interface.fitted import Fitted, fit, load

__all__ = ["Findings", "Fitted", "evaluate", "fit", "load", "read", "run_study"]
