import numpy as np
import pytest

from banwu.music.prints.song_files import listen_and_print, print_song
from banwu.music.song import listen
from tests.songs import write_audio
from tests.tunes import as_track


@pytest.mark.parametrize("silent_tracks", [0, 1])
def test_one_pass_gives_the_hearing_and_the_print_of_two(tmp_path, silent_tracks):
    sounding = [as_track(1, 6), as_track(2, 6)]
    path = write_audio(tmp_path / "a.mkv", *[np.zeros_like(sounding[0])] * silent_tracks, *sounding)
    hearing, printed = listen_and_print(path)
    assert hearing.to_bytes() == listen(path).to_bytes()
    assert printed.to_stored() == print_song(path).to_stored()
    assert len(printed.traces) == 2
    assert printed.duration == pytest.approx(6, abs=0.2)
