import csv
import re
import shutil

import pytest

from tests.servers import ROOT


@pytest.mark.skipif(shutil.which("curl") is None, reason="curl is not installed")
def test_the_walk_through_classifies_a_real_file(service, shared):
    section = (ROOT / "README.md").read_text().split("## Classify your own file")[1]
    script = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
    file = shared / "data/daily/erainterim_weurope_msl_2000-2010.nc"
    script = script.replace("http://127.0.0.1:8000", service.url).replace("FILE=msl.nc", f"FILE='{file}'")
    result = service.run(["sh", "-ec", script])
    assert result.returncode == 0, result.stderr
    days = list(csv.DictReader((service.folder / "catalogue.csv").read_text().splitlines()))
    assert len(days) == 4018
    assert {day["type"] for day in days} == set("123456789")
