import pytest

from ctc_engine.errors import InputError
from ctc_engine.readers.formats.grib import is_grib
from tests.engine.readers.files import assert_holds
from tests.engine.readers.formats.grib.messages import MAP, both_editions, message, stacks

OTHER_BYTES = {
    "binary": bytes(range(255, -1, -1)) * 40,
    "zeros": bytes(2**21),
    "text": b"GRIB inventory\n" + b"12:1777790:d=2001010100:PRMSL\n" * 300 + b"END OF GRIB\n",
}


@both_editions
@pytest.mark.parametrize("other", OTHER_BYTES.values(), ids=OTHER_BYTES)
def test_bytes_around_whole_messages_are_passed_over(files, save, edition, other):
    first, second = (message(MAP + day, day=day, edition=edition) for day in (1, 2))
    assert_holds(files.read(save(first, other)), [(MAP + 1) / 100])
    assert_holds(files.read(save(other, first, other, second, other)), [(MAP + 1) / 100, (MAP + 2) / 100])
    for broken in second[:60], second[:-1], b"XXXX" + second[4:]:
        for pieces in (first, other, broken), (first, broken, other), (other, broken, other, first):
            with pytest.raises(InputError, match="truncated"):
                files.read(save(*pieces))


def test_a_message_is_found_wherever_it_lies_across_two_reads(save):
    one = message()
    (stack,) = stacks(save(*(bytes(gap) + one for gap in range(485, 520))))
    assert len(stack.times) == 35


@both_editions
def test_grib_is_known_by_a_message_and_not_by_the_word(save, edition):
    one = message(edition=edition)
    assert all(is_grib(save(other, one)) for other in OTHER_BYTES.values())
    assert not any(is_grib(save(other)) for other in [*OTHER_BYTES.values(), b""])
    assert all(is_grib(save(broken)) for broken in (one[:4], one[:7], one[:7] + b"\7" + one[8:]))
