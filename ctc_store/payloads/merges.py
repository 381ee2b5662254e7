"""A merge of a classification's types, as it is asked for and as it is stored."""

from pydantic import ConfigDict

from ctc_engine.specs.merge import MergeSpec
from ctc_store.payloads.forms import Id
from ctc_store.payloads.parts import Named


class MergeRequest(MergeSpec, Named):
    pass


class Merging(MergeRequest):
    """The stored spec also repeats the parent's, by which the days are prepared and typed."""

    model_config = ConfigDict(extra="ignore")

    merged_from: Id
