"""A fitted classification: its frozen model, its training catalogue and its types."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xarray as xr

from ctc_engine.classification import composites
from ctc_engine.classification.catalogue import Catalogue
from ctc_engine.classification.model import Model
from ctc_engine.data.field import Field
from ctc_engine.specs.classification import Summary, TypeInfo
from ctc_engine.text.exports import Day, with_names


@dataclass(frozen=True, eq=False)
class Classification:
    model: Model
    catalogue: Catalogue
    summary: Summary
    types: list[TypeInfo]
    runs: np.ndarray | None = None
    """The labels from each restart. They are not saved."""

    def days(self) -> list[Day]:
        return with_names(self.catalogue.days(), self.types)

    def composites(self, field: Field | None = None) -> xr.Dataset:
        """Each type's mean map and anomaly: of what was classified, or of another field."""
        if field is None:
            return self.named(composites.of_model(self.model, self.catalogue))
        return self.named(composites.of_field(self.catalogue, len(self.types), field))

    def named(self, maps: xr.Dataset) -> xr.Dataset:
        if number := self.model.no_regime:  # Its name may change, and it is no pattern.
            maps = maps.assign_coords(type=maps["type"].assign_attrs(no_regime=np.int32(number)))
        return maps.assign_coords(
            name=("type", [info.name for info in self.types], {"long_name": "name of the type"})
        )

    def save(self, path: Path) -> None:
        from ctc_engine.classification import model_file

        model_file.save(self, path)
