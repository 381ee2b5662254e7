"""Days drawn at random as centres: one draw of what an evaluation calls chance."""

import numpy as np

from ctc_engine.methods.protocol import Fit, named_after, to_centres
from ctc_engine.preprocessing.preparation import Prepared
from ctc_engine.specs.methods import Random

misfit = to_centres


def fit(spec: Random, prepared: Prepared, seed: int) -> Fit:
    days = np.random.default_rng([seed, spec.k]).choice(len(prepared.dates), spec.k, replace=False)
    return Fit({"centres": prepared.samples.dense(days)}, names=named_after(prepared, days))
