"""A synthetic record, written once as yearly files and as a dataset."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks import workload
from ctc_engine.data.daily import VALUES
from ctc_engine.data.field import Field
from ctc_engine.readers import Source, read


@dataclass(frozen=True)
class Record:
    root: Path
    years: int = 31
    step: float = 0.25
    seed: int = 0

    @property
    def folder(self) -> Path:
        return self.root.resolve() / f"{self.years}y-{self.step}deg-seed{self.seed}"

    @property
    def sources(self) -> list[Source]:
        return [Source(path, path.name) for path in sorted((self.folder / "files").glob("*.nc"))]

    def made(self) -> "Record":
        if not (self.folder / Field.file).exists():
            workload.write(self.folder / "files", 2024 - self.years, 2023, self.step, self.seed)
            read(self.sources, folder=self.folder).save(self.folder)
        return self

    def mapped(self) -> Field:
        return Field.open(self.folder)

    def in_memory(self) -> Field:
        field = self.mapped()
        return replace(field, values=np.load(self.folder / VALUES))

    def __str__(self) -> str:
        values = self.mapped().values
        return f"{len(values):,} days by {values.shape[1]:,} points, {values.nbytes / 1e9:.2f} GB, synthetic"
