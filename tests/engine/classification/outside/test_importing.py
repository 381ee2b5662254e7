from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ctc_engine.classification.outside.importing import import_catalogue
from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.evaluation.evaluate import Subject, evaluate
from ctc_engine.interface.fitting import fit
from ctc_engine.prediction.assignment import assign
from ctc_engine.readers import Source
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.evaluation import StabilitySpec
from ctc_engine.text import exports
from tests.engine.fields import noise, run
from tests.engine.plain_metrics import plain_metrics

FIELD = noise(40, 4, 5)


def imported(field, path, **method):
    spec = ClassificationSpec(method={"name": "imported", **method}, preprocessing={"area_weight": False})
    return import_catalogue(field, spec, Source(path, path.name))


def labels_of(tmp_path, text, **method):
    (tmp_path / "types.csv").write_text(text, newline="")
    found = imported(FIELD, tmp_path / "types.csv", **method)
    return {
        int(day["date"][-2:]): (day["type"], found.types[day["type"] - 1].name)
        for day in found.catalogue.days()
    }


@pytest.mark.parametrize(
    "text",
    [
        "2001  1  1     3\n2001  1  2    -1\n2001  1  3     1\n",
        "date,type,status\n2001-01-01,3,final\n2001-01-02,,\n2001-01-03,1,final\n",
        "\ufeffMy types\r\nDate;Class\r\n03.01.2001;1,0\r\n01.01.2001;03\r\n02.01.2001;NA\r\n13.01.2001;\r\n",
    ],
)
@pytest.mark.known_answer("imported")
def test_numbers_are_kept_however_the_file_was_saved(tmp_path, text):
    assert labels_of(tmp_path, text) == {1: (3, "3"), 3: (1, "1")}


def test_among_names_na_is_a_type_unless_it_is_said_to_be_none(tmp_path):
    text = "date,GWL\n2001-01-01,WZ\n2001-01-02,NA\n2001-01-03,HM\n"
    assert labels_of(tmp_path, text) == {1: (3, "WZ"), 2: (2, "NA"), 3: (1, "HM")}
    assert set(labels_of(tmp_path, text, missing=["NA"])) == {1, 3}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,a,b\n2001-01-01,1,2\n2001-01-02,2,1\n", "Set `method.column`"),
        ("date,type\n2001-01-01,1\n2001-01-01,2\n", "line 3.*second type"),
        ("date,type\n2001-01-01,NW\n2001-01-02,nw\n", "letter case"),
        ("date,type\n01/02/2001,1\n02/02/2001,2\n", "`method.date_format`"),
        ("date,type\n1990-01-01,1\n1990-01-02,2\n", "0 on the selected days"),
    ],
)
def test_a_doubtful_catalogue_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        labels_of(tmp_path, text)


def test_a_type_is_one_however_its_spaces_and_accents_are_typed(tmp_path):
    text = "date,type\n2001-01-01,Föhn S\n2001-01-02,Fo\u0308hn\xa0S\n2001-01-03,NAO+\n2001-01-04,NAO-\n"
    assert labels_of(tmp_path, text) == {1: (1, "Föhn S"), 2: (1, "Föhn S"), 3: (2, "NAO+"), 4: (3, "NAO-")}


@pytest.mark.parametrize(
    ("text", "remedy", "change"),
    [
        ("date,a,b\n20010101,1,2\n20010102,2,1", "method.column", {"column": "a"}),
        ("date,type\n01/01/2001,1\n02/01/2001,2", "method.date_format", {"date_format": "%d/%m/%Y"}),
        ("date,type\n20010101,A\n20010102,B\n20010103,B.", "Spell them alike", ("B.", "B")),
        ("date,type\n20010101,A\n20010102,a", "rename one", (",a", ",B")),
        ("date,type\n20010101,A\n20010102,B\n20010102,C", "Keep one", ("20010102,C", "")),
        ("date,type,b\n20010101,1,1\n20010102,1,2", "method.column", {"column": "b"}),
    ],
)
def test_following_a_remedy_gives_the_right_types(tmp_path, text, remedy, change):
    with pytest.raises(InputError, match=remedy):
        labels_of(tmp_path, text)
    method, text = (change, text) if isinstance(change, dict) else ({}, text.replace(*change))
    found = labels_of(tmp_path, text, **method)
    assert (found[1][0], {number for day, (number, _) in found.items() if day > 1}) == (1, {2})


