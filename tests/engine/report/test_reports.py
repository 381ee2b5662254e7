import json
import re
from functools import cache
from html import escape, unescape

from ctc_engine.report import classification_report, evaluation_report, tables
from ctc_engine.text.figures import EVALUATION_FIGURES
from tests.engine.fields import noise, run
from tests.engine.plots.studies import AWKWARD, small_study

SETTINGS = {"z": "</pre><script>é", "a": [0.1234567890123, None]}


@cache
def study_report():
    study = small_study()
    return evaluation_report(
        study.evaluation, study.classifications, title="<i>", settings=SETTINGS, featured=("km k=3", AWKWARD)
    )


def figures(html):
    return set(re.findall(r'class="picture (\w+)"', html))


def test_a_report_needs_nothing_outside_it_and_escapes_users_words():
    html = study_report()
    assert set(re.findall(r'(?:src|href)="([^,"]*)', html)) == {"data:image/png;base64"}
    assert not re.search(r"<script|<b>|<i>|url\(|@import", html)
    assert f"The types of {escape(AWKWARD)}" in html


def test_the_settings_come_back_exactly():
    shown = re.search(r'<pre id="settings">(.*?)</pre>', study_report(), re.DOTALL)[1]
    assert list(json.loads(unescape(shown)).items()) == list(SETTINGS.items())


def test_a_study_report_has_each_figure_that_applies_and_says_why_a_refit_failed():
    html = study_report()
    assert figures(html) == EVALUATION_FIGURES.keys() - {"stability_coarsen", "choice_of_k"} | {
        "composites",
        "frequency",
    }
    assert "Stability in space was not measured. Means of 9 x 9 points leave 1 x 1" in html
    assert f"{small_study().evaluation.results[0].persistence.by_days.mean:.2f}</td>" in html


def test_hybrids_are_set_against_their_plain_method_or_the_mean_of_its_runs():
    study = small_study()
    pct, hybrid, _, plain, started = results = study.evaluation.results
    rows = tables.gains(results, study.classifications).rows
    assert [(*row[:2], row[3].replace("\N{MINUS SIGN}", "-")) for row in rows] == [
        (AWKWARD, "PCT", f"{hybrid.metrics.edr - pct.metrics.edr:+.4f}"),
        ("started", "km k=4, mean of runs", f"{started.metrics.edr - plain.runs.edr.mean:+.4f}"),
    ]


def test_a_type_is_described_by_its_character_and_extremes():
    found = small_study().classifications["PCT"]
    name, character, lowest, _, days, _ = tables.types(found).rows[1]
    assert (name, character, days) == ("Type 2: PC1-", found.types[1].character, found.types[1].days)
    assert lowest.startswith(f"{found.composites()['mean'].sel(type=2).min():.1f} at ")


def test_a_report_leaves_out_the_sections_that_a_classification_cannot_fill():
    found = run(noise(60, 4, 4), "ward", k=2, selection={"every": 2})
    html = classification_report(found, title="Thin", settings={})
    assert figures(html) == {"composites", "frequency", "seasonality", "calendar"}
    assert re.findall("<h2>(.*)</h2>", html) == ["Types", "Through the year", "Settings"]


def test_a_classification_report_adds_its_evaluation():
    study = small_study()
    result = study.evaluation.results[0]
    html = classification_report(study.classifications["PCT"], title="PCT", settings={}, result=result)
    assert {"spells", "score_correlations", "boxplots", "stability_every"} <= figures(html)
    assert f"{result.seasons['JJA'].edr:.4f}</td>" in html
