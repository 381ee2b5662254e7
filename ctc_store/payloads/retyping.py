"""The payload of an assignment that the server makes itself."""

from ctc_engine.specs.base import Period, Spec
from ctc_store.payloads.forms import Id


class Retyping(Spec):
    """Publish the maps that a classification remembers of a period, and retype the days that they bear on."""

    maps_of: Id
    period: Period