@pytest.mark.parametrize("calendar", ["standard", "360_day", "noleap"])
def test_our_own_catalogue_comes_back_from_pandas(calendar):
    field = replace(FIELD, dates=dates.from_ordinals(np.arange(400, 440), calendar), calendar=calendar)
    ours = fit(field, "ward", k=3).catalogue
    for given in ours, ours["type"]:
        assert fit(field, "imported", catalogue=given).catalogue["type"].equals(ours["type"])


def test_a_catalogue_with_gaps_is_evaluated_on_its_own_days(record, cost733, tmp_path):
    field = record("ncep_europe")
    cost733[100:].to_csv(tmp_path / "cost733.csv", index=False)
    found = imported(field, tmp_path / "cost733.csv", column="kmn9")
    (result,) = evaluate([Subject("a", "a", found, field)], stability=StabilitySpec(every=2)).results
    expected = plain_metrics(
        (field.values - field.values.mean(axis=0, dtype="f8"))[100:], cost733.kmn9[100:].to_numpy()
    )
    assert dict(result.metrics) == pytest.approx(expected, abs=1e-4)
    assert found.summary.ev == pytest.approx(expected["ev"])
    assert "cannot be fitted" in result.stability.every.reason
    again = assign(found, field).catalogue.types[100:] == cost733.kmn9[100:]
    assert again.mean() == pytest.approx(found.summary.diagnostics["rule_agreement"])


def test_crus_lamb_types_import_and_compare_with_jenkinson(record, shared):
    field, path = record("natlantic"), shared / "reference/lamb_jenkinson_cru_1871-2019.csv"
    cru, ours = imported(field, path), run(field, "jenkinson", centre={"lat": 55, "lon": -5})
    (found,) = evaluate([Subject("cru", "cru", cru, field), Subject("jct", "jct", ours, field)]).comparisons
    theirs = pd.read_csv(path, skipinitialspace=True).query("2001 <= year <= 2010").LWT
    assert [int(cru.types[number - 1].name) for number in cru.catalogue.types] == theirs.tolist()
    assert np.max(found.counts, axis=1).sum() / found.days == pytest.approx(0.76, abs=0.001)


@pytest.mark.parametrize("calendar", ["360_day", "noleap", "all_leap"])
@pytest.mark.parametrize("export", [exports.days_as_csv, exports.days_as_cla])
def test_our_own_catalogue_in_a_models_calendar_comes_back(tmp_path, calendar, export):
    field = replace(FIELD, dates=dates.from_ordinals(np.arange(400, 440), calendar), calendar=calendar)
    ours = run(field, "ward", k=3).catalogue
    (tmp_path / "types").write_text(export(ours.days()))
    found = imported(field, tmp_path / "types").catalogue
    assert (found.dates.tolist(), found.types.tolist()) == (ours.dates.tolist(), ours.types.tolist())
    moved = imported(field, tmp_path / "types", day_offset=1).catalogue
    assert moved.types.tolist() == ours.types[:-1].tolist()


def test_a_catalogue_of_real_days_is_refused_for_a_360_day_dataset(tmp_path):
    (tmp_path / "types.csv").write_text("date,type\n2001-01-30,1\n2001-01-31,2\n")
    with pytest.raises(InputError, match=r"line 3: `2001-01-31`.*360_day"):
        imported(replace(FIELD, calendar="360_day"), tmp_path / "types.csv")
