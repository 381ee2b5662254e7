"""A classification's months and preprocessing in words, for a study's conclusions and for its page."""

from collections.abc import Iterable, Iterator, Sequence

from ctc_engine.specs.classification import NO_REGIME, Anomaly, ClassificationSpec
from ctc_engine.text.display import counted, listed
from ctc_engine.text.months import MONTH_NAMES

_REMOVED = {"mean": "mean", "seasonal": "smooth annual cycle"}
_DETRENDED = {
    "area_mean": "A line in time, fitted to the area's mean anomaly, was removed.",
    "point": "A line in time, fitted at each point, was removed.",
}
_NORMALISED = {
    "seasonal": "The anomalies were scaled to have the same spread at every time of year.",
    "point": "The anomalies were scaled to have the same spread at every point.",
    "map": "Each day's map was standardised, so that its shape counts and its strength does not.",
}


def month_names(months: Iterable[int]) -> list[str]:
    """Each once, with December before January."""
    return [MONTH_NAMES[month - 1] for month in sorted(set(months), key=lambda month: month % 12)]


def preprocessing(
    whole: ClassificationSpec, variables: Sequence[tuple[str, Anomaly]], components: int | None = None
) -> Iterator[str]:
    """In the order of the steps. `components` is how many EOFs a share of the variance took, if known."""
    spec = whole.preprocessing
    period = ""
    if reference := spec.reference:
        period = f", as of {reference.start or 'the first day'} to {reference.end or 'the last day'}"
    for name, anomaly in variables:
        if anomaly == "none":
            yield f"Nothing was removed from {name}: the maps are raw."
        elif not whole.method.sees_anomalies:
            yield (
                f"Each point's {_REMOVED[anomaly]} was removed from {name}{period}, for the composites and "
                "metrics. The types do not depend on that."
            )
        else:
            stays = " The annual cycle stays in, so types may follow the seasons." * (
                anomaly == "mean" and not spec.high_pass
            )
            yield f"Each point's {_REMOVED[anomaly]} was removed from {name}{period}.{stays}"
    if spec.detrend in _DETRENDED:
        yield _DETRENDED[spec.detrend]
    if spec.low_pass or spec.high_pass:
        ends = {"over": spec.low_pass, "under": spec.high_pass}
        kept = listed([f"{side} {days}" for side, days in ends.items() if days])
        yield f"A Lanczos filter kept the periods of {kept} days."
    if spec.normalise in _NORMALISED:
        yield _NORMALISED[spec.normalise]
    yield (
        "Points are weighted by their area."
        if spec.area_weight
        else "All points weigh the same, whatever their area."
    )
    if len(variables) > 1:
        weights = spec.variable_weights or [1] * len(variables)
        shares = [f"{weight / sum(weights):.0%}" for weight in weights]
        yield f"The variables are scaled to hold {listed(shares, len(shares))} of the variance."
    if spec.sequence > 1:
        yield f"Each day is classified together with the {counted(spec.sequence - 1, 'day')} before it."
    if spec.pca:
        share = f", which hold {100 * spec.pca:g}% of the variance" if isinstance(spec.pca, float) else ""
        count = spec.pca if isinstance(spec.pca, int) else components
        yield f"The method saw only the {counted(count, 'leading EOF') if count else 'leading EOFs'}{share}."
    if cycles := whole.life_cycles:
        yield (
            f"A day has a regime while that regime's index stays above {cycles.threshold:g} for "
            f'{counted(cycles.min_days, "day")} or more. The other days are "{NO_REGIME}", which counts as '
            "one more type in every figure."
        )
