"""The style in force while a figure is made. The elements look it up, so that every figure heeds it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from matplotlib import rc_context, rcParams
from matplotlib.font_manager import get_font_names

from ctc_engine.errors import InputError
from ctc_engine.specs.style import Style

_FALLBACK_FONTS = "Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Micro Hei", "Arial Unicode MS"
_USUAL = Style()
_in_force: ContextVar[tuple[Style, set[str]]] = ContextVar("style")


def unavailable(why: str) -> InputError:
    return InputError("figure_not_available", why)


@contextmanager
def styled(style: Style) -> Iterator[None]:
    """A setting that nothing inside looks up is refused, since it would have no effect."""
    heeded: set[str] = set()
    token = _in_force.set((style, heeded))
    try:
        with lettering():
            yield
    finally:
        _in_force.reset(token)
    if ignored := [name for name in style.model_dump(exclude_defaults=True) if name not in heeded]:
        raise unavailable(f"`{ignored[0]}` does not apply to this figure. Leave it out.")


def chosen(setting: str) -> Any:
    """A field of the style in force."""
    style, heeded = _in_force.get((_USUAL, set()))
    heeded.add(setting)
    return getattr(style, setting)


def is_set(setting: str) -> bool:
    """This does not count as heeding it."""
    return getattr(_in_force.get((_USUAL, None))[0], setting) != getattr(_USUAL, setting)


@contextmanager
def lettering() -> Iterator[None]:
    """Text made inside takes the Chinese, Japanese and Korean that its font lacks from an installed one.

    Text is measured and drawn without hinting, as in a PDF. At our resolutions, hinting only costs time.
    """
    installed = [name for name in _FALLBACK_FONTS if name in get_font_names()]
    family = list(dict.fromkeys([*rcParams["font.family"], *installed]))
    with rc_context({"font.family": family, "text.hinting": "no_hinting"}):
        yield
