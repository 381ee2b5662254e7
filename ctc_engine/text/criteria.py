"""What figures, reports and pages call each metric and each criterion of a ranking."""

from ctc_engine.specs.evaluation import Evaluation

METRICS = {
    "ev": "EV",
    "edr": "EDR",
    "pcr": "PCR",
    "pseudo_f": "Pseudo-F",
    "wsd": "WSD",
    "silhouette": "Silhouette",
    "distance_ratio": "Distance ratio",
}
_OTHERS = {
    "isolated_days": "Isolated days",
    "mean_duration": "Mean spell",
    "seasonality": "Seasonality",
    "stability_coarsen": "Stability in space",
    "stability_every": "Stability in time",
}


def headings(evaluation: Evaluation) -> dict[str, str]:
    """For each of its rankings."""
    surfaces = {
        f"separability_{number}": surface.quantity.replace("_", " ").capitalize()
        for number, surface in enumerate(evaluation.results[0].separability, 1)
    }
    return {criterion: (METRICS | _OTHERS | surfaces)[criterion] for criterion in evaluation.rankings}
