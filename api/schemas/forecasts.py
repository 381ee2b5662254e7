"""A forecast, the request for one, and a system's skill."""

from pydantic import BaseModel, Field

from api.schemas.answers import Computed
from api.schemas.requests import NewData, Sources
from api.schemas.text import WORD_PATTERN
from ctc_engine.specs.forecast import ForecastRun, ForecastSpec, LeadSkill


class ForecastRequest(ForecastSpec, NewData):
    system: str = Field("default", pattern=WORD_PATTERN, description="Your name for the forecast model.")
    model_climatology: Sources | None = Field(
        None, description="Ten years or more of that model's runs. Their mean error by lead is removed."
    )
    replace: bool = Field(
        False, description="Replace a run of this start even if it has more days or members."
    )


class ListedForecast(Computed):
    classification: str
    spec: ForecastRequest


class Forecast(ListedForecast):
    runs: list[ForecastRun] | None = None


class Verification(BaseModel):
    classification: str
    system: str
    runs: int
    leads: list[LeadSkill]
