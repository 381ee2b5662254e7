"""The trends of a catalogue as it stands: its training days, and those published since."""

import numpy as np
from sqlalchemy import Connection

from ctc_engine.climate.trends import Record, trends
from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.specs.base import Period
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.trends import Trends
from ctc_store.records import catalogues, resources


def trends_of(connection: Connection, id: str, period: Period, as_of: float | None) -> Trends:
    row = resources.get_finished(connection, "classification", id)
    if not (typed := catalogues.types_in_force(connection, id, as_of)):
        raise InputError("empty_selection", f"{id} had no days yet at that `as_of`.")
    days, types, trained = zip(*typed, strict=True)
    calendar = row.result["summary"]["calendar"]
    record = Record(np.array(list(map(dates.parse, days))), calendar, np.array(types), np.array(trained))
    own = {name: value for name, value in row.spec.items() if name in ClassificationSpec.model_fields}
    names = [one.name for one in catalogues.get_types(connection, id)]
    return trends(record, ClassificationSpec.model_validate(own), names, period)
