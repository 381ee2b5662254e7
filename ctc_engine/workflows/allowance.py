"""What a task may use."""

from dataclasses import dataclass, field
from pathlib import Path

from ctc_engine.specs.dataset import Limits


@dataclass(frozen=True)
class Allowance:
    limits: Limits = field(default_factory=Limits)
    memory_bytes: int | None = None
    """By default, this machine's."""
    scratch: Path | None = None
    """An empty folder for new maps, which are otherwise held in memory."""


LOCAL = Allowance()
