"""The manual's worked study, on the real files that it describes."""

import re

import pandas as pd
import pytest
import xarray as xr

from tests.servers import ROOT
from tests.service import Service

pytestmark = pytest.mark.long

FILES = {
    "slp.nc": "daily/ncep_iberia_slp_1958-2010.nc",
    "t2m.nc": "surface/ncep_iberia_t2m_1961-2010.nc",
    "rain.txt": "surface/spain_stations_precip.txt",
}


def test_the_snippets_run_as_written_and_find_what_the_page_says(shared, tmp_path, monkeypatch):
    for name, path in FILES.items():
        (tmp_path / name).symlink_to(shared / "data" / path)
    monkeypatch.chdir(tmp_path)
    page, made = (ROOT / "docs/impacts.md").read_text(), {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), made)

    rain, change = made["rain"], made["summers"].change.iloc[0]
    assert "have a jump in the yearly rain by a factor of over 3" in rain.findings[1]
    assert re.search("explain 2.6 to 21% .* at 6 of the 6 stations", rain.findings[2])
    wettest = rain.table.loc["SP000008410", 8]
    assert [wettest.risk_ratio, wettest.rain_share, wettest.day_share] == pytest.approx([8, 0.3, 0.03], 0.06)
    assert rain.tests.brier_skill.max() == pytest.approx(0.08, abs=0.005)
    assert [change.total, change.within] == pytest.approx([0.5, 0.5], abs=0.05)
    assert (tmp_path / "rain.html").read_text().count("<img") == 5
    assert xr.load_dataset("cold.nc").risk_ratio.shape == (8, 6, 9)

    printed = Service(tmp_path).run(["sh", "-ec", re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1]])
    assert printed.returncode == 0, printed.stderr
    assert "An event is a day above 28 °C" in printed.stdout
    assert pd.read_csv("summers/change.csv").total[0] == pytest.approx(change.total)
    assert pd.read_csv("summers/table.csv").days.tolist() == made["summers"].table.days.tolist()
