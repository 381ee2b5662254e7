import eccodes
import numpy as np
import pytest

from ctc_engine.errors import InputError
from tests.engine.readers.files import assert_holds
from tests.engine.readers.formats.grib.messages import MAP, both_editions, joined, message


@both_editions
def test_a_file_cut_anywhere_within_a_message_is_refused(files, save, edition):
    whole = message(edition=edition)
    for kept in (2, 4, 10, 14, 60, len(whole) - 20, len(whole) - 1):
        with pytest.raises(InputError, match="truncated"):
            files.read(save(whole, message(day=2, edition=edition)[:kept]))


@both_editions
def test_damage_between_whole_messages_is_refused_and_padding_is_not(files, save, edition):
    first, second, third = (message(day=day, edition=edition) for day in (1, 2, 3))
    for broken in (b"\0" * 4 + second[4:], second[:-4] + b"\0" * 4, second[:90], second[:6], second[-4:]):
        with pytest.raises(InputError, match="damaged"):
            files.read(save(first, broken, third))
    assert len(files.read(save(first, b"\0" * 100, second, b"\0" * 7)).dates) == 2


def test_a_section_of_the_wrong_length_is_refused(files, save):
    whole, at = message(), 16
    while at < len(whole) - 4:
        for octet in (at, at + 3):
            source = save(whole[:octet], b"\xd5", whole[octet + 1 :])
            files.refuse("unreadable_file", "do not add up", source)
        at += int.from_bytes(whole[at : at + 4])


@both_editions
def test_bulletins_are_read_past_their_headings(files, save, edition):
    heading = b"\x01\r\r\n001 \r\r\nHPXA89 ECMF 010000\r\r\n"
    source = save(*(heading + message(day=day, edition=edition) for day in (1, 2)))
    assert_holds(files.read(source), [MAP / 100] * 2)


def test_a_later_field_of_a_message_may_use_an_earlier_ones_bitmap(files, save):
    def with_hole(step):
        return message(np.where(MAP[1, 2] == MAP, 9999, MAP + step), step=step, bitmapPresent=1)

    def borrowing(encoded):
        at = 16
        while encoded[at + 4] != 6:
            at += int.from_bytes(encoded[at : at + 4])
        return (
            encoded[:at] + (6).to_bytes(4) + b"\6\xfe" + encoded[at + int.from_bytes(encoded[at : at + 4]) :]
        )

    field = files.read(save(joined(with_hole(0), borrowing(with_hole(24)), borrowing(with_hole(48)))))
    assert_holds(field, [np.where(MAP[1, 2] == MAP, np.nan, MAP + step) / 100 for step in (0, 24, 48)])


def test_eccodes_is_built_for_the_threads_that_decode():
    assert "ECCODES_THREADS" in eccodes.codes_get_features(eccodes.CODES_FEATURES_ENABLED)
