import pytest

import ctc_engine as ctc


def test_knmis_legend_gives_units_in_dutch(tmp_path):
    legend = "TG = Etmaalgemiddelde temperatuur (in 0.1 graden Celsius) / Daily mean in (0.1 degrees Celsius)"
    (tmp_path / "a.txt").write_text(
        f"{legend}\n\n# STN,YYYYMMDD,   TG\n  260,20200101,   35\n  260,20200102,   41\n"
    )
    assert ctc.read(tmp_path / "a.txt", variable="TG").values.ravel() == pytest.approx([3.5, 4.1])


def test_columns_named_for_statistics_are_no_stations(tmp_path):
    (tmp_path / "a.csv").write_text("YEAR,DOY,T2M_MAX,T2M_MIN\n2020,1,7.5,1.5\n2020,2,8.5,2.5\n")
    with pytest.raises(ctc.InputError, match="not stations"):
        ctc.read(tmp_path / "a.csv")
    assert ctc.read(tmp_path / "a.csv", variable="T2M_MIN", units="degC").values.ravel().tolist() == [
        1.5,
        2.5,
    ]
