import time

import pytest
from sqlalchemy import delete, func, select

from ctc_engine.prediction.skill.calibration import calibrate
from ctc_engine.prediction.skill.packing import PackedRun
from ctc_engine.text.exports import untyped
from ctc_store.db.tables import packed_runs
from ctc_store.records import resources
from ctc_store.records.days import catalogues
from ctc_store.records.desk import forecasts, skill
from ctc_store.records.desk.forecasts import InForce, Issue
from tests.engine.prediction.ensembles import TYPES, Weather
from tests.store.drafts import submit, write


def post(connection, id, runs, system="toy"):
    forecast, issue = resources.new_id("forecast"), Issue(classification=id, system=system, runs=runs)
    forecasts.add(connection, forecast, issue, time.time())
    skill.calibrate_arrivals(connection, forecast, issue)


def weights(run):
    return [day.calibration_weight for day in run.days]


def test_a_run_is_calibrated_once_by_what_was_in_force_and_final_when_it_arrived(store):
    weather, id = Weather(60, 2), submit(store)
    runs, again = (weather.runs(weather.members(9, 0.9)) for _ in range(2))
    final = {date: type for date, type in weather.analysed.items() if date != weather.dates[20]}
    days = [
        untyped(date, None) | {"type": type, "status": "final" if date in final else "provisional"}
        for date, type in weather.analysed.items()
    ]
    write(store, catalogues.add_types, id, TYPES)
    write(store, catalogues.add_days, id, map(catalogues.as_row, days))

    def stored(number):
        with store.database.read() as connection:
            return weights(InForce(connection, id).starting("toy", runs[number].start))

    def expected(number, history):
        return pytest.approx(weights(calibrate([runs[number]], map(PackedRun.of, history), final)[0]))

    write(store, post, id, again, "rival")
    write(store, post, id, runs[50:9:-1])
    assert stored(39) == [None, None]
    assert None not in stored(50)
    assert stored(50) == expected(50, runs[10:50]) != stored(49)

    write(store, post, id, [runs[59]])
    write(store, post, id, [*runs[:10], again[30]])
    write(store, forecasts.withdraw, id, "toy", runs[40].start)
    write(store, lambda connection: connection.execute(delete(packed_runs)))  # As after an upgrade.
    write(store, post, id, [runs[55]])
    assert stored(55) == expected(55, [*runs[:30], again[30], *runs[31:40], *runs[41:51]])
    assert stored(59) == expected(59, runs[10:51])
    assert stored(50) == expected(50, runs[10:50])
    assert write(store, lambda connection: connection.scalar(select(func.count(packed_runs.c.rows)))) == 52
