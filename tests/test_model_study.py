import json
import re
import sys

import pandas as pd
import pytest

from tests.servers import ROOT
from tests.service import Service

pytestmark = pytest.mark.long

_FILES = {
    "reanalysis.nc": "daily/ncep_iberia_slp_1958-2010.nc",
    "historical.nc": "climate/cmip5_cnrm_iberia_psl_day_historical_djf_1983-2002.nc",
    "rcp85.nc": "climate/cmip5_cnrm_iberia_psl_day_rcp85_djf_2081-2100.nc",
}


def test_the_pages_snippet_and_commands_run_as_written_and_find_what_it_quotes(shared, tmp_path):
    page, shell = (ROOT / "docs/climate.md").read_text(), Service(tmp_path)
    for name, real in _FILES.items():
        (tmp_path / name).symlink_to(shared / "data" / real)
    snippet, commands = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("python", "sh"))
    printed = [shell.run(command) for command in ([sys.executable, "-c", snippet], ["sh", "-ec", commands])]
    assert [(result.returncode, result.stderr) for result in printed] == [(0, "")] * 2

    quoted = re.findall(r"^> (.+)", page, re.MULTILINE)
    assert quoted and all(sentence in printed[0].stdout for sentence in quoted)
    for folder in "trends", "models":
        findings = json.loads((tmp_path / folder / "results.json").read_text())["findings"]
        assert all(sentence in result.stdout for sentence in findings for result in printed)
        assert "<h2>Findings</h2>" in (tmp_path / folder / "report.html").read_text()
    assert pd.read_csv(tmp_path / "trends/frequency.csv").seasons.tolist() == [52] * 6
    assert pd.read_csv(tmp_path / "models/models.csv")[["days", "second_days"]].values.tolist() == [
        [1805, 1804]
    ]
