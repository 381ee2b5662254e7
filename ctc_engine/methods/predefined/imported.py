"""An outside catalogue, whose rule is unknown. A new day goes to the nearest of its composites."""

import numpy as np

from ctc_engine.errors import InputError
from ctc_engine.methods.protocol import Fit, Rule, to_centres
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Imported


def fit(spec: Imported, prepared: Prepared, seed: int) -> Fit:
    raise InputError(
        "not_fitted_here",
        "An imported catalogue cannot be fitted. Give its file, then evaluate it beside the others.",
    )


def misfit(spec: Imported, rule: Rule, prepared: Prepared) -> np.ndarray:
    return np.where(rule["used"], to_centres(spec, rule, prepared), np.inf)
