"""Each method's parameters, by family. `ctc_engine.methods.table` gives each its algorithm."""

from typing import Annotated, TypeVar, get_args

from pydantic import Field

from ctc_engine.errors import InputError
from ctc_engine.specs.methods.base import MAX_TYPES, Method
from ctc_engine.specs.methods.clustering import (
    AverageLinkage,
    CompleteLinkage,
    Gmm,
    Kmeans,
    Kmedoids,
    Lattice,
    Linkage,
    Sandra,
    Som,
    SomKmeans,
    Ward,
)
from ctc_engine.specs.methods.key_days import Kirchhofer, Lund, Random
from ctc_engine.specs.methods.predefined import Centre, Gwt, Imported, Jenkinson, Litynski, Patterns
from ctc_engine.specs.methods.rotated import Kruizinga, Pct, PctKmeans, Pxe, Rotated

__all__ = [
    "MAX_TYPES",
    "METHODS",
    "AnyMethod",
    "AverageLinkage",
    "Centre",
    "CompleteLinkage",
    "Gmm",
    "Gwt",
    "Imported",
    "Jenkinson",
    "Kirchhofer",
    "Kmeans",
    "Kmedoids",
    "Kruizinga",
    "Lattice",
    "Linkage",
    "Litynski",
    "Lund",
    "Method",
    "MethodSpec",
    "Patterns",
    "Pct",
    "PctKmeans",
    "Pxe",
    "Random",
    "Rotated",
    "Sandra",
    "Som",
    "SomKmeans",
    "Ward",
    "file_among",
]
File = TypeVar("File")

AnyMethod = (
    Pct
    | Ward
    | Kmeans
    | Som
    | PctKmeans
    | SomKmeans
    | Sandra
    | Kmedoids
    | Jenkinson
    | Gwt
    | Lund
    | Kirchhofer
    | Pxe
    | Imported
    | Patterns
    | Gmm
    | Litynski
    | Kruizinga
    | AverageLinkage
    | CompleteLinkage
    | Random
)
MethodSpec = Annotated[AnyMethod, Field(discriminator="name")]
METHODS: dict[str, type[Method]] = {spec.model_fields["name"].default: spec for spec in get_args(AnyMethod)}


def file_among(spec: Method, **given: File | None) -> File | None:
    """The method's own, of the files that a request may name. Another method's is refused."""
    for name, method in METHODS.items():
        if method.file and (given[method.file] is not None) != (method.file == spec.file):
            raise InputError(
                "not_fitted_here" if method.file == spec.file else f"not_{name}",
                f"`{method.file}` and the method `{name}` go together.",
            )
    return given.get(spec.file or "")
