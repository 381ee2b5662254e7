"""Coordinates as they are read: 60°S, and never -60 north."""

from ctc_engine.specs.base import Region


def latitude(value: float) -> str:
    return _degrees(value, "SN")


def longitude(value: float) -> str:
    return _degrees((value + 180) % 360 - 180, "WE")


def latitudes(box: Region) -> str:
    return " to ".join(dict.fromkeys(map(latitude, (box.south, box.north))))


def longitudes(box: Region) -> str:
    if box.width == 360:
        return "all longitudes"
    return " to ".join(dict.fromkeys(map(longitude, (box.west, box.east))))


def extent(box: Region) -> str:
    return f"{latitudes(box)}, {longitudes(box)}"


def brief(box: Region) -> str:
    """For a title: 30–60°N, 10°W–30°E."""
    return f"{_dashed(latitudes(box))}, {_dashed(longitudes(box))}"


def _dashed(span: str) -> str:
    first, _, last = span.partition(" to ")
    return f"{first[:-2] if first[-2:] == last[-2:] else first}–{last}" if last else span


def _degrees(value: float, sides: str) -> str:
    value = round(value, 2)
    return f"{abs(value):g}°{sides[int(value > 0)] if value % 180 else ''}"
