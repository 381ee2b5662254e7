import pytest

from ctc_engine.readers import read_runs
from tests.engine.readers.files import assert_holds
from tests.engine.readers.formats.grib.messages import (
    MAP,
    NEW_YEAR,
    both_editions,
    coded,
    coded_1,
    extended,
    member,
    message,
    stacks,
)


@both_editions
def test_an_unnumbered_control_in_its_own_file_is_member_0_once(save, edition):
    steps = (0, 24)
    control = save(*(message(MAP + s, edition=edition, marsClass="od", marsType="fc", step=s) for s in steps))
    others = [member(number, step, edition=edition) for number in (2, 1) for step in steps]
    assert [(stack.member, stack.start) for stack in stacks(control)] == [(None, NEW_YEAR)]
    for extra in [], [member(0, step, edition=edition) for step in steps]:
        (run,) = read_runs([save(*others, *extra), control])
        assert (run.start, sorted(run.members)) == ("2001-01-01T00:00", [0, 1, 2])
        for number, field in run.members.items():
            assert_holds(field, [(MAP + step) / 100 + number for step in steps])


def test_a_member_may_lack_a_day(save):
    (run,) = read_runs([save(member(0, 0), member(0, 24), member(1, 0))])
    assert [len(run.members[number].dates) for number in (0, 1)] == [2, 1]


@both_editions
def test_the_ensemble_mean_and_spread_are_never_members(files, save, edition):
    if edition == 1:
        summaries = [member(0, 0, MAP + 7, "em", 1), member(0, 0, MAP / 500, "es", 1)]
    else:
        template = {"productDefinitionTemplateNumber": 2}
        summaries = [message(v, before=template, derivedForecast=n) for v, n in [(MAP, 0), (MAP / 500, 4)]]
    (run,) = read_runs([save(*summaries, member(1, 0, edition=edition), member(2, 0, edition=edition))])
    assert sorted(run.members) == [1, 2]
    files.refuse("no_variable", "mean or the spread", save(*summaries))


def test_members_alike_in_all_but_number_keep_their_own_values(save):
    (run,) = read_runs([save(*(member(number, 0, MAP + number) for number in (3, 0, 200, 1)))])
    assert sorted(run.members) == [0, 1, 3, 200]
    for number, field in run.members.items():
        assert_holds(field, [(MAP + number) / 100])


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize("form", ["template 1", "template 117", "NCEP's GRIB 1"])
def test_the_halves_of_a_pair_are_two_members(files, save, form, apart):
    def one(kind, number, values):
        if form.startswith("NCEP"):
            return extended(coded_1(values, 2, 102, centre=7, subCentre=2), 1, kind, number or 2, 1, 255)
        keys = {
            "typeOfEnsembleForecast": kind,
            "perturbationNumber": number,
            "numberOfForecastsInEnsemble": 5,
        }
        return coded(values, 3, 1, 101, centre=34, template=int(form.split()[1]), **keys)

    expected = {0: (1, 0), 1001: (2, 1), 1: (3, 1), 1002: (2, 2), 2: (3, 2)}
    held = [one(*codes, MAP + number) for number, codes in expected.items()]
    sources = list(map(save, held)) if apart else [save(*held)]
    (run,) = read_runs(sources)
    assert sorted(run.members) == sorted(expected)
    for number, field in run.members.items():
        assert_holds(field, [(MAP + number) / 100])
    assert_holds(files.read(*sources, member=1002), [(MAP + 1002) / 100])


def test_members_that_mars_numbers_keep_their_numbers_whatever_their_sign(save):
    (run,) = read_runs([save(*(member(n, 0, typeOfEnsembleForecast=2 + n % 2) for n in (1, 2)))])
    assert sorted(run.members) == [1, 2]


@pytest.mark.parametrize("octets", [(5, 0, 1), (4, 1, 1), (3, 1, 11)])
def test_nceps_grib_1_means_clusters_and_spreads_are_no_members(files, save, octets):
    plain = coded_1(MAP, 2, 102, centre=7, subCentre=2)
    files.refuse("no_variable", "give the members", save(extended(plain, 1, *octets, 255)))
    # A section long enough for probabilities need hold none.
    assert_holds(files.read(save(extended(plain, 1, 3, 1, 1, 255, *bytes(41)))), [MAP / 100])
