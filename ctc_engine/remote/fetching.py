"""What an address turns out to be: a file, which is downloaded, or a Zarr store, which stays where it is."""

from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from ctc_engine import progress
from ctc_engine.errors import InputError
from ctc_engine.remote import stores
from ctc_engine.remote.refusals import Refused
from ctc_engine.remote.session import Session
from ctc_engine.remote.stores import Store
from ctc_engine.remote.transfer import Transfer
from ctc_engine.specs.address import Address
from ctc_engine.specs.dataset import Limits


class Fetcher(ExitStack):
    """Counts bytes over all its downloads. When it is closed, they are removed and its stores are shut."""

    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self._session = self.enter_context(closing(Session()))
        folder = Path(self.enter_context(TemporaryDirectory(prefix="ctc-downloads-")))
        self._paths = (folder / str(number) for number in count())
        self._limits, self._bytes = limits, 0

    def fetch(self, address: Address) -> Path | Store:
        try:
            return self._fetch(address)
        except InputError as error:
            raise InputError(error.code, f"{address}: {error.detail}") from None

    def _fetch(self, address: Address) -> Path | Store:
        """The name decides only which is tried first. A folder may answer with a refusal, or with a page."""
        if address.name in stores.ROOTS:
            raise InputError(
                "unsupported_format", f"It is a Zarr store's metadata. Leave out `/{address.name}`."
            )
        refusal = page = None
        for is_store in address.suggests_store, not address.suggests_store:
            try:
                found = stores.find(self._session, address, self._limits) if is_store else self._file(address)
            except Refused as error:
                refusal = refusal or error
                continue
            if isinstance(found, Path) and _is_page(found):
                page = found
            elif found:
                return found
        if refusal and (address.suggests_store or not page):
            raise refusal
        if page:
            raise InputError(
                "unreadable_file",
                "Its server sent a web page, a listing or nothing, and no data. Give the data's own address.",
            )
        hint = "Patterns are not expanded: give each file" if "*" in address.name else "Check the address"
        raise InputError("no_files", f"Its server has no file or Zarr store there. {hint}.")

    def _file(self, address: Address) -> Path | None:
        def watch(done: int, size: int | None) -> None:
            if (total := self._bytes + max(done, size or 0)) > (most := self._limits.max_download_bytes):
                raise InputError(
                    "limit_exceeded",
                    f"With it, the downloads come to at least {total:,} bytes, and the limit "
                    f"`max_download_bytes` is {most:,}. Give fewer or smaller files, or raise the limit.",
                )
            progress.advance(done / size if size else 0)

        with (path := next(self._paths)).open("wb") as out:
            is_there = self._session.copy(address, Transfer(out, None, watch))
            self._bytes += out.tell()
        return path if is_there else None


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        return stores.is_page(file.read(512))
