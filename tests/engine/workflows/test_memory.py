import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from ctc_engine.data.grid import Grid
from ctc_engine.errors import InputError
from ctc_engine.evaluation.metrics import score
from ctc_engine.preprocessing.learning import prepare
from ctc_engine.specs.classification import ClassificationSpec, Preprocessing, Selection
from ctc_engine.specs.study import StudySpec
from ctc_engine.workflows import memory
from ctc_engine.workflows.study import run_study
from tests.engine.fields import noise


def test_the_estimate_covers_what_a_study_allocates_without_much_to_spare():
    field = noise(2000, 60, 80, 8)
    methods = [{"name": "ward", "k": 9}, {"name": "pct", "k": 8}, {"name": "kmeans", "k": 9, "restarts": 3}]
    spec = StudySpec(methods=methods)
    run_study(noise(30, 36, 40, 8), spec)  # Loading the kernels is part of the program, not of the job.
    tracemalloc.start()
    run_study(field, spec)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    needed = memory.estimate(field, [member.spec for member in spec.members()], evaluated=True)
    assert peak < needed - memory.PROGRAM < 4 * peak


def test_a_job_that_cannot_fit_is_refused_from_its_shapes_with_what_to_change():
    globe = Grid(np.arange(-90, 90.1, 0.25), np.arange(-180, 180, 0.25))
    field = replace(noise(9000, 1, 1), grid=globe, values=None)
    with pytest.raises(InputError, match=r"needs about \d+\.\d GiB.*limit is 4.0 GiB.*selection.coarsen"):
        memory.check(field, [ClassificationSpec(method={"name": "ward", "k": 9})], 4 * 2**30)
    memory.check(
        field, [ClassificationSpec(method={"name": "ward", "k": 9}, selection={"coarsen": 8})], 4 * 2**30
    )


def test_the_metrics_of_a_rough_field_make_no_copy_of_its_scores():
    field = noise(1460, 60, 100)
    prepared, labels = prepare(field, Selection(), Preprocessing()), np.arange(1460) % 5
    score(prepared, [labels], [labels[None]])  # This loads the kernels, and keeps the scores.
    tracemalloc.start()
    score(prepared, [labels], [labels[None]])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < field.values.nbytes
