"""The pieces of a title for what has no name: "k-means, 9 types · msl.nc · 30–60°N, 10°W–30°E · DJF"."""

from collections.abc import Mapping, Sequence
from typing import Any

from ctc_engine.specs.base import Region
from ctc_engine.text import places
from ctc_engine.text.display import counted
from ctc_engine.text.months import MONTHS, in_a_row

_METHODS = {
    "gmm": "Gaussian mixture",
    "gwt": "GWT",
    "imported": "Imported catalogue",
    "jenkinson": "Jenkinson-Collison",
    "kmeans": "k-means",
    "kmedoids": "k-medoids",
    "litynski": "Lityński",
    "patterns": "Given patterns",
    "pct": "PCT",
    "pct_kmeans": "PCT + k-means",
    "pxe": "PXE",
    "sandra": "SANDRA",
    "som": "SOM",
    "som_kmeans": "SOM + k-means",
}
_PRESETS = {"cap": "CAP", "kmeans_vs_som": "k-means against SOM"}


def joined(*pieces: str | None) -> str:
    return " · ".join(filter(None, pieces))


def method(name: str) -> str:
    """As the literature writes it. Any other is a surname, or plain words."""
    return _METHODS.get(name) or name.replace("_", " ").capitalize()


def preset(name: str) -> str:
    return _PRESETS.get(name) or name.replace("_", " ").capitalize()


def typing(spec: Mapping[str, Any], k: int | None) -> str:
    """A method's stored spec, with the number of types that it gave or else will give."""
    k = k or spec.get("k") or spec.get("rows", 0) * spec.get("cols", 0)
    return f"{method(spec['name'])}, {counted(k, 'type')}" if k else method(spec["name"])


def few(names: Sequence[str], of: int = 0) -> str:
    """Two at most are named. `of` is how many there are, if these are only the first."""
    distinct = list(dict.fromkeys(names))
    count = max(len(distinct), of)
    return f"{names[0]} and {count - 1:,} more" if names and count > 2 else " and ".join(distinct)


def scope(spec: Mapping[str, Any], extent: Mapping[str, float] | None = None) -> str:
    """The region, months and years that a stored spec chooses. `extent` stands in for its region."""
    box, period = spec.get("region") or extent, spec.get("period") or {}
    return joined(
        places.brief(Region(**box)) if box else None,
        _months(spec.get("months") or []),
        _years(period.get("start") or "", period.get("end") or ""),
    )


def _months(numbers: Sequence[int]) -> str:
    """Initials for a run of three to six, as in DJF, and short names for any other."""
    if run := [MONTHS[month - 1] for month in in_a_row(numbers)]:
        return "".join(name[0] for name in run) if 3 <= len(run) <= 6 else f"{run[0]}–{run[-1]}"
    chosen = sorted(set(numbers))
    return ", ".join(MONTHS[month - 1] for month in chosen) if len(chosen) < 12 else ""


def _years(start: str, end: str) -> str:
    if start and end:
        return "–".join(dict.fromkeys([start[:4], end[:4]]))
    return f"from {start[:4]}" if start else end and f"to {end[:4]}"
