"""The criteria that the conclusions speak of, and their words."""

from typing import NamedTuple

from ctc_engine.specs.evaluation import Place, Result
from ctc_engine.text.criteria import STABILITY


class Aim(NamedTuple):
    """What a reader may want of a classification. Criteria that repeat these stay in the tables."""

    name: str
    purpose: str
    form: str
    units: str = ""

    def of(self, *places: Place) -> str:
        """Their value, or their range."""
        ends = sorted(place.value for place in places)
        return " to ".join(dict.fromkeys(format(end, self.form) for end in (ends[0], ends[-1]))) + self.units


def aims_of(result: Result) -> dict[str, Aim]:
    quantities = [one.quantity.replace("_", " ") for one in result.separability]
    names = [f"{name} ({n})" if quantities.count(name) > 1 else name for n, name in enumerate(quantities, 1)]
    return {
        "ev": Aim("EV", "explaining the most variance (EV)", ".1%"),
        "edr": Aim("EDR", "separating maps by their values (EDR)", ".3f"),
        "pcr": Aim("PCR", "separating maps by their shape (PCR)", ".3f"),
        "wsd": Aim("WSD", "leaving the least spread within types (WSD)", ".2f", f" {result.units}"),
        **{
            f"separability_{number}": Aim(name, f"explaining the variance of {name}", ".1%")
            for number, name in enumerate(names, 1)
        },
        "mean_duration": Aim(
            "length of spells", "long spells (the mean length of a day's spell)", ".2f", " days"
        ),
        "stability_coarsen": Aim(STABILITY["coarsen"].lower(), "keeping its types on a coarser grid", ".0%"),
        "stability_every": Aim(STABILITY["every"].lower(), "keeping its types on fewer days", ".0%"),
    }
