"""Pay for imports and compiled kernels before a job arrives."""

import numpy as np

from ctc_engine.data.field import Field
from ctc_engine.data.grid import Grid
from ctc_engine.preprocessing.learning import prepare
from ctc_engine.specs.classification import Preprocessing, Selection
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows.study import run_study

_METHODS = [
    {"name": "kmeans", "k": 2, "restarts": 1},
    {"name": "ward", "k": 2},
    {"name": "pct", "k": 2},
    {"name": "som", "rows": 1, "cols": 2, "restarts": 1},
]


def warm_up() -> None:
    """Run each kernel on a tiny field. The first time on a machine, this compiles them."""
    values = np.random.default_rng(0).normal(1013, 8, (12, 66 * 64)).astype(np.float32)
    grid, quantity = Grid(np.arange(66.0), np.arange(64.0)), Quantity(name="sea_level_pressure", units="hPa")
    # Two seasons of six years, so that their statistics and the ranks load too.
    days = (np.arange(2001, 2007)[:, None] * 10_000 + [228, 301]).ravel()
    field = Field(values, days, "standard", grid, quantity, "msl")
    study = run_study(field, StudySpec.model_validate({"methods": _METHODS, "selection": {"coarsen": 2}}))
    next(iter(study.classifications.values())).composites(field)
    prepare(field, Selection(), Preprocessing(low_pass=3, normalise="seasonal"))
