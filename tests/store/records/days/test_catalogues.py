from ctc_store.records import resources
from ctc_store.records.days import catalogues
from ctc_store.records.days.catalogues import read_days


def test_a_large_batch_gives_each_pair_its_own_newest_revision(store):
    dates = [f"{year}-01-01" for year in range(1950, 1990)]
    with store.database.write() as connection:
        ids = [
            resources.submit(connection, "quick", resources.Draft("classification", n, {}, {})) for n in "ab"
        ]
        for id, revision, type, some in (
            (ids[0], 1, 3, dates[:1]),
            (ids[0], 0, 1, dates),
            (ids[1], 0, 2, dates),
        ):
            rows = [(date, type, "final", 1.0, None, False, "", None, None) for date in some]
            catalogues.add_days(connection, id, rows, revision)
        expected = {(ids[0], date): 1 for date in dates} | {(ids[1], date): 2 for date in dates[::2]}
        expected[ids[0], dates[0]] = 3
        found = read_days(connection, [*expected, (ids[1], "2000-01-01")])
    assert {pair: day["type"] for pair, day in found.items()} == expected
