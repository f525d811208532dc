import os
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from banwu import Brief, choreograph, export, load_dance
from banwu.box.workers import long_dances
from banwu.box.workers.long_dances import compress_if_long, load_cached, save_cached, suffix_for
from banwu.choreo import long_tracks
from banwu.choreo.long_tracks import WINDOW
from banwu.errors import FileError
from banwu.motion import quaternion as q
from banwu.stage.timeline import timeline_of
from banwu.stage.wire import poses_at
from tests.made_up import song
from tests.running_box import running_box, until
from tests.songs import write_song


@pytest.fixture(scope="module")
def dance():
    return choreograph(song(), Brief(dancers=2))


@pytest.fixture(scope="module")
def long(dance):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(long_tracks, "LONG", 0)
        return compress_if_long(dance)


def assert_alike(a, b):
    assert q.angle_between(a.rotations, b.rotations).max() < 0.003
    assert_allclose(a.hips, b.hips, atol=0.001)
    assert_allclose(a.channels, b.channels, atol=0.006)


def test_a_usual_dance_is_left_as_it_is(dance):
    assert compress_if_long(dance) is dance


def test_a_compressed_dance_is_small_and_gives_the_same_poses_across_windows_and_beyond_its_ends(dance, long):
    assert len(pickle.dumps(long)) < len(pickle.dumps(dance)) / 5
    for time in (-1, 0, *(WINDOW + np.arange(-1.5, 2, 0.5)) / dance.fps, dance.duration, dance.duration + 9):
        assert_alike(poses_at(long, time), poses_at(dance, time))
    assert_alike(long.dancers[1], dance.dancers[1])


def test_a_compressed_dance_can_be_sent_to_a_worker_and_changed_from_a_bar(dance, long):
    changed = (
        choreograph(song(), Brief(dancers=2, seed=1), keep=(kept, 10))
        for kept in (dance, pickle.loads(pickle.dumps(long)))
    )
    assert_alike(*(each.dancers[0][: 10 * dance.fps] for each in changed))


def test_a_compressed_dance_comes_back_from_the_cache_unless_it_is_damaged(long, tmp_path):
    save_cached(long, path := tmp_path / f"a{suffix_for(long)}")
    loaded = load_cached(path)
    assert timeline_of(loaded, 0) == timeline_of(long, 0)
    assert [list(track.windows) for track in loaded.dancers] == [list(track.windows) for track in long.dancers]
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(FileError):
        load_cached(path)


@pytest.mark.parametrize("size", [0, 5, 4000])
def test_a_cached_dance_that_is_cut_short_is_refused(long, tmp_path, size):
    save_cached(long, path := tmp_path / f"a{suffix_for(long)}")
    os.truncate(path, size)
    with pytest.raises(FileError):
        load_cached(path)


def test_a_dance_plays_on_and_can_be_exported_after_its_cache_file_is_deleted(dance, long, tmp_path):
    save_cached(long, path := tmp_path / f"a{suffix_for(long)}")
    loaded = load_cached(path)
    path.unlink()
    assert_alike(poses_at(loaded, 50), poses_at(dance, 50))
    export(pickle.loads(pickle.dumps(loaded)), tmp_path / "out.dance")
    assert load_dance(tmp_path / "out.dance").plan == dance.plan


def test_the_dancers_hold_still_where_the_disk_fails_under_a_playing_dance(long, tmp_path):
    save_cached(long, path := tmp_path / f"a{suffix_for(long)}")
    loaded = load_cached(path)
    os.truncate(path, 0)
    assert_alike(poses_at(loaded, 50), poses_at(long, WINDOW / long.fps))


def test_a_box_dances_a_long_song_for_seven_and_follows_a_change_of_style(tmp_path):
    path = write_song(tmp_path / "songs" / "long.wav", seconds=270)
    with running_box(tmp_path, settings="dancers = 7") as box, box.subscribe() as renderer:
        song = box.dance(path, 200)
        assert until(lambda: list(box.state.glob(f"cache/*{long_dances.COMPRESSED}")))
        renderer.next("state", mode="dancing")
        assert len(renderer.next("frame", song=song["id"])["dancers"]) == 7
        box.patch("/api/settings", style="rap")
        renderer.next("state", mode="dancing", style="rap")
