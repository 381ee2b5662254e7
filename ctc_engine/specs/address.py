"""Where remote data lies. An address prints without its credentials, and no refusal here quotes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike, fspath
from pathlib import PurePath
from urllib.parse import quote, unquote, urlsplit

from ctc_engine.errors import InputError

BUCKETS = "s3", "gs"
_PORTS = {"http": 80, "https": 443}
_START = re.compile(r"\s*([a-z][a-z0-9+.-]+://|(https?|s3|gs):/)", re.I)
"""With one slash, it has been through `Path`."""
_HOST = re.compile(r"\w[\w.-]*|\[[\da-f:.]+\]")
_DOTS = re.compile(r"\.[. ]*(;.*)?")
"""What some server takes for this folder or its parent."""
_SAFE = "/%:@!$&'()*+,;="


def is_address(given: object) -> bool:
    return isinstance(given, str | PathLike) and bool(_START.match(fspath(given)))


def shown(given: str | PathLike[str]) -> str:
    """What messages call a path or an address."""
    return str(Address.parse(given)) if is_address(given) else str(PurePath(given))


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    """With its port, unless that is the usual one; or a bucket's name."""
    path: str
    """As it is sent: percent-encoded, and empty or from a slash."""
    login: str = field(default="", repr=False)
    """`user:password`, percent-encoded."""
    query: str = field(default="", repr=False)
    bounds: tuple["Address", ...] | None = field(default=None, repr=False)
    """The prefixes that a redirect may not leave. With None, it may lead anywhere."""

    @classmethod
    def parse(cls, given: str | PathLike[str]) -> "Address":
        text = fspath(given).strip()
        scheme, _, rest = text.partition("://")
        if (scheme := scheme.lower()) not in (*_PORTS, *BUCKETS) or not text.isprintable():
            raise _invalid("must be a line of text that starts with https://, http://, s3:// or gs://")
        if scheme in BUCKETS:
            bucket, slash, key = rest.partition("/")
            if not _HOST.fullmatch(bucket) or "?" in key:
                raise _invalid("in a bucket has only its name and a key. Put credentials in the environment")
            return cls(scheme, bucket, _plain(quote(slash + key)))
        try:
            parts = urlsplit(text)
            name, port = parts.hostname or "", parts.port
        except ValueError:
            name, port = "", None
        if not _HOST.fullmatch(host := f"[{name}]" if ":" in name else name):
            raise _invalid(
                "needs a host, and any port as a number. In a password, percent-encode / ? # and @"
            )
        host += "" if port in (None, _PORTS[scheme]) else f":{port}"
        login = parts.netloc.rpartition("@")[0]
        return cls(scheme, host, _plain(quote(parts.path, _SAFE)), login, parts.query)

    def __str__(self) -> str:
        return self.origin + (unquote(self.path) if self.scheme in BUCKETS else self.path)

    def __truediv__(self, key: str) -> "Address":
        return replace(self, path=self.path.rstrip("/") + _plain(quote(f"/{key}")))

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}"

    @property
    def target(self) -> str:
        """What a request asks of the origin. It may hold a signature."""
        return self.path + (self.query and f"?{self.query}")

    @property
    def name(self) -> str:
        return unquote(self.path.rstrip("/").rpartition("/")[2]) or self.host

    @property
    def has_credentials(self) -> bool:
        """Any query may be a signature."""
        return bool(self.login or self.query)

    @property
    def suggests_store(self) -> bool:
        """Whether it is named like a Zarr store. Only the server can say that it is one."""
        return self.path.endswith("/") or bool(re.search(r"\.zarr[\w-]*$", self.path, re.I))

    def is_under(self, prefix: "Address") -> bool:
        """By whole names, so `/data` does not hold `/database`."""
        return self.origin == prefix.origin and f"{self.path}/".startswith(prefix.path.rstrip("/") + "/")


def admitted(text: str, prefixes: Sequence[Address]) -> Address:
    """A caller's address, held within an operator's prefixes. The longest lends its credentials."""
    address = without_credentials(text)
    if not (fitting := [prefix for prefix in prefixes if address.is_under(prefix)]):
        allowed = f"only those under {', '.join(map(str, prefixes))}" if prefixes else "none"
        raise InputError(
            "address_not_allowed",
            f"Of addresses, this server reads {allowed}. Upload the data, or ask its operator to list a "
            f"prefix of {address} in CTC_URL_PREFIXES.",
        )
    prefix = max(fitting, key=lambda prefix: len(prefix.path))
    return replace(address, login=prefix.login, query=prefix.query, bounds=tuple(prefixes))


def without_credentials(text: str) -> Address:
    """A server stores a spec and shows it to every reader, so it takes no other address."""
    if (address := Address.parse(text)).has_credentials or "#" in text:
        raise _invalid("for a server has no user, password, query or #. Its operator holds the credentials")
    return address


def _plain(path: str) -> str:
    """Refuse a path that could climb, however many times its server decodes it."""
    decoded, before = path, ""
    while decoded != before:
        decoded, before = unquote(decoded), decoded
    if re.search(r"[\x00-\x1f\\\ufffd]", decoded) or any(map(_DOTS.fullmatch, decoded.split("/"))):
        raise _invalid("may not hold `.`, `..`, a backslash or a control character, even percent-encoded")
    return path


def _invalid(rule: str) -> InputError:
    return InputError("invalid_address", f"An address {rule}.")
