"""One small study with something for every figure and table."""

from functools import cache

from ctc_engine.evaluation.separability import Surface
from ctc_engine.specs.dataset import Quantity
from ctc_engine.specs.evaluation import SurfaceSpec
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows.study import run_study
from tests.engine.fields import field_of, noise

AWKWARD = r"_$\bad{$ <b>"


@cache
def small_study():
    field = noise(500, 9, 11, smoothing=2)
    warmth = field_of(
        field.values.reshape(-1, 9, 11) - 1000, quantity=Quantity(name="temperature", units="degC")
    )
    box = SurfaceSpec(region={"south": 40, "north": 50, "west": -10, "east": 5})
    pct = {"k": 4, "rotation": "oblimin"}
    methods = [
        {"name": "pct", "label": "PCT", **pct},
        {"name": "pct_kmeans", "label": AWKWARD, "restarts": 3, "stability": False, **pct},
        {"name": "kmeans", "label": "km", "k": [3, 4], "restarts": 5, "keep_runs": True, "stability": False},
        {"name": "kmeans", "label": "started", "k": 4, "init": "pct_varimax", "stability": False},
    ]
    spec = StudySpec(methods=methods, stability={"coarsen": 9, "every": 2})
    return run_study(field, spec, [Surface("t2m", warmth, box)])
