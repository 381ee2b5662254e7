"""How far days lie from every type, whatever rule gives them their own."""

import numpy as np

from ctc_engine.classification.model import Model
from ctc_engine.data.field import Field
from ctc_engine.numerics.parallel import reproducible
from ctc_engine.prediction import history
from ctc_engine.prediction.conform import place
from ctc_engine.preprocessing.preparation import Prepared


@reproducible
def squared_distances(model: Model, field: Field, days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From each of these typable days to each type's composite, and to the mean of the training days."""
    earlier = history.remembered(model, history.nothing, days, field.calendar)
    maps = Prepared.of(
        model.preparation, history.overlaid(earlier, place(model.preparation, field)[0]), days
    ).maps
    # Prepared days are centred, so the training mean is zero. It stands in for a type without days.
    composites = np.where(model.trained[:, None], model.centroids, 0)[model.order]
    squares = maps.squared_distances(np.vstack([composites, np.zeros(maps.points)])).clip(0)
    return squares[:, :-1], squares[:, -1]
