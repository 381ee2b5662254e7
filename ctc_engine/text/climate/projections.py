"""Climate models' results as flat tables, captions and plain sentences."""

from collections.abc import Iterator, Sequence

from ctc_engine.specs.projection import ModelSummary, OfType, Projection, TypeAgreement, TypeBias, TypeChange
from ctc_engine.text.climate import wording
from ctc_engine.text.climate.table import Row, Table
from ctc_engine.text.display import counted, listed
from ctc_engine.text.type_titles import in_words

_MOST_DESCRIBED = 3
_MANY_OUTLIERS = 0.05
_MARKS = "Lines are 95% intervals, and filled marks (with many models, framed cells) are significant."

FIGURES = {
    "bias": f"Each type's frequency in the model less that in the training days. {_MARKS}",
    "spells": f"Each type's mean spell in the model less that in the training days. {_MARKS}",
    "change": f"Each type's frequency in the second period less that in the first. {_MARKS}",
    "patterns": "Pattern correlation and RMSE between each model's anomaly composites and the training ones.",
    "composites": "The model's own mean map (lines), anomaly (shading) and share of the days, for each type.",
    "transitions": "Tomorrow's type after each of today's: in the training days, and the model's departure.",
}


def _models(found: Projection) -> Iterator[Row]:
    return (dict(one) | {"months": " ".join(map(str, one.months))} for one in found.models)


def _transitions(found: Projection) -> Iterator[Row]:
    for row in found.transitions:
        for number, (share, usual) in enumerate(zip(row.shares, row.training_shares, strict=True), 1):
            yield {
                "label": row.label,
                "from": row.type,
                "to": number,
                "share": share,
                "training_share": usual,
            }


TABLES = {
    "table": Table(["label", "type"], lambda found: map(dict, found.table)),
    "change": Table(["label", "type"], lambda found: map(dict, found.change)),
    "models": Table(["label"], _models),
    "agreement": Table(["of", "type"], lambda found: map(dict, found.agreement)),
    "transitions": Table(["label", "from", "to"], _transitions),
}


def named(found: Projection, names: Sequence[str]) -> Projection:
    """With the types' names of today, and the findings in them. Neither is stored, as names can change."""
    rows = {
        table: [row.model_copy(update={"name": names[row.type - 1]}) for row in getattr(found, table)]
        for table in ("table", "change", "transitions", "agreement")
    }
    found = found.model_copy(update=rows)
    return found.model_copy(update={"findings": list(_findings(found))})


def _findings(found: Projection) -> Iterator[str]:
    if reference := found.own_reference:
        span = f"{reference.start or 'its start'} to {reference.end or 'its end'}"
        yield (
            f"Each model's own mean of {span} was removed, from its future days too. "
            "So a bias here is one of the day-to-day weather, and not of the mean map."
        )
    else:
        yield "Each model was typed as it came, so a bias includes the effect of any error in its mean map."
    if len(found.models) > 1:
        yield from _across(found)
    if len(found.models) <= _MOST_DESCRIBED:
        for model in found.models:
            yield from _of_model(found, model)
    if far := [
        one.label for one in found.models if max(one.outliers, one.second_outliers or 0) > _MANY_OUTLIERS
    ]:
        yield (
            f"In {listed(far)}, over {_MANY_OUTLIERS:.0%} of a period's days are outliers, "
            "where 1% of the training days are. The types describe those days poorly."
        )


