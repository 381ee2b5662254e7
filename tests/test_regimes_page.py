import re
import sys

import pytest

from tests.servers import ROOT
from tests.service import Service

pytestmark = pytest.mark.long


@pytest.mark.only("embedded")
def test_the_page_leads_from_a_file_to_tomorrows_regime(tmp_path, service):
    shell = Service(tmp_path)
    page = (ROOT / "docs/regimes.md").read_text().replace("http://127.0.0.1:8000", service.url)
    (commands,), (files, *snippets) = (
        re.findall(rf"```{kind}\n(.*?)```", page, re.DOTALL) for kind in ("sh", "python")
    )
    steps = [sys.executable, "-c", files], ["sh", "-ec", commands], [sys.executable, "-c", "".join(snippets)]
    printed = [shell.run(step) for step in steps]
    assert [result.returncode for result in printed] == [0] * 3, [result.stderr for result in printed]

    local = re.search(r"^2025-01-21 (.+) \d+%$", printed[2].stdout, re.MULTILINE)[1]
    assert re.search(
        rf"^2025-01-21 +{local.replace('Zonal', 'Type 1')} +forecast", printed[2].stdout, re.MULTILINE
    )
    assert re.search(r"^2025-01-19 .* provisional +\[open_window", printed[2].stdout, re.MULTILINE)
    assert "2025-01-20" in printed[1].stdout
