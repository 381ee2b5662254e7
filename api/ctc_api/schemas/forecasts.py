"""A forecast, and a system's skill."""

from pydantic import BaseModel

from ctc_api.schemas.answers import Computed
from ctc_engine.specs.forecast import ForecastRun, LeadSkill


class ListedForecast(Computed):
    classification: str


class Forecast(ListedForecast):
    runs: list[ForecastRun] | None = None


class Verification(BaseModel):
    classification: str
    system: str
    runs: int
    leads: list[LeadSkill]
