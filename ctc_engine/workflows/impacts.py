"""Find what weather a classification's types bring."""

from ctc_engine.classification.classification import Classification
from ctc_engine.climate.impacts.estimates import estimate
from ctc_engine.climate.impacts.sample import Sample
from ctc_engine.data.field import Field
from ctc_engine.data.impacts import ImpactFigures
from ctc_engine.data.stations import Stations
from ctc_engine.evaluation.separability import Surface
from ctc_engine.specs.impact import ImpactSpec


def impact(
    classification: Classification, name: str, data: Field | Stations, spec: ImpactSpec
) -> tuple[ImpactFigures, Sample]:
    """The figures, and what they were found from. `name` is what errors call the data."""
    surface = Surface(name, data, spec)
    sample = Sample(classification.catalogue, len(classification.types), surface, spec)
    return ImpactFigures(classification.named(estimate(sample, surface.extent))), sample
