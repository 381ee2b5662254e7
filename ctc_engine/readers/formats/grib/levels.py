"""The level or layer that a message lies on."""

from typing import NamedTuple

from ctc_engine.readers.formats.grib.messages import Message

_HECTOPASCALS = {"isobaricInhPa": 1, "isobaricInPa": 0.01}
_NO_SURFACE = 255


class Level(NamedTuple):
    kind: str
    """ecCodes' name for it, such as `hybrid`."""
    ends: tuple[float, ...]
    """A layer has two."""
    hectopascals: float | None = None

    @property
    def at_sea_level(self) -> bool:
        return self.kind == "meanSea" or (self.kind, self.ends) == ("heightAboveSea", (0,))

    @property
    def metres(self) -> float | None:
        """Above the ground."""
        return self.ends[0] if self.kind == "heightAboveGround" else None

    def surface(self, name: str) -> str:
        """Such as `surface` or `hybrid_137`, for the parameter of this name. Empty on a pressure level."""
        if self.hectopascals:
            return ""
        # GRIB 1 puts these at the surface, and a record may change edition.
        if self.at_sea_level or (self.metres and f"{round(self.metres)}" in name):
            return "surface"
        return "_".join([self.kind, *(f"{end:g}" for end in self.ends if any(self.ends))])


def level(message: Message) -> Level:
    kind = message.text("typeOfLevel") or f"level{message.integer('levelType')}"
    if kind.endswith("Layer") or message.integer("typeOfSecondFixedSurface", _NO_SURFACE) != _NO_SURFACE:
        return Level(kind, (message.real("topLevel"), message.real("bottomLevel")))
    value = message.real("level") if message.has("level") else 0
    if kind not in _HECTOPASCALS:
        return Level(kind, (value,))
    if message.integer("edition") == 1:
        return Level(kind, (value,), value * _HECTOPASCALS[kind])
    if message.is_missing("scaledValueOfFirstFixedSurface"):
        return Level(kind, ())
    # `level` drops the half of 962.5 hPa.
    factor = "scaleFactorOfFirstFixedSurface"
    scale = 10 ** (2 if message.is_missing(factor) else message.integer(factor) + 2)
    return Level(kind, (value,), message.integer("scaledValueOfFirstFixedSurface") / scale)
