"""When in the year, and in which years, each type occurs (China 3.4)."""

import numpy as np

from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.data import dates
from ctc_engine.data.seasons import CALENDAR_YEAR, QUARTERS, Coverage, Season
from ctc_engine.numerics.contingency import cramers_v, crosstab, plain, row_shares
from ctc_engine.specs.classification import Selection
from ctc_engine.specs.evaluation import SEASONS, Seasonality
from ctc_engine.specs.trends import YEAR


def seasonality(catalogue: Catalogue, k: int, selection: Selection | None = None) -> Seasonality:
    labels = catalogue.types - 1
    month, season, year = (part(catalogue.dates) for part in (dates.months, dates.seasons, dates.years))
    season_year = dates.season_years(catalogue.dates)

    def shares(groups: np.ndarray, days: np.ndarray | slice = slice(None)) -> dict[int, list[float]]:
        names, which = np.unique(groups[days], return_inverse=True)
        table = row_shares(crosstab(which, labels[days], len(names), k))
        return dict(zip(names.tolist(), table.tolist(), strict=True))

    coverage = Coverage(catalogue.dates, catalogue.calendar, selection)

    def incomplete(span: Season, listed: np.ndarray) -> list[int]:
        cover = coverage.of(span)
        return np.setdiff1d(listed, cover.years[cover.complete]).tolist()

    lacking = {
        SEASONS[n]: incomplete(QUARTERS[SEASONS[n]], season_year[season == n]) for n in np.unique(season)
    }
    return Seasonality(
        by_month=shares(month),
        by_season={SEASONS[number]: row for number, row in shares(season).items()},
        by_year=shares(year),
        by_season_and_year={SEASONS[n]: shares(season_year, season == n) for n in np.unique(season)},
        incomplete=lacking | {YEAR: incomplete(CALENDAR_YEAR, year)},
        cramers_v=plain(cramers_v(crosstab(season, labels, len(SEASONS), k)[None])[0]),
    )
