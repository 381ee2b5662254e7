"""Sources at addresses: a file becomes a temporary copy, and a Zarr store an open connection."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ctc_engine import progress
from ctc_engine.readers.maps import Source
from ctc_engine.specs.dataset import Limits

_SHARE = 0.5
"""Of the progress, for downloading files. A store's chunks come later, as its values are read."""


@contextmanager
def fetched(sources: Sequence[Source], limits: Limits) -> Iterator[list[Source]]:
    """The sources, with none left that is only an address. They can be read until this is left."""
    if not (addresses := list(dict.fromkeys(source.address for source in sources if source.address))):
        yield list(sources)
        return
    from ctc_engine.remote.fetching import Fetcher  # Local files need not wait for httpx.

    share = 0 if all(address.suggests_store for address in addresses) else _SHARE
    with Fetcher(limits) as fetcher:
        with progress.stage("downloading", 0, share):
            found = {address: fetcher.fetch(address) for address in progress.steps(addresses)}

        def at_hand(source: Source) -> Source:
            if source.address is None:
                return source
            if isinstance(one := found[source.address], Path):
                return Source(one, source.name)
            return replace(source, address=None, store=one)

        with progress.stage("", share, 1):
            yield list(map(at_hand, sources))
