"""What a forecast desk acts on: outlooks, expected impacts, and the systems' skill."""

from typing import TYPE_CHECKING, Any

from ctc_client import addresses, encoding
from ctc_client.addresses import Reference
from ctc_client.encoding import When
from ctc_client.results import Instant, Results

if TYPE_CHECKING:
    import pandas as pd


class Desk(Results):
    """Without a `system`, each call takes the preferred one, which `attrs["system"]` names."""

    def outlook(
        self,
        classification: Reference,
        system: str | None = None,
        *,
        window: int | None = None,
        lasts: int | None = None,
        start: When | None = None,
        as_of: Instant = None,
    ) -> "pd.DataFrame":
        """By window and type, for the run of a `start` or else the newest: shares, chances and changes."""
        query = {
            "system": system,
            "window": window,
            "lasts": lasts,
            "start": start and encoding.run_start(start),
        }
        return _table("types", self._read(classification, "outlook", as_of=as_of, **query))

    def expected_impact(
        self,
        classification: Reference,
        impact: Reference,
        system: str | None = None,
        *,
        window: int | None = None,
        start: When | None = None,
        as_of: Instant = None,
    ) -> "pd.DataFrame":
        """By window and series of an impact: the mean, the quantiles and the chance of its event."""
        query = {"system": system, "window": window, "start": start and encoding.run_start(start)}
        found = self._read(classification, "outlook", as_of=as_of, impact=addresses.id_of(impact), **query)
        return _table("impacts", found)

    def verification(
        self,
        classification: Reference,
        system: str | None = None,
        *,
        start: When | None = None,
        end: When | None = None,
        as_of: Instant = None,
        **query: Any,
    ) -> "pd.DataFrame":
        """Skill by lead, and each lead's `reliability` as a list.

        `query` takes `against`, `season`, `hour`, `type`, `provisional`, and `by`, which leads the index.
        """
        period = encoding.period(start, end)
        found = self._read(classification, "verification", system=system, as_of=as_of, **period, **query)
        leads = [lead for group in found["groups"] or [found] for lead in group["leads"]]
        return _table("scores", found).assign(reliability=[lead["reliability"] for lead in leads])


def _table(name: str, answer: dict[str, Any]) -> "pd.DataFrame":
    from ctc_engine.data.frames import skill_frame

    return skill_frame(name, answer)
