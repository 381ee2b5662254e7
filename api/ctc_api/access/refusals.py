"""The ways in which access is refused."""

from ctc_engine.errors import InputError


class Unauthorized(InputError):
    """The request has no key that works."""


class Forbidden(InputError):
    """Its key, or the place that it comes from, does not allow the request."""


def read_only() -> Forbidden:
    return Forbidden("read_only_key", "This key may only read. Use one made with `--scope write`.")
