import pytest

from ctc_engine.errors import InputError
from ctc_engine.specs.address import Address, admitted, is_address, shown

PREFIXES = [
    Address.parse(text)
    for text in (
        "https://data.example/era5",
        "https://me:s3cret@data.example/era5/own/?k=s3cret",
        "s3://maps",
    )
]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (" HTTPS://me:s3cret@Data.Example:443/a b.nc?sig=s3cret#s3cret", "https://data.example/a%20b.nc"),
        ("http://me:s3@cret@[::1]:8080/a%20b", "http://[::1]:8080/a%20b"),
        ("s3://maps/a b%20#.nc", "s3://maps/a b%20#.nc"),
        ("./maps/a.nc", "maps/a.nc"),
    ],
)
def test_an_address_is_shown_without_credentials(text, name):
    assert shown(text) == shown(name) == name
    assert is_address(text) == (":" in name)


@pytest.mark.parametrize(
    "text",
    [
        "https://data.example/era5/../s3cret",
        "https://data.example/era5/%2E%2e/s3cret",
        "https://data.example/era5/%252e%252e%252fs3cret",
        "https://data.example/era5/..;/s3cret",
        "https://data.example/era5/..\\s3cret",
        "https://data.example/era5/.\t./s3cret",
        "https://data.example/era5/%c0%ae%c0%ae/s3cret",
        "https://data.example/era5/a.nc?sig=s3cret",
        "https://data.example/era5/a.nc#s3cret",
        "https://me:s3cret@data.example/era5/a.nc",
        "https://me:s3cret/x@data.example/era5/a.nc",
        "https://data.example:s3cret@other.example/era5/a.nc",
        "s3://maps/../s3cret/a.nc",
        "s3://key:s3cret@maps/a.nc",
        "s3://maps/a.nc?sig=s3cret",
        "file:///s3cret",
        "/s3cret",
    ],
)
def test_a_server_refuses_what_could_climb_or_hold_a_secret_without_quoting_it(text):
    with pytest.raises(InputError) as caught:
        admitted(text, PREFIXES)
    assert (caught.value.code, "s3cret" in caught.value.detail) == ("invalid_address", False)


@pytest.mark.parametrize(
    "text",
    [
        "https://data.example/era5-private/a.nc",
        "https://data.example/era5%2Fa.nc",
        "https://data.example/",
        "https://data.example.other.example/era5/a.nc",
        "https://data.example:8443/era5/a.nc",
        "http://data.example/era5/a.nc",
        "s3://maps-private/a.nc",
        "gs://maps/a.nc",
    ],
)
def test_a_prefix_holds_whole_names(text):
    with pytest.raises(InputError) as caught:
        admitted(text, PREFIXES)
    assert (caught.value.code, "s3cret" in caught.value.detail) == ("address_not_allowed", False)


def test_the_longest_prefix_lends_its_credentials():
    assert not admitted("https://DATA.example:443/era5/a.nc", PREFIXES).has_credentials
    own = admitted("https://data.example/era5/own/a.nc", PREFIXES)
    assert (own.login, own.query, "s3cret" in f"{own} {own!r}") == ("me:s3cret", "k=s3cret", False)
    with pytest.raises(InputError, match="reads none"):
        admitted("s3://maps/a.nc", [])
