"""One request to a web server, through the redirects that its address allows."""

from dataclasses import replace
from urllib.parse import unquote, urljoin

import httpx

from ctc_engine.errors import InputError
from ctc_engine.specs.address import BUCKETS, Address

_MOST_REDIRECTS = 10


def send(http: httpx.Client, asked: Address, headers: dict[str, str]) -> httpx.Response:
    """The answer, with its body unread. A password goes only to the server that it was given for."""
    user, _, password = map(unquote, asked.login.partition(":"))
    address = asked
    for _hop in range(_MOST_REDIRECTS):
        url = address.origin + address.target
        auth = (user, password) if asked.login and address.origin == asked.origin else None
        response = http.send(http.build_request("GET", url, headers=headers), auth=auth, stream=True)
        if not response.has_redirect_location:
            if response.status_code != 404 or address.name == asked.name:
                return response
            response.close()
            raise _redirected("to a page that does not exist")  # Such as a broken login: no sign of absence.
        response.close()
        address = _next(address, response.headers["location"])
    raise _redirected("without end")


def _next(address: Address, location: str) -> Address:
    """Messages leave out where it leads, as that may be signed."""
    try:
        target = Address.parse(urljoin(address.origin + address.target, location))
    except ValueError:
        raise _redirected("to an address that cannot be read") from None
    if address.bounds is not None and not any(map(target.is_under, address.bounds)):
        raise InputError(
            "address_not_allowed", "Its server redirects out of the prefixes that CTC_URL_PREFIXES lists."
        )
    if target.scheme in BUCKETS or (address.scheme, target.scheme) == ("https", "http"):
        raise _redirected(f"from {address.scheme} to {target.scheme}")
    return replace(target, bounds=address.bounds)


def _redirected(where: str) -> InputError:
    return InputError("download_failed", f"Its server redirects {where}. Check the address.")
