"""How often the intervals hold the truth, on synthetic runs: `python -m tests.engine.prediction.coverage`."""

from collections import defaultdict

import numpy as np

from ctc_engine.prediction.skill.verification import verify
from ctc_engine.specs.verification import VerificationSpec
from tests.engine.prediction.ensembles import TYPES, Weather

SCORES = "brier", "climatology_skill", "persistence_skill", "hit_rate", "against_skill"


def bounded(weather):
    """Each figure's name, its place, and its value with the two ends."""
    ours, theirs = (weather.packed(weather.members(10, shared)) for shared in (0, 0.5))
    skill = verify(ours, weather.analysed, TYPES, "standard", VerificationSpec(by="type"), theirs)
    for prefix, leads in ("", skill.leads), ("rare type's ", skill.groups[-1].leads):
        for lead in leads:
            for name in SCORES:
                yield prefix + name, lead.lead_days, three(lead, name)
    for lead in skill.leads:
        for tenth in lead.reliability:
            yield "reliability", (lead.lead_days, int(tenth.forecast * 10 + 1e-6)), three(tenth, "observed")


def three(scores, name):
    return [getattr(scores, name + end) for end in ("", "_low", "_high")]


def truth(memory, days):
    """From a record that is longer than any other here, in the calendar's years."""
    return {(name, place): value for name, place, (value, _, _) in bounded(Weather(days, 6, memory, 10**6))}


def coverage(known, days, memory, trials):
    """By figure, the share of the intervals that hold the truth, and the share that were given."""
    held = defaultdict(list)
    for seed in range(trials):
        for name, place, (_, low, high) in bounded(Weather(days, 6, memory, seed)):
            held[name].append(np.nan if low is None else low <= known[name, place] <= high)
    return {
        name: (np.nansum(one) / max(np.isfinite(one).sum(), 1), np.isfinite(one).mean())
        for name, one in held.items()
    }


if __name__ == "__main__":
    for memory in 0.85, 0.93:
        known = truth(memory, 100_000)
        for days in 60, 120, 365, 1095, 2600:
            found = coverage(known, days, memory, 300)
            print(
                memory,
                days,
                *(f"{name} {a:.1%} (given {b:.0%});" for name, (a, b) in found.items()),
                flush=True,
            )
