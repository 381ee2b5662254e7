import pickle

import numpy as np
import pytest
from pydantic import ValidationError
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold

import ctc_engine as ctc
from ctc_engine import synthetic

MAPS = synthetic.pressure(days=90, step=10)


def test_a_clone_keeps_the_methods_own_parameters_and_shares_none():
    original = ctc.CirculationTypes("som", rows=1, cols=3, restarts=1, seed=2)
    copy = clone(original).set_params(cols=2, epochs=3)
    assert "epochs=3" in repr(copy) and "epochs" in copy._repr_html_()
    assert (original.get_params()["cols"], "epochs" in original.get_params()) == (3, False)
    spec = pickle.loads(pickle.dumps(copy.fit(MAPS))).fitted_.classification.model.spec
    assert (spec.method, spec.seed) == (ctc.Som(rows=1, cols=2, restarts=1, epochs=3), 2)


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="restart"):
        ctc.CirculationTypes(k=2).set_params(restart=3)
    with pytest.raises(ValidationError, match="restart"):
        ctc.CirculationTypes(k=2, restart=3).fit(MAPS)
    with pytest.raises(NotFittedError):
        ctc.CirculationTypes(k=2).transform(MAPS)
    with pytest.raises(ctc.InputError, match="time comes first"):
        ctc.CirculationTypes(k=2).fit(MAPS.T)
    with pytest.raises(TypeError, match="no ndarray"):
        ctc.CirculationTypes(k=2).fit(MAPS.values)


def test_a_grid_search_sets_a_methods_parameter_on_shuffled_folds():
    grid = [{"init": ["random", "ward"], "restarts": [2]}, {"method": [ctc.Ward(k=2)]}]
    folds = KFold(2, shuffle=True, random_state=0)
    search = GridSearchCV(ctc.CirculationTypes(k=3), grid, cv=folds, error_score="raise").fit(MAPS)
    assert len(set(search.cv_results_["mean_test_score"])) == 3
    assert search.best_estimator_.fitted_.summary.k == 3


def test_rows_keep_their_order_and_a_day_without_a_type_keeps_its_row():
    order = np.random.default_rng(0).permutation(90)
    maps = MAPS.where(MAPS.time != MAPS.time[5])[order]
    types = ctc.CirculationTypes(k=3, restarts=2, selection={"months": [1, 2]}).fit(maps)
    days = types.fitted_.assign(maps).reindex(maps.time.values)
    labels, distances, typed = types.predict(maps), types.transform(maps), order != 5
    assert labels.tolist() == days.type.fillna(-1).tolist()
    assert types.labels_.tolist() == np.where(order < 59, labels, -1).tolist()
    np.testing.assert_allclose(distances.min(axis=1), days.distance, atol=1e-4)
    assert (distances[typed].argmin(axis=1) + 1 == labels[typed]).all()


def test_types_without_days_still_give_columns_that_a_next_step_can_use():
    types = ctc.CirculationTypes("jenkinson", centre={"lat": 50, "lon": -5}).set_output(transform="pandas")
    table = types.fit_transform(MAPS[:30])
    assert (types.fitted_.types.days == 0).any()
    assert table.shape == (30, 27) and table.columns[-1] == "U" and np.isfinite(table).all(axis=None)


def test_scattered_days_and_a_single_map_have_the_types_that_they_have_among_all():
    types = ctc.CirculationTypes("ward", k=3).fit(MAPS)
    assert types.predict(MAPS[[80, 4, 40]]).tolist() == types.labels_[[80, 4, 40]].tolist()
    assert types.predict(MAPS[4]).tolist() == [types.labels_[4]]
    assert types.transform(MAPS[4]).shape == (1, 3)
