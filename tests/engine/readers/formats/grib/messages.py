"""Synthetic GRIB messages, and the stacks that they make."""

import eccodes
import numpy as np
import pytest

from ctc_engine.readers.formats.grib import open_grib
from ctc_engine.specs.dataset import Limits

HOUR = 3600
NEW_YEAR = 366 * 24 * HOUR
MAP = 100_000 + 40.0 * np.arange(20).reshape(4, 5) ** 1.5 // 1
"""From 40N to 47.5N, and from 5W to 5E."""
SHOWERS = np.linspace(0.5, 1.5, 20)
"""Its mean is 1."""
ERA5 = {"marsClass": "ea", "marsType": "an", "expver": "0001"}
both_editions = pytest.mark.parametrize("edition", [1, 2])


def axes(lat=(40, 47.5), lon=(-5, 5), shape=(4, 5)):
    return {
        "Nj": shape[0],
        "Ni": shape[1],
        "jScansPositively": int(lat[0] < lat[1]),
        "iScansNegatively": int(lon[0] > lon[1]),
        "latitudeOfFirstGridPointInDegrees": float(lat[0]),
        "latitudeOfLastGridPointInDegrees": float(lat[1]),
        "longitudeOfFirstGridPointInDegrees": float(lon[0]),
        "longitudeOfLastGridPointInDegrees": float(lon[1]),
        "jDirectionIncrementInDegrees": abs(lat[1] - lat[0]) / (shape[0] - 1),
        "iDirectionIncrementInDegrees": abs(lon[1] - lon[0]) / (shape[1] - 1),
    }


def message(
    values=MAP, name="msl", day=1, edition=2, grid=None, sample="regular_ll_sfc", before=None, **keys
):
    """ecCodes sets keys in order: `before` comes ahead of the name, and `keys` after it."""
    handle = eccodes.codes_grib_new_from_samples(f"{sample}_grib{edition}")
    settings = [
        *({"setLocalDefinition": 1} if "marsClass" in keys else {}).items(),
        *(axes() if grid is None else grid).items(),
        *(before or {}).items(),
        *({"shortName": name} if name else {}).items(),
        *{"dataDate": 20010100 + day, "dataTime": 0, "bitsPerValue": 24, **keys}.items(),
    ]
    for key, value in settings:
        eccodes.codes_set(handle, key, value)
    if values is not None:
        eccodes.codes_set_values(handle, np.ravel(values).astype(float))
    encoded = eccodes.codes_get_message(handle)
    eccodes.codes_release(handle)
    return encoded


def member(number, step, values=None, kind=None, edition=2, **keys):
    return message(
        MAP + 100 * number + step if values is None else values,
        edition=edition,
        before={"productDefinitionTemplateNumber": 1} if edition == 2 else {},
        marsClass="od",
        marsStream="enfo",
        marsType=kind or ("pf" if number else "cf"),
        number=number,
        numberOfForecastsInEnsemble=3,
        step=step,
        **keys,
    )


def aloft(values, name, level, **keys):
    return message(values, name, before={"typeOfLevel": "isobaricInhPa", "level": level}, **keys)


def coded(values, category, number, surface, level=0, centre=54, template=0, **keys):
    """A GRIB 2 message by the WMO's codes, from a centre with no labels of its own."""
    before = {
        "centre": centre,
        "productDefinitionTemplateNumber": template,
        "parameterCategory": category,
        "parameterNumber": number,
        "typeOfFirstFixedSurface": surface,
        "scaleFactorOfFirstFixedSurface": 0,
        "scaledValueOfFirstFixedSurface": level,
    }
    return message(values, None, before=before, **keys)


def coded_1(values, number, surface, level=0, centre=54, table=2, **keys):
    """Likewise in GRIB 1."""
    before = {
        "deleteLocalDefinition": 1,
        "centre": centre,
        "table2Version": table,
        "indicatorOfParameter": number,
        "indicatorOfTypeOfLevel": surface,
        "level": level,
    }
    return message(values, None, edition=1, before=before, **keys)


def rain(first, last, rate=1, number=8, **keys):
    """The total of so many millimetres an hour, between these hours of a run."""
    keys = {"template": 8, "typeOfStatisticalProcessing": 1, "stepRange": f"{first}-{last}"} | keys
    return coded(SHOWERS * rate * (last - first), 1, number, 1, **keys)


def edited(encoded, **keys):
    """As `grib_set` would leave it."""
    handle = eccodes.codes_new_from_message(encoded)
    for key, value in keys.items():
        eccodes.codes_set(handle, key, value)
    encoded = eccodes.codes_get_message(handle)
    eccodes.codes_release(handle)
    return encoded


def patched(encoded, section, octet, new):
    """A GRIB 2 message with bytes that ecCodes would not write. Octets count from 1, as the WMO's do."""
    at = 16
    while encoded[at + 4] != section:
        at += int.from_bytes(encoded[at : at + 4])
    at += octet - 1
    return encoded[:at] + new + encoded[at + len(new) :]


def extended(encoded, *octets):
    """A GRIB 1 message with these local octets, from the 41st of its product's section on."""
    body = (40 + len(octets)).to_bytes(3) + encoded[11:36] + bytes(12) + bytes(octets) + encoded[36:]
    return b"GRIB" + (len(body) + 8).to_bytes(3) + b"\1" + body


def joined(first, *others):
    """Sections 4 to 7 repeat within one message."""
    body = first[16:-4]
    for other in others:
        at = 16
        while other[at + 4] < 4:
            at += int.from_bytes(other[at : at + 4])
        body += other[at:-4]
    return first[:8] + (len(body) + 20).to_bytes(8) + body + b"7777"


def stacks(source, limits=Limits()):  # noqa: B008 (frozen)
    with open_grib(source, limits) as file:
        (variable,) = file.variables()
        return file.stacks(variable, None)


def maps(stack):
    shape = stack.lat.shape if stack.lat.ndim == 2 else (len(stack.lat), len(stack.lon))
    with stack.open(*map(np.arange, shape)) as load:
        return load(np.arange(len(stack.times)))
