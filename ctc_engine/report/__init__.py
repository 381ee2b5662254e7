"""Reports as single HTML files, with no script and no outside request."""

import json
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from ctc_engine.classification.classification import Classification
from ctc_engine.data import dates
from ctc_engine.errors import InputError
from ctc_engine.evaluation.persistence import persistence
from ctc_engine.plots import classification_figure, evaluation_figure, render
from ctc_engine.report import tables
from ctc_engine.specs.evaluation import Evaluation, Result
from ctc_engine.text.chance import chance_tables
from ctc_engine.text.figures import CLASSIFICATION_FIGURES, EVALUATION_FIGURES
from ctc_engine.text.templating import templates_of

_DPI = 140
_TEMPLATES = templates_of(__name__)


def classification_report(
    classification: Classification, *, title: str, settings: dict[str, Any], result: Result | None = None
) -> str:
    """With an evaluation's `result` for it, the report also gives its metrics, separability and stability."""
    spells = persistence(classification.catalogue, len(classification.types))
    return _page(
        "classification.html",
        title,
        settings,
        classification=classification,
        spells=[(title, spells)] if spells else [],
        results=[result] if result else [],
        evaluation=Evaluation(results=[result], comparisons=[], rankings={}) if result else None,
    )


def evaluation_report(
    evaluation: Evaluation,
    classifications: dict[str, Classification],
    *,
    title: str,
    settings: dict[str, Any],
    featured: tuple[str, str] | None = None,
) -> str:
    """Maps are drawn of the winners, and with their agreement of the `featured` pair or the first two."""
    said = evaluation.conclusions
    return _page(
        "evaluation.html",
        title,
        settings,
        evaluation=evaluation,
        results=evaluation.results,
        spells=[(result.label, result.persistence) for result in evaluation.results if result.persistence],
        classifications=classifications,
        labels=evaluation.labels,
        chance=chance_tables(evaluation),
        sections=said.sections if said else {},
        winners=said.winners if said else {},
        featured=featured or tuple(evaluation.labels)[:2],
    )


def _page(template: str, title: str, settings: dict[str, Any], **content: Any) -> str:
    return _TEMPLATES.get_template(template).render(
        title=title,
        settings=json.dumps(settings, indent=2, ensure_ascii=False),
        tables=tables,
        iso=dates.iso,
        classification_figure=partial(_picture, classification_figure, CLASSIFICATION_FIGURES),
        evaluation_figure=partial(_picture, evaluation_figure, EVALUATION_FIGURES),
        **content,
    )


def _picture(
    draw: Callable[..., Figure], captions: dict[str, str], name: str, *of: Any, **options: Any
) -> dict[str, Any] | None:
    """None for a figure that does not apply."""
    try:
        png = render(draw(name, *of, **options), "png", _DPI)
    except InputError:
        return None
    # The width in the PNG's header sets the width on the page, so that all figures have text of one size.
    inches = int.from_bytes(png[16:20]) / _DPI
    return {"name": name, "caption": captions[name], "png": b64encode(png).decode(), "inches": inches}
