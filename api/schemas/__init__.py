"""The bodies of requests and answers, a module for each router. The science is in the engine's specs.

The names here are those that the pages show.
"""

from api.schemas.aliases import Alias
from api.schemas.answers import Computed, Page, Stored
from api.schemas.classifications import Classification, ModelRequest
from api.schemas.datasets import Dataset
from api.schemas.jobs import Job
from api.schemas.studies import Study

__all__ = ["Alias", "Classification", "Computed", "Dataset", "Job", "ModelRequest", "Page", "Stored", "Study"]
