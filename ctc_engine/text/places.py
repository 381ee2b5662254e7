"""Boxes and points as they are read: 60°S, and never -60 north."""

import re

from ctc_engine.specs import degrees
from ctc_engine.specs.base import Region


def latitudes(box: Region) -> str:
    return degrees.latitudes(box.south, box.north)


def longitudes(box: Region) -> str:
    return degrees.longitudes(box.west, box.east)


def point(lat: float, lon: float) -> str:
    return f"{degrees.latitude(lat)} {degrees.longitude(lon)}"


def brief(box: Region) -> str:
    """For a title: 30–60°N, 10°W–30°E."""
    return f"{_dashed(latitudes(box))}, {_dashed(longitudes(box))}"


def mean_key(box: Region) -> str:
    """What a box's mean is called in an evaluation's tables, where programs look it up."""
    return f"mean over latitudes {box.south:g} to {box.north:g}, longitudes {box.west:g} to {box.east:g}"


def series(name: str, box: Region | None) -> str:
    """For people. The series of a grid, which has a `box`, are keyed by signed degrees."""
    if box and (signed := re.fullmatch(r"(-?[\d.]+), (-?[\d.]+)", name)):
        return point(*map(float, signed.groups()))
    return f"mean over {box}" if box and name == mean_key(box) else name


def _dashed(span: str) -> str:
    first, _, last = span.partition(" to ")
    return f"{first[:-2] if first[-2:] == last[-2:] else first}–{last}" if last else span
