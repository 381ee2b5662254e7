"""The service's settings. The field `x` is the environment variable `CTC_X`."""

from pathlib import Path
from typing import Literal

import psutil
from pydantic import (
    ByteSize,
    DirectoryPath,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from ctc_engine.specs.address import Address
from ctc_engine.specs.dataset import Limits
from ctc_store import logs, sites

QueueName = Literal["training", "quick"]
DATABASE_FILE, BROKER_FILE = "ctc.sqlite", "broker.sqlite"
"""In the data folder, where no URL is set."""


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(
        env_prefix="CTC_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    data_dir: Path = Path("ctc-data")
    import_dir: DirectoryPath | None = None
    url_prefixes: str = Field("", repr=False)
    database_url: str | None = Field(None, repr=False)
    broker_url: str | None = Field(None, repr=False)
    public_url: str | None = None
    cors_origins: str = ""
    unused_upload_days: PositiveFloat | None = None

    training_slots: NonNegativeInt = 1
    quick_slots: NonNegativeInt = 1
    quick_bytes: ByteSize = ByteSize(256 * 2**20)
    quick_seconds: PositiveFloat = 60
    max_upload_bytes: ByteSize = ByteSize(16 * 2**30)
    max_spec_bytes: ByteSize = ByteSize(2**20)
    max_waiting_jobs: PositiveInt = 1000
    job_seconds: PositiveFloat = 6 * 3600
    job_memory_bytes: ByteSize = ByteSize(int(0.8 * psutil.virtual_memory().total))
    reading_processes: PositiveInt = 2
    drawing_processes: PositiveInt = 2
    drawing_seconds: PositiveFloat = 600
    drawing_standby: bool = True
    cache_bytes: ByteSize = ByteSize(128 * 2**20)
    lease_seconds: PositiveFloat = 30
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @field_validator("data_dir", "import_dir")
    @classmethod
    def _resolved(cls, folder: Path | None) -> Path | None:
        return folder and folder.resolve()

    @field_validator("url_prefixes")
    @classmethod
    def _readable(cls, text: str) -> str:
        for word in text.split():
            if "://" in Address.parse(word).path:
                raise ValueError("Separate the prefixes by spaces")
        return text

    @field_validator("public_url")
    @classmethod
    def _public(cls, text: str | None) -> str | None:
        return text and sites.public_url(text)

    @field_validator("cors_origins")
    @classmethod
    def _origins(cls, text: str) -> str:
        return " ".join(map(sites.origin, text.split()))

    @property
    def public_origin(self) -> str | None:
        return self.public_url and "/".join(self.public_url.split("/")[:3])

    @property
    def prefixes(self) -> list[Address]:
        return list(map(Address.parse, self.url_prefixes.split()))

    @property
    def limits(self) -> Limits:
        return Limits(**self.model_dump(include=set(Limits.model_fields)))

    @property
    def slots(self) -> dict[QueueName, int]:
        return {"training": self.training_slots, "quick": self.quick_slots}

    def start_logging(self) -> None:
        logs.start(self.log_level)
