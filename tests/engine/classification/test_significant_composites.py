from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ctc_engine.classification.composites import of_field
from tests.engine.climate.synthetic_impacts import K, types_of, weather_of
from tests.engine.fields import PRESSURE, without_annual_cycle


@pytest.mark.parametrize("gaps", [False, True])
def test_the_spread_is_the_standard_deviation_of_the_anomalies_shown(gaps):
    rng = np.random.default_rng(0)
    catalogue, weather = types_of(rng, 3), weather_of(rng, 3, "temperature", 4)
    weather.values[: 100 * gaps, 0] = np.nan
    anomalies = without_annual_cycle(weather.values, weather.dates)
    for field, shown in (weather, anomalies), (replace(weather, quantity=PRESSURE), weather.values):
        maps = of_field(catalogue, K, field)
        np.testing.assert_allclose(
            maps.spread[:, 0], pd.DataFrame(shown).groupby(catalogue.types).std(), 1e-4
        )
        assert "significant" not in maps  # Three years are too few.


@pytest.mark.parametrize("kind", ["temperature", "rain"])
def test_a_planted_patch_is_marked_with_few_false_discoveries(kind):
    rng = np.random.default_rng(1)
    catalogue = types_of(rng, 20)
    weather = weather_of(rng, 20, kind, 600, 0.6 * np.outer(catalogue.types == 3, np.arange(600) < 200))
    weather.values[:, -1], weather.values[:, -2] = 3.3, np.nan
    marked = of_field(catalogue, K, weather).significant.values[2, 0]
    assert marked[:200].all()
    assert marked[200:].sum() <= 0.07 * marked.sum()
    assert not marked[-2:].any()


@pytest.mark.parametrize("kind", ["temperature", "rain", "pressure"])
def test_types_that_only_share_the_seasons_are_seldom_marked_anywhere(kind):
    rng, maps = np.random.default_rng(2), []
    for _ in range(8):
        weather = weather_of(rng, 10, kind.replace("pressure", "temperature"), 100)
        weather = replace(weather, quantity=PRESSURE) if kind == "pressure" else weather
        maps += list(of_field(types_of(rng, 10), K, weather).significant.any(["lat", "lon"]).values)
    assert np.mean(maps) <= 0.11
