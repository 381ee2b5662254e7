"""Boxes and points as they are read: 60°S, and never -60 north."""

import re

from ctc_engine.specs import degrees
from ctc_engine.specs.base import Region
from ctc_engine.specs.degrees import latitude as latitude
from ctc_engine.specs.degrees import longitude as longitude


def latitudes(box: Region) -> str:
    return degrees.latitudes(box.south, box.north)


def longitudes(box: Region) -> str:
    return degrees.longitudes(box.west, box.east)


def extent(box: Region) -> str:
    return str(box)


def brief(box: Region) -> str:
    """For a title: 30–60°N, 10°W–30°E."""
    return f"{_dashed(latitudes(box))}, {_dashed(longitudes(box))}"


def mean_key(box: Region) -> str:
    """What a box's mean is called in an evaluation's tables, where programs look it up."""
    return f"mean over latitudes {box.south:g} to {box.north:g}, longitudes {box.west:g} to {box.east:g}"


def series(name: str, box: Region | None) -> str:
    """For people. The series of a grid, which has a `box`, are keyed by signed degrees."""
    if box and (point := re.fullmatch(r"(-?[\d.]+), (-?[\d.]+)", name)):
        return f"{latitude(float(point[1]))} {longitude(float(point[2]))}"
    return f"mean over {box}" if box and name == mean_key(box) else name


def _dashed(span: str) -> str:
    first, _, last = span.partition(" to ")
    return f"{first[:-2] if first[-2:] == last[-2:] else first}–{last}" if last else span
