from zipfile import ZipFile

import pandas as pd
import pytest

from ctc_engine.datasets import open_dataset, open_field, read_dataset
from ctc_engine.errors import InputError
from ctc_engine.evaluation.evaluate import Subject, evaluate
from ctc_engine.evaluation.separability import Surface
from ctc_engine.plots import evaluation_figure
from ctc_engine.readers import Source
from ctc_engine.report import tables
from ctc_engine.specs.dataset import DatasetSpec
from tests.engine.fields import noise, run


def test_a_zip_of_tables_is_read_saved_and_opened_but_is_no_field(tmp_path):
    with ZipFile(tmp_path / "load.zip", "w") as archive:
        archive.writestr("2001.csv", "date,load (MW)\n2001-12-30,5\n")
        archive.writestr("2002.csv", "date,load (MW)\n2002-01-01,7\n")
    read_dataset([Source(tmp_path / "load.zip", "load.zip")], folder=tmp_path).save(tmp_path)
    opened = open_dataset(tmp_path)
    report = opened.report()
    assert opened.series["load"].tolist() == [5, 7]
    assert (report.units, report.start, report.days, report.missing_days) == ("MW", "2001-12-30", 2, 1)
    with pytest.raises(InputError, match="table of series, and this needs maps"):
        open_field(tmp_path)


def test_a_saved_field_opens_as_a_field(tmp_path):
    field = noise(5, 3, 4)
    field.save(tmp_path)
    assert (open_field(tmp_path).values == field.values).all()


def test_a_damaged_file_of_maps_is_refused_beside_a_table(tmp_path):
    (tmp_path / "a.csv").write_text("date,load\n20010101,5\n")
    (tmp_path / "b.nc").write_bytes(b"CDF\x01\0\0\0\0")
    with pytest.raises(InputError, match=r"b.nc: Its header is truncated"):
        read_dataset([Source(tmp_path / name, name) for name in ("a.csv", "b.nc")])


def test_the_spanish_stations_give_temperature_and_rain_by_type(shared, record):
    field = record("iberia_slp")
    found = run(field, "kmeans", k=4, restarts=1)
    paths = {
        units: shared / f"data/surface/spain_stations_{name}.txt"
        for units, name in (("degC", "tmean"), ("mm", "precip"))
    }
    surfaces = [
        Surface(path.name, read_dataset([Source(path, path.name)], DatasetSpec(units=units)))
        for units, path in paths.items()
    ]
    assert "line 10219: `-0.3`" in " ".join(surfaces[1].data.notes)
    evaluation = evaluate([Subject("iberia", "Iberia", found, field)], surfaces)
    (result,) = evaluation.results

    types = pd.Series(found.catalogue.types, found.catalogue.dates)
    for (units, path), ours in zip(paths.items(), result.separability, strict=True):
        frame = pd.read_csv(path, index_col=0)
        frame = frame.where(frame >= 0) if units == "mm" else frame
        assert [series.name for series in ours.series] == list(frame)
        for series in ours.series:
            groups = frame[series.name].dropna().groupby(types)
            assert [box.count for box in series.types] == groups.size().tolist()
            assert [box.mean for box in series.types] == pytest.approx(groups.mean().tolist())
            assert [box.q3 for box in series.types] == pytest.approx(groups.quantile(0.75).tolist())
            wet = groups.agg(lambda rain: (rain >= 1).mean()).tolist() if units == "mm" else [None] * 4
            assert [box.wet_frequency for box in series.types] == wet
    assert tables.separability([result]).rows[1][1] == "precipitation, mean of 6 series"
    panels = evaluation_figure("boxplots", evaluation, {"iberia": found}).axes
    assert [axes.get_ylabel() for axes in panels] == ["°C", "mm/day"]
