"""The methods that rotate principal components."""

from typing import Literal

from pydantic import Field

from ctc_engine.specs.methods.base import Method, PairedTypes, Restarts


class Rotated(Method):
    needs_maps = True

    k: PairedTypes
    rotation: Literal["varimax", "oblimin"] = "varimax"
    kaiser: bool = Field(True, description="Give each day's loadings unit length while rotating.")
    matrix: Literal["structure", "pattern"] = Field("structure", description="Which oblimin loadings count.")


class Pct(Rotated):
    """T-mode principal components, rotated. A day goes to its largest loading, split by sign."""

    name: Literal["pct"] = "pct"


class PctKmeans(Rotated):
    """k-means on the days' signed rotated loadings."""

    name: Literal["pct_kmeans"] = "pct_kmeans"
    restarts: Restarts = 100


class Pxe(Method):
    """S-mode principal components, rotated. Days of extreme score seed the types."""

    needs_maps = True

    name: Literal["pxe"] = "pxe"
    k: PairedTypes
