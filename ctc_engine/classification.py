"""A fitted classification: its frozen model, its training catalogue and its types."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xarray as xr

from ctc_engine import composites
from ctc_engine.catalogue import Catalogue
from ctc_engine.field import Field
from ctc_engine.model import Model
from ctc_engine.specs.classification import Summary, TypeInfo


@dataclass(frozen=True, eq=False)
class Classification:
    model: Model
    catalogue: Catalogue
    summary: Summary
    types: list[TypeInfo]
    runs: np.ndarray | None = None
    """The labels from each restart. They are not saved."""

    def composites(self, field: Field | None = None) -> xr.Dataset:
        """Each type's mean map and anomaly: of what was classified, or of another field."""
        if field is None:
            return composites.of_model(self.model, self.catalogue)
        return composites.of_field(self.catalogue, len(self.types), field)

    def save(self, path: Path) -> None:
        from ctc_engine import model_file

        model_file.save(self, path)
