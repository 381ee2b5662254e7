"""A forecast system's skill, as JSON, CSV and figures."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from pydantic import ValidationError
from sqlalchemy import Connection

from ctc_api.bulk import weights
from ctc_api.bulk.bodies import Content, as_json
from ctc_api.bulk.reader import Estimate, Question
from ctc_api.downloads import attachment
from ctc_api.parameters import AsOf, OneSystem, PathId, TheReader
from ctc_api.schemas.desk.forecasts import RunOutlook, Verification
from ctc_engine.errors import InputError
from ctc_engine.prediction.skill.verification import verify
from ctc_engine.specs.base import Date, describe
from ctc_engine.specs.verification import Grouping, Hour, OneType, Provisional, Season, VerificationSpec
from ctc_engine.text.exports import table_as_csv
from ctc_engine.text.skill import TABLES, SkillTable
from ctc_store.files.volume import Volume
from ctc_store.payloads.forms import WORD_PATTERN
from ctc_store.records import resources
from ctc_store.records.days import catalogues
from ctc_store.records.desk import skill
from ctc_store.records.desk.forecasts import InForce

Format = Literal["json", "csv"]


def answer_as(answer: Verification | RunOutlook, table: str | None) -> Content:
    """One of its tables as CSV, or else all of it as JSON."""
    if table is None:
        return as_json(answer)
    rows = TABLES[table](answer.model_dump(mode="json"))
    return attachment(f"{answer.classification}_{table}.csv", [table_as_csv(rows)])


@dataclass(frozen=True)
class VerificationQuestion(Question):
    id: str
    system: str | None
    against: str | None
    as_of: float | None
    spec: VerificationSpec
    table: SkillTable | None = None

    def estimate(self, connection: Connection) -> Estimate:
        edition = resources.get_finished(connection, "classification", self.id).edition
        return Estimate(weights.of_days(connection, self.id) + weights.of_runs(connection, self.id), edition)

    def answer(self, connection: Connection, volume: Volume) -> Content:
        return answer_as(self.find(connection), self.table)

    def find(self, connection: Connection) -> Verification:
        id, spec = self.id, self.spec
        calendar = resources.get_finished(connection, "classification", id).result["summary"]["calendar"]
        system = InForce(connection, id, self.system, self.as_of).preferred()
        if system == self.against:
            raise InputError("invalid_request", f"`system` is {system} too. Give two different systems.")
        own = InForce(connection, id, system, self.as_of)
        runs = skill.packed(own)
        rival = skill.packed(replace(own, system=self.against)) if self.against else None
        analysed = skill.analysed(own, runs, provisional=spec.provisional)
        found = verify(runs, analysed, catalogues.get_types(connection, id), calendar, spec, rival)
        named = dict(found) | {"classification": id, "system": system, "against": self.against}
        return Verification(**named)


async def _asked(
    id: PathId,
    system: OneSystem = None,
    against: Annotated[
        str | None, Query(pattern=WORD_PATTERN, description="Another system. Only the cases of both count.")
    ] = None,
    start: Annotated[Date | None, Query(description="The first forecast day to count.")] = None,
    end: Annotated[Date | None, Query(description="The last.")] = None,
    season: Season = None,
    hour: Hour = None,
    type: OneType = None,
    by: Grouping = None,
    provisional: Provisional = False,
    as_of: AsOf = None,
) -> VerificationQuestion:
    period = {"start": start, "end": end} if start or end else None
    chosen = {"season": season, "hour": hour, "type": type, "by": by, "provisional": provisional}
    try:
        spec = VerificationSpec.model_validate({"period": period, **chosen})
    except ValidationError as error:
        raise InputError("invalid_request", describe((), error.errors()[0])) from None
    return VerificationQuestion(id, system, against, as_of, spec)


Asked = Annotated[VerificationQuestion, Depends(_asked)]
router = APIRouter(tags=["forecasts"])


@router.get("/classifications/{id}/verification", response_model=Verification)
async def get_verification(
    reader: TheReader,
    asked: Asked,
    format: Format = "json",
    table: Annotated[SkillTable, Query(description="Which one the CSV holds.")] = "scores",
) -> Response:
    """One system's skill by lead, against the final days. By default, that of the preferred system."""
    return await reader.respond(replace(asked, table=table) if format == "csv" else asked)