def _of_model(found: Projection, model: ModelSummary) -> Iterator[str]:
    label, units = model.label, found.units
    biases, changes = (
        [r for r in found.table if r.label == label],
        [r for r in found.change if r.label == label],
    )
    perfect = model.overlap_if_perfect
    yield (
        f"{label} was compared in {wording.months(model.months)}, from {model.start} to {model.end} "
        f"({counted(model.years, 'year')}). Its frequencies overlap the training days' by {model.overlap:.1%}"
        + (f", where a perfect model would reach about {perfect:.1%}." if perfect else ".")
    )
    yield f"{label}: {_verdict(biases, 'bias', 'a bias')}"
    if None not in (model.pattern_correlation, model.rmse):
        worst = min(biases, key=lambda row: 2 if row.pattern_correlation is None else row.pattern_correlation)
        mean, least = (wording.signed(one.pattern_correlation or 0, 2).lstrip("+") for one in (model, worst))
        yield (
            f"{label}'s composites have a mean pattern correlation of {mean} with "
            f"the training ones (least for {_type(worst)}, {least}) and an RMSE of "
            f"{model.rmse:.2f} {units}."
        )
    elif model.rmse is None:
        yield (
            f"{label}'s composites were not scored: that needs the training maps of "
            f"{wording.months(model.months)} alone, which a saved model does not hold."
        )
    if model.mean_error is not None:
        yield f"{label}'s mean map, as it came, has an RMSE of {model.mean_error:.2f} {units}."
    if changes:
        span = f"{model.second_start} to {model.second_end}, {counted(model.second_years or 0, 'year')}"
        yield f"{label}, in the second period ({span}): {_verdict(changes, 'change', 'a change')}"


def _verdict(rows: Sequence[TypeBias | TypeChange], column: str, noun: str) -> str:
    def described(row: TypeBias | TypeChange, name: str, unit: str, scale: float) -> str:
        value, low, high = (getattr(row, name + end) for end in ("", "_low", "_high"))
        return f"{_type(row)}, {wording.estimate(value, low, high, unit, scale)}"

    def of_frequency(row: TypeBias | TypeChange) -> str:
        return described(row, column, "percentage points", 100)

    rows = sorted(rows, key=lambda row: -abs(getattr(row, column)))
    if all(row.p is None for row in rows):
        return f"under six years give no test. The largest {column} in frequency is {of_frequency(rows[0])}."
    if clear := [of_frequency(row) for row in rows if row.significant]:
        verdict = f"{noun} in frequency is significant for {len(clear)} of {len(rows)} types: "
        verdict += f"{listed(clear, between='; ')}."
    else:
        verdict = f"no type has a significant {column} in frequency. The largest is {of_frequency(rows[0])}."
        if alone := sum(row.p is not None and row.p <= 0.05 for row in rows):
            verdict += f" Taken singly, {alone} of {len(rows)} would pass p = 0.05, which chance may explain."
    if spells := [described(row, f"spell_{column}", "days", 1) for row in rows if row.spell_significant]:
        return f"{verdict} The {column} in mean spell is significant for {listed(spells, between='; ')}."
    tested = any(row.spell_p is not None for row in rows)
    return verdict + f" No {column} in mean spell is significant." * tested


def _across(found: Projection) -> Iterator[str]:
    count, ranked = len(found.models), sorted(found.models, key=lambda one: -one.overlap)
    biased = {row.label for row in found.table if row.significant}
    untested = count - len({row.label for row in found.table if row.p is not None})
    yield (
        f"The {count} models' frequencies overlap the training days' by {ranked[-1].overlap:.1%} "
        f"({ranked[-1].label}) to {ranked[0].overlap:.1%} ({ranked[0].label}). "
        f"Some type's bias is significant in {len(biased) or 'none'} of them."
        + f" Under six years, {untested} could not be tested."
        * bool(untested)
    )
    if len({tuple(one.months) for one in found.models}) > 1:
        yield "The models hold different months, so their figures are not of the same season."
    for of in ["bias", "change"] if found.change else ["bias"]:
        robust = [
            f"{_type(row)}, {wording.signed(100 * row.mean)} percentage points in the mean "
            f"(the same sign in {max(row.positive, row.negative)} of {count})"
            for row in found.agreement
            if row.of == of and row.robust
        ]
        if robust:
            yield f"The models share a {of} in frequency for {listed(robust, between='; ')}."
        else:
            yield f"They share no {of} in frequency that has one sign in 80% and is significant in most."


def _type(row: OfType | TypeAgreement) -> str:
    return in_words(row.type, row.name)
