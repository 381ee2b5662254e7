"""Classify a field, or lay an outside catalogue or published patterns over it."""

from ctc_engine.classification.classification import Classification
from ctc_engine.classification.classify import classify
from ctc_engine.classification.matching import matched
from ctc_engine.classification.outside.importing import import_catalogue
from ctc_engine.classification.outside.published import adopt_patterns
from ctc_engine.data.field import Field
from ctc_engine.readers import Source
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.workflows import memory
from ctc_engine.workflows.allowance import LOCAL, Allowance

_FROM_FILE = {"catalogue": import_catalogue, "patterns": adopt_patterns}


def fit(
    field: Field,
    spec: ClassificationSpec,
    file: Source | None = None,
    allowance: Allowance = LOCAL,
    match: Classification | None = None,
) -> Classification:
    """`file` is the method's own, if its types come from one."""
    memory.check(field, [spec], allowance.memory_bytes)
    if file and spec.method.file:
        found = _FROM_FILE[spec.method.file](field, spec, file, allowance.limits)
    else:
        found = classify(field, spec)
    return matched(found, match) if match else found
