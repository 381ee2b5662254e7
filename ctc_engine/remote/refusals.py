"""Why a request failed, in our own words: a library's or a server's may quote a credential."""

import httpx

from ctc_engine.errors import InputError

DENIED = 401, 403


class Refused(InputError):
    """The server answered, and said no. A server may say that of a name that it lacks."""


def of_status(status: int) -> Refused:
    if status in DENIED:
        return Refused(
            "access_denied",
            f"Its server answered {_words(status)}. Check the address and the credentials. A bucket that may "
            "not be listed answers so for what it lacks too, which cannot be told from a refusal.",
        )
    return Refused("download_failed", f"Its server answered {_words(status)}. Check the address.")


def of_failure(error: httpx.HTTPError, attempts: int) -> InputError:
    if isinstance(error, httpx.HTTPStatusError):
        cause = f"answered {_words(error.response.status_code)}"
    elif isinstance(error, httpx.ConnectError):
        cause = f"could not be reached ({error})"  # The system's words, of a name, a port or a certificate.
    else:
        cause = "did not answer in time" if isinstance(error, httpx.TimeoutException) else "broke off"
    return InputError(
        "download_failed", f"After {attempts} attempts, its server {cause}. Check the address, or try later."
    )


def unusable_credentials(cloud: str, error: Exception) -> Refused:
    return Refused(
        "access_denied",
        f"The {cloud} settings or credentials in the environment cannot be used ({type(error).__name__}). "
        "Mend or renew them.",
    )


def _words(status: int) -> str:
    return f"{status} {httpx.codes.get_reason_phrase(status)}".strip()
