"""The methods that rotate principal components."""

from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from ctc_engine.specs.methods.base import Method, PairedTypes, Restarts, Types, even


class Rotated(Method):
    needs_maps = True

    signs: bool = Field(
        True, description="Give each component a type for either sign, so that k is even. Otherwise one type."
    )
    k: Types
    rotation: Literal["varimax", "oblimin"] = Field(
        "varimax", description="Keep the components uncorrelated, or let them correlate (oblimin)."
    )
    kaiser: bool = Field(True, description="Give each day's loadings unit length while rotating.")
    matrix: Literal["structure", "pattern"] = Field("structure", description="Which oblimin loadings count.")

    @field_validator("k")
    @classmethod
    def _paired(cls, k: int, known: ValidationInfo) -> int:
        return even(k) if known.data.get("signs", True) else k

    @property
    def components(self) -> int:
        return self.k // 2 if self.signs else self.k


class Pct(Rotated):
    """T-mode principal components, rotated. A day goes to its largest loading, by default split by sign."""

    name: Literal["pct"] = "pct"


class PctKmeans(Rotated):
    """k-means on the days' signed rotated loadings."""

    name: Literal["pct_kmeans"] = "pct_kmeans"
    restarts: Restarts = 100


class Kruizinga(Method):
    """Kruizinga's P27: the scores of the raw maps' leading components, each low, middle or high."""

    needs_maps = needs_one_map = True
    sees_anomalies = False

    name: Literal["kruizinga"] = "kruizinga"
    k: Literal[27, 9] = Field(27, description="27 types from three components, or 9 from two.")


class Pxe(Method):
    """S-mode principal components, rotated. Days of extreme score seed the types."""

    needs_maps = True

    name: Literal["pxe"] = "pxe"
    k: PairedTypes
