"""Typing a global GRIB ensemble, beside only decoding its messages."""

from pathlib import Path

import eccodes
import numpy as np

from benchmarks.measure import alone, quickest, table
from benchmarks.record import Record
from ctc_engine.classification.classify import classify
from ctc_engine.prediction.forecast import forecast, read_runs_for
from ctc_engine.readers import Source
from ctc_engine.specs.classification import ClassificationSpec
from ctc_engine.specs.dataset import DatasetSpec, Limits
from ctc_engine.specs.methods import Kmeans

MEMBERS, DAYS, STEP = 51, 15, 0.5
PACKINGS = {"grid_ccsds": "CCSDS, as in ECMWF's open data", "grid_simple": "Simple, the quickest to decode"}


def run(folder: Path) -> None:
    record = Record(folder, years=3, step=STEP).made()
    table(
        f"A synthetic global GRIB 2 ensemble: {MEMBERS} members, {DAYS} days, six-hourly, {STEP} degrees, "
        f"against 12 types of {record}. Seconds, best of three.",
        ["Packing", "File, GB", "ecCodes, decoding only", "ctc", "Ratio", "ctc's peak, GB"],
        (_row(record, folder / f"ensemble-{packing}.grib2", packing) for packing in PACKINGS),
    )


def _row(record: Record, path: Path, packing: str) -> tuple[object, ...]:
    if not path.exists():
        _write(path, packing)
    theirs, _ = alone(_decoding, path)
    ours, peak = alone(typing, record, path)
    return PACKINGS[packing], path.stat().st_size / 1e9, theirs, ours, f"{theirs / ours:.1f}x", peak / 1e9


def _decoding(path: Path) -> float:
    def decode() -> None:
        with path.open("rb") as stream:
            while (handle := eccodes.codes_grib_new_from_file(stream)) is not None:
                eccodes.codes_get_values(handle)
                eccodes.codes_release(handle)

    return quickest(decode)[1]


def typing(record: Record, path: Path) -> float:
    found = classify(record.mapped(), ClassificationSpec(method=Kmeans(k=12, restarts=2)))
    sources, preparation = [Source(path, path.name)], found.model.preparation
    (typed,), took = quickest(
        lambda: forecast(found, read_runs_for(preparation, sources, DatasetSpec(), Limits()))
    )
    assert [day.members for day in typed.days] == [MEMBERS] * DAYS
    return took


def _write(path: Path, packing: str) -> None:
    """Waves that travel at each member's own speed, with a little noise to keep the packing honest."""
    lat, lon = np.arange(90, -90.1, -STEP), np.arange(0, 360, STEP)
    handle = eccodes.codes_grib_new_from_samples("regular_ll_sfc_grib2")
    keys = {
        "productDefinitionTemplateNumber": 1,
        "numberOfForecastsInEnsemble": MEMBERS,
        "shortName": "msl",
        "dataDate": 20240101,
        "dataTime": 0,
        "Nj": len(lat),
        "Ni": len(lon),
        "latitudeOfFirstGridPointInDegrees": lat[0],
        "latitudeOfLastGridPointInDegrees": lat[-1],
        "longitudeOfFirstGridPointInDegrees": lon[0],
        "longitudeOfLastGridPointInDegrees": lon[-1],
        "jDirectionIncrementInDegrees": STEP,
        "iDirectionIncrementInDegrees": STEP,
        "packingType": packing,
    }
    eccodes.codes_set_key_vals(handle, keys)
    noise = np.random.default_rng(0).normal(0, 5, (len(lat), len(lon)))
    draft = path.with_suffix(".part")
    with draft.open("wb") as stream:
        for hour in range(0, 24 * DAYS + 1, 6):
            for member in range(MEMBERS):
                wave = np.sin(np.radians(5 * lon - hour * (1 + member / MEMBERS)))
                values = 101_300 + np.outer(1500 * np.sin(np.radians(4 * lat)), wave) + noise
                kind = "pf" if member else "cf"
                stamp = {"dataType": kind, "number": member, "step": hour, "bitsPerValue": 16}
                eccodes.codes_set_key_vals(handle, stamp)
                eccodes.codes_set_values(handle, values.ravel())
                eccodes.codes_write(handle, stream)
    eccodes.codes_release(handle)
    draft.rename(path)
