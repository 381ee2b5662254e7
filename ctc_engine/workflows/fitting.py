"""Classify a field, or lay an outside catalogue over it."""

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.classify import classify
from ctc_engine.classification.importing import import_catalogue
from ctc_engine.classification.matching import matched
from ctc_engine.data.field import Field
from ctc_engine.readers import Source
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.workflows import memory
from ctc_engine.workflows.allowance import LOCAL, Allowance


def fit(
    field: Field,
    spec: ClassificationSpec,
    catalogue: Source | None = None,
    allowance: Allowance = LOCAL,
    match: Classification | None = None,
) -> Classification:
    memory.check(field, [spec], allowance.memory_bytes)
    found = (
        classify(field, spec)
        if catalogue is None
        else import_catalogue(field, spec, catalogue, allowance.limits)
    )
    return matched(found, match) if match else found
