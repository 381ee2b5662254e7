"""The methods whose types are single days: those that many others resemble, or any."""

from typing import Literal

from pydantic import Field

from ctc_engine.specs.methods.base import Method, Types


class Lund(Method):
    """Key days, by the pattern correlation of whole maps."""

    needs_maps = True

    name: Literal["lund"] = "lund"
    k: Types
    threshold: float = Field(0.7, gt=0, lt=1, description="The correlation at which two days are alike.")


class Kirchhofer(Method):
    """Key days, by the least correlation over all rows and columns of the grid."""

    needs_maps = needs_one_map = True

    name: Literal["kirchhofer"] = "kirchhofer"
    k: Types
    threshold: float = Field(0.4, gt=0, lt=1, description="The correlation at which two days are alike.")


class Random(Method):
    """Days drawn at random, with every day going to the nearest. A baseline for the other methods."""

    name: Literal["random"] = "random"
    k: Types
