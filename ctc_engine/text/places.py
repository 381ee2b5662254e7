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


def _degrees(value: float, sides: str) -> str:
    value = round(value, 2)
    return f"{abs(value):g}°{sides[int(value > 0)] if value % 180 else ''}"
