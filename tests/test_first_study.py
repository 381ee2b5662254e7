import re
import sys

import pandas as pd

from tests.servers import ROOT
from tests.service import Service


def test_the_pages_commands_and_snippet_run_as_written(tmp_path):
    page, shell = (ROOT / "docs/first-study.md").read_text(), Service(tmp_path)
    commands, snippet = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("sh", "python"))
    printed = [shell.run(command) for command in (["sh", "-ec", commands], [sys.executable, "-c", snippet])]
    assert [(result.returncode, result.stderr) for result in printed] == [(0, "")] * 2

    assert re.search(r"days +1096\npoints +493", printed[0].stdout)
    assert {path.name for path in (tmp_path / "types").iterdir()} == {
        ".ctc-manifest.json",
        "catalogue.csv",
        "composites.nc",
        "model.nc",
        "report.html",
    }
    assert pd.read_csv(tmp_path / "types/catalogue.csv").type.nunique() == 9
    assert pd.read_csv(tmp_path / "winter/catalogue.csv").shape == (271, 12)
    assert "PCTV + k-means" in (tmp_path / "winter/report.html").read_text()
    assert "2003-12-31" in printed[1].stdout
    assert (tmp_path / "types.png").read_bytes().startswith(b"\x89PNG")
