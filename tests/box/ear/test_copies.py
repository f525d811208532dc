import pytest

from banwu.box.ear.barred.copies import sounds_like_any
from banwu.music.prints.songprint import print_sound
from tests.tunes import tune


@pytest.mark.parametrize(
    ("seed", "key", "rate", "is_copy"), [(1, 0, 1.0, True), (1, -3, 1.08, True), (2, 0, 1.0, False), (3, 1, 1.0, False)]
)
def test_a_trace_is_known_for_a_copy_in_another_key_and_tempo_and_a_strangers_is_not(seed, key, rate, is_copy):
    (trace,) = print_sound([tune(seed, 45, key, rate)]).traces
    assert sounds_like_any(trace, {"anthem": print_sound([tune(1, 45)])}) == is_copy
