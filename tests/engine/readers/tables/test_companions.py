"""What comes with the tables in a download."""

from zipfile import ZipFile

import pandas as pd
import pytest

from ctc_engine.datasets import read_dataset
from ctc_engine.errors import InputError
from ctc_engine.readers import Source
from ctc_engine.specs.dataset import DatasetSpec

DAYS = pd.date_range("1995-03-01", periods=40)
RAIN = "date,Elm,Yew\n" + "".join(f"{day:%F},0.5,3.5\n" for day in DAYS)
LATER = RAIN.replace("1995", "1996")
OTHERS = {
    "prose": "Rain gauges\n\nThe data run from 19950301 to the present day.\nEach day has a row, or none.\n",
    "prose that begins with a date word": "Data are daily, and in mm\nAsk us for more.\n",
    "glossary": "Columns\ndate, the day\nElm, the first gauge\n",
    "history": "Changes\n2021-05-04 mended two of the gauges\n2022-01-09 added a year of rain\n",
    "stations": "id, name, lat, lon\n1, Elm, 50.5, 8.5\n2, Yew, 51.5, 9.5\n",
    "stations with heights like years": "id,name,alt,region\n1,Elm,1950,3\n2,Yew,2010,4\n",
    "stations with an opening": "name,opened,height\nElm,1950-01-01,120\nYew,1961-07-01,85\n",
    "stations without a header": "AB001  50.5  8.5  120.0  ELM\nAB002  51.5  9.5  85.0  YEW\n",
    "a title and a date": "Station data\nCreated: 2021-05-04\n",
    "index": "table,from,to,rows\nrain.csv,1995-03-01,1995-04-09,40\n",
    "dwd": "Stations_id;Stationshöhe;von_datum;bis_datum\n4;9;19500101;19991231\n4;8;20000101;\n".encode(
        "cp1252"
    ),
    "another variable": "date,tmax\n1995-03-01,12.5\n",
    "another of ecad's": "STAID,SOUID,DATE,SD,Q_SD\n1,2,19950301,3,0\n",
}
DAMAGED = {
    "cut in a row": LATER[:-6],
    "cut after the header": LATER[:13],
    "titles, cut after the header": "Rain\n" + LATER[:13],
    "bad date": LATER.replace("1996-03-05", "1996-33-05"),
    "bad header": LATER.replace("date", "d?te").replace("-", ":"),
    "spreadsheet's days": "when,Elm,Yew\n35125,0.5,3.5\n35126,0.5,3.5\n",
    "another encoding": LATER.encode("utf-16"),
    "bad byte": LATER.encode().replace(b"Elm", b"\xc9lm"),
    "no header, cut": LATER[13:-6],
    "titles, bad dates": "Rain\ndate,site,rain\nMarch,Elm,1\nApril,Elm,2\n",
}


def test_a_zip_gives_its_tables_alone(tmp_path):
    with ZipFile(tmp_path / "gauges.zip", "w") as archive:
        for name, text in {"about": OTHERS["prose"], "list": OTHERS["stations"], "rain": RAIN}.items():
            archive.writestr(f"{name}.txt", text)
    found = read_dataset([Source(tmp_path / "gauges.zip", "gauges.zip")], DatasetSpec(units="mm"))
    assert (found.values.shape, found.values.mean()) == ((40, 2), 2)


@pytest.mark.parametrize("kind", OTHERS)
def test_what_is_not_ours_is_passed_over_with_a_note(read, kind):
    found = read(RAIN, OTHERS[kind], variable="precip", units="mm")
    assert (found.names, found.values.shape) == (("Elm", "Yew"), (40, 2))
    assert "Passed over `b.csv`" in " ".join(found.notes)


@pytest.mark.parametrize("kind", DAMAGED)
def test_a_damaged_table_is_never_passed_over(read, kind):
    with pytest.raises(InputError, match=r"^b\.csv"):
        read(RAIN, DAMAGED[kind], units="mm")


def test_what_is_named_like_a_table_is_one(read):
    with pytest.raises(InputError, match=r"^rain_1996\.csv"):
        read(named={"rain_1995.csv": RAIN, "rain_1996.csv": "Service unavailable"}, units="mm")
