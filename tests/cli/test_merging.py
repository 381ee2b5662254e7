import pandas as pd
import pytest
import typer

import ctc_engine as ctc
from tests.cli.test_saved_models import fitted, run  # noqa: F401


def test_merge_writes_a_classification_and_spares_its_parent(fitted, capsys):  # noqa: F811
    run("merge model.nc msl.nc --group 'Wet, a=b=3, high' --out groups --no-report")
    expected = fitted.merge({"Wet, a=b": [1, 3]})
    assert ctc.load("groups/model.nc").catalogue.equals(expected.catalogue)
    assert pd.read_csv("groups/catalogue.csv").type.tolist() == expected.catalogue.type.tolist()
    run("merge model.nc --group Wet=1,3 --out groups --no-report")
    assert "Without the training data" in capsys.readouterr().out
    with pytest.raises(ctc.InputError, match="input of this run"):
        run("merge groups/model.nc --group Dry=1 --out groups")
    with pytest.raises(typer.BadParameter, match="each group once"):
        run("merge model.nc --group Wet=1 --group Wet=2 --out other")
    with pytest.raises(FileNotFoundError, match=r"No model is called lost\.nc"):
        run("plot composites lost.nc --out maps.png")
