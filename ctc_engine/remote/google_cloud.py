"""A bucket of Google Cloud Storage, with the application default credentials."""

import os
import warnings
from pathlib import Path
from typing import Any

import google.auth
from google.auth.exceptions import GoogleAuthError
from google.auth.transport.requests import Request

from ctc_engine.remote.refusals import unusable_credentials

_READ_ONLY = "https://www.googleapis.com/auth/devstorage.read_only"


class GoogleCloud:
    def __init__(self, bucket: str) -> None:
        endpoint = os.environ.get("STORAGE_EMULATOR_HOST") or "https://storage.googleapis.com"
        self.url = f"{'' if '://' in endpoint else 'http://'}{endpoint.rstrip('/')}/{bucket}"
        self._credentials: Any = None

    def has_credentials(self) -> bool:
        """Without any of these the library would wait on the instance metadata address."""
        gcloud = Path(os.environ.get("CLOUDSDK_CONFIG") or "~/.config/gcloud").expanduser()
        named = any(map(os.environ.get, ("GOOGLE_APPLICATION_CREDENTIALS", "GCE_METADATA_HOST")))
        return named or os.access(gcloud / "application_default_credentials.json", os.R_OK)

    def signature(self, url: str) -> dict[str, str]:
        headers: dict[str, str] = {}
        try:
            if self._credentials is None:
                with warnings.catch_warnings(action="ignore"):  # That there is no quota project.
                    self._credentials, _ = google.auth.default([_READ_ONLY])
            if not self._credentials.valid:
                self._credentials.refresh(Request())
            self._credentials.apply(headers)
        except (GoogleAuthError, ValueError, OSError) as error:
            raise unusable_credentials("Google Cloud", error) from None
        return headers
