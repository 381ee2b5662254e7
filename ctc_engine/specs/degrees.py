"""Coordinates as they are read: 60°S, and never -60 north."""


def latitude(value: float) -> str:
    return _degrees(value, "SN")


def longitude(value: float) -> str:
    return _degrees((value + 180) % 360 - 180, "WE")


def latitudes(south: float, north: float) -> str:
    return " to ".join(dict.fromkeys(map(latitude, (south, north))))


def longitudes(west: float, east: float) -> str:
    if east - west >= 360:
        return "all longitudes"
    return " to ".join(dict.fromkeys(map(longitude, (west, east))))


def _degrees(value: float, sides: str) -> str:
    value = round(value, 2)
    return f"{abs(value):g}°{sides[int(value > 0)] if value % 180 else ''}"
