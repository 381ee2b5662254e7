"""The classifications' values under those of chance, for reports and pages."""

from ctc_engine.specs.evaluation import LOWER_IS_BETTER, Chance, Evaluation
from ctc_engine.text.cells import Table, formatted
from ctc_engine.text.criteria import headings

_FORMS = {"pseudo_f": ".1f", "wsd": ".2f", "mean_duration": ".2f"}
_MARK = "\N{DAGGER}"


def chance_tables(evaluation: Evaluation) -> list[Table]:
    return [_table(evaluation, chance) for chance in evaluation.chance]


def _table(evaluation: Evaluation, chance: Chance) -> Table:
    keys, labels = chance.classifications, evaluation.labels
    head = ["Classification"]
    cells = [["Chance, mean", "Chance, worst draw", "Chance, best draw", *(labels[key] for key in keys)]]
    for criterion, name in headings(evaluation).items():
        if drawn := chance.criteria.get(criterion):
            form, less = _FORMS.get(criterion, ".3f"), criterion in LOWER_IS_BETTER
            values = {place.classification: place.value for place in evaluation.rankings[criterion]}
            figures = drawn.mean, *sorted([drawn.low, drawn.high], reverse=less)
            own = [_MARK * (key in drawn.not_beaten_by) + formatted(values.get(key), form) for key in keys]
            head.append(name + "*" * less)
            cells.append([formatted(figure, form) for figure in figures] + own)
    caption = (
        f"With {chance.k} types, against {chance.draws} draws of random days as centres. {_MARK} marks what "
        "does not beat the best draw, and * the criteria on which less is better."
    )
    return Table(caption, head, list(zip(*cells, strict=True)))
