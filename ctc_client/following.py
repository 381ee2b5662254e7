"""A classification through time: its past runs, its systems and its feed of updates."""

import io
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ctc_client import addresses, encoding
from ctc_client.addresses import Reference
from ctc_client.encoding import When
from ctc_client.results import Instant, Results, _frame, _runs

if TYPE_CHECKING:
    import pandas as pd


class Following(Results):
    """`start` and `end` bound the runs' starts, by a date or a time. `valid` keeps one day of each run."""

    def history(
        self,
        classification: Reference,
        system: str | None = None,
        start: When | None = None,
        end: When | None = None,
        *,
        valid: When | None = None,
        as_of: Instant = None,
    ) -> "pd.DataFrame":
        """The runs in force, by system, start and date, with each type's probability."""
        found = list(self.list("runs", of=classification, **_query(system, start, end, valid, as_of)))[::-1]
        frame = _runs(found).assign(system=[run["system"] for run in found for _ in run["days"]])
        return frame.set_index("system", append=True).reorder_levels(["system", "start", "date"])

    def members(
        self,
        classification: Reference,
        system: str | None = None,
        start: When | None = None,
        end: When | None = None,
        *,
        valid: When | None = None,
        as_of: Instant = None,
    ) -> "pd.DataFrame":
        """The same runs in long form: a row for each day and member, with its type and any regime indices."""
        import pandas as pd

        query = _query(system, start, end, valid, as_of)
        text = self._content(addresses.under(classification, "runs"), format="csv", **query)
        words = dict.fromkeys(["system", "name", "typed_by"], "str")
        frame = pd.read_csv(io.BytesIO(text), dtype=words, keep_default_na=False, na_values=[""])
        # Less the apostrophe that keeps a spreadsheet from running it.
        return frame.assign(name=frame["name"].str.replace(r"^'(?=[=+@-])", "", regex=True))

    def systems(self, classification: Reference, *, as_of: Instant = None) -> "pd.DataFrame":
        """Each system's newest run and its age, and which is preferred."""
        return _frame(self._read(classification, "systems", as_of=as_of)["items"], "system")

    def set_systems(self, classification: Reference, systems: Sequence[str] | None) -> None:
        """Their order of preference. With None, the current system with the most members leads."""
        self.request("PATCH", addresses.under(classification), {"systems": systems})

    def alias_history(self, name: str) -> "pd.DataFrame":
        """Each classification that it has named, oldest first."""
        return _frame(self.request("GET", addresses.path("aliases", name, "history"))["items"])

    def updates(
        self, classification: Reference, since: str | None = None, *, follow: bool = False
    ) -> Iterator[dict[str, Any]]:
        """Each change, in order: from the first, from `"now"`, or after an item's `cursor`.

        It ends once it has caught up. With `follow` it waits for more, for good.
        """
        wait = 0  # The first answer comes at once, so that a retry never takes `now` for a later time.
        while True:
            page = self._read(classification, "updates", since=since, wait=wait)
            yield from page["items"]
            if not (page["items"] or follow):
                return
            since, wait = page["next"], 30 * follow


def _query(
    system: str | None, start: When | None, end: When | None, valid: When | None, as_of: Instant
) -> dict[str, str | None]:
    bounds = {name: encoding.run_start(when) for name, when in {"start": start, "end": end}.items() if when}
    return {"system": system, "valid": encoding.day(valid), "as_of": encoding.instant(as_of), **bounds}
