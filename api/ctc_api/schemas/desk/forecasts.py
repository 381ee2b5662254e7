"""A forecast and its outlook; a system's reforecasts and its skill."""

from pydantic import Field

from ctc_api.schemas.answers import Computed
from ctc_engine.specs.forecast import ForecastRun
from ctc_engine.specs.outlook import Outlook
from ctc_engine.specs.reforecasts import ReforecastSummary
from ctc_engine.specs.verification import Skill


class ListedForecast(Computed):
    classification: str


class Forecast(ListedForecast):
    runs: list[ForecastRun] | None = None


class ListedReforecast(Computed):
    classification: str
    summary: ReforecastSummary | None = None


class Reforecast(ListedReforecast):
    in_use: bool = Field(False, description="Whether it corrects the runs that are posted now.")


class RunOutlook(Outlook):
    classification: str
    system: str


class Verification(Skill):
    classification: str
    system: str
