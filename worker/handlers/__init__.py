"""One handler for each kind of job. It fills its folders, and returns its rows by resource id."""

from collections.abc import Callable

from ctc_store.results import Result
from ctc_store.settings import Settings
from worker.handlers import assignment, classification, composite, dataset, evaluation, forecast, study
from worker.orders import Order

HANDLERS: dict[str, Callable[[Order, Settings], dict[str, Result]]] = {
    "dataset": dataset.run,
    "classification": classification.run,
    "composite": composite.run,
    "evaluation": evaluation.run,
    "study": study.run,
    "assignment": assignment.run,
    "forecast": forecast.run,
}
