"""The client of a ctc server. It loads no numba, and pandas and xarray only when they are used."""

from ctc_client.client import Client
from ctc_client.errors import ServiceError

__all__ = ["Client", "ServiceError"]
