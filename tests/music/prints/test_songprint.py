import msgspec
import numpy as np
import pytest

from banwu.errors import BanwuError
from banwu.music.prints.songprint import Print, print_sound, signs
from tests.tunes import between, tune


@pytest.mark.parametrize("second_seconds", [5, 12, 20])
def test_a_stored_print_reads_back_whatever_the_lengths_of_its_tracks(second_seconds):
    printed = print_sound([between(tune(1), 0, 12)], [between(tune(2), 0, second_seconds)])
    again = Print.from_stored(printed.to_stored())
    assert [trace.tolist() for trace in again.traces] == [trace.tolist() for trace in printed.traces]
    assert again.landmarks.tolist() == printed.landmarks.tolist() != []


def test_a_backing_beside_its_original_takes_less_room_and_keeps_what_sets_it_apart():
    backing = tune(1)
    printed = print_sound([backing + 0.2 * tune(2)], [backing])
    assert len(printed.to_stored().traces) < 1.7 * printed.traces[0].size
    alone, original, kept = (signs(trace, 0, 240) for trace in (*print_sound([backing]).traces, *printed.traces))
    assert np.mean(alone * kept) > max(0.75, np.mean(alone * original) + 0.1)


def test_a_later_track_that_cannot_be_inflated_is_damage():
    stored = print_sound([between(tune(1), 0, 5)]).to_stored()
    with pytest.raises(BanwuError, match="damaged"):
        Print.from_stored(stored._replace(traces=msgspec.msgpack.encode([bytes(8), b"not deflated"])))
