"""A fitted classification: its frozen model, its training catalogue and its types."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xarray as xr

from ctc_engine.catalogue import Catalogue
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

    def composites(self) -> xr.Dataset:
        """Each type's mean map, and its departure from the climatology, as CF data."""
        preparation, catalogue = self.model.preparation, self.catalogue
        scale = np.sqrt(np.where(preparation.weights > 0, preparation.weights, np.nan))
        members = np.eye(len(self.types))[catalogue.types - 1]
        days = members.sum(axis=0)
        terms = members.T @ preparation.terms(catalogue.dates, catalogue.calendar)
        terms /= np.where(days > 0, days, np.nan)[:, None]
        departure = np.where(days[:, None] > 0, self.model.centroids[self.model.order] / scale, np.nan)
        mean = departure + preparation.centre + terms @ preparation.climatology
        # With no climatology removed, the anomaly shown is still the one from the training days' mean.
        anomaly = departure + (0 if self.model.spec.preprocessing.anomaly == "none" else preparation.centre)

        quantity, grid = preparation.quantity, preparation.grid
        name = quantity.name.replace("_", " ") + (f" at {quantity.level:g} hPa" if quantity.level else "")

        def maps(values: np.ndarray, long_name: str) -> xr.Variable:
            attrs = {"long_name": long_name, "units": quantity.units}
            return xr.Variable(("type", "lat", "lon"), values.reshape(-1, *grid.shape).astype("f4"), attrs)

        return xr.Dataset(
            {
                "mean": maps(mean, name),
                "anomaly": maps(anomaly, f"{name} anomaly"),
                "days": ("type", days.astype("i4"), {"long_name": "training days", "units": "1"}),
                "frequency": ("type", days / days.sum(), {"long_name": "share of days", "units": "1"}),
            },
            coords={
                "type": ("type", np.arange(1, len(days) + 1, dtype="i4"), {"long_name": "circulation type"}),
                "lat": ("lat", grid.lat, {"standard_name": "latitude", "units": "degrees_north"}),
                "lon": ("lon", grid.lon, {"standard_name": "longitude", "units": "degrees_east"}),
            },
            attrs={
                "Conventions": "CF-1.8",
                "title": "Circulation type composites",
                "spec": self.model.spec.model_dump_json(),
            },
        )

    def save(self, path: Path) -> None:
        from ctc_engine import model_file

        model_file.save(self, path)
