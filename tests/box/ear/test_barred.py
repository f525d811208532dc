"""`never_dance` on a box that knows a song only by its sound."""

import json

import numpy as np
import pytest

from banwu import load_dance
from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.store import Store
from banwu.box.ear.barred import gathering
from banwu.box.ear.barred.references import FILE_NAME, load_references
from banwu.box.ear.learning.learnt_file import learnt_folder
from banwu.box.songs.scan import scan
from banwu.box.state.settings_file import SettingsFile
from banwu.music.identity import song_id
from banwu.music.synth.instruments import RATE
from tests.box.ear.learnt import follow, learn_from
from tests.box.ear.virtual_card import VirtualCard
from tests.command_line import invoke
from tests.running_box import running_box, until
from tests.songs import song_samples, write_audio
from tests.tunes import as_track


@pytest.fixture(scope="module")
def anthem():
    return song_samples(seconds=48)


def gather(state, songs, *entries):
    """The ids of the songs that are looked out for, and the problems."""
    catalogue = Catalogue(state, [songs, learnt_folder(state)])
    scan(catalogue, songs, settle=0)
    problems = gathering.gather_references(catalogue, Store(state), entries, SettingsFile(state).config.player)
    return [reference.song for reference in load_references(state)], [problem.what for problem in problems]


def test_text_bars_the_recordings_that_it_names_before_precompute_reaches_them(state, songs):
    barred = write_audio(songs / "中華人民共和國國歌.flac", as_track(1, 5))
    write_audio(songs / "晴天.flac", as_track(2, 5))
    looked_for, (problem,) = gather(state, songs, "国歌", "dirge")
    assert looked_for == [song_id(barred)]
    assert '"dirge" cannot work by ear' in problem
    assert gather(state, songs) == ([], [])


def test_a_named_file_goes_on_barring_when_its_stick_is_taken_away(state, songs, tmp_path):
    file = write_audio(tmp_path / "stick/anthem.flac", as_track(1, 5))
    gathered = gather(state, songs, str(file), "anthem")
    assert gathered == ([song_id(file)], [])
    file.unlink()
    assert gather(state, songs, str(file), "anthem") == gathered


def test_a_file_that_is_no_recording_is_named_and_the_others_still_bar(state, songs, tmp_path):
    good = write_audio(tmp_path / "good.flac", as_track(1, 5))
    (tmp_path / "bad.mp3").write_text("no sound")
    (state / FILE_NAME).write_text("damaged")
    looked_for, problems = gather(state, songs, str(tmp_path / "bad.mp3"), str(good), "/gone.mp3")
    assert looked_for == [song_id(good)]
    assert "bad.mp3" in problems[0]
    assert "/gone.mp3" in problems[-1]


def test_past_the_limit_each_entry_has_its_turn_and_the_box_says_so(state, songs, monkeypatch):
    monkeypatch.setattr(gathering, "MOST_MINUTES", 0.15)
    first, *_, last = (write_audio(songs / f"{name}.flac", as_track(ord(name[-1]), 5)) for name in ("xa", "xb", "yc"))
    assert gather(state, songs, "x", "yc") == ([song_id(first), song_id(last)], [gathering.TOO_MANY.what])


def test_a_learnt_song_is_looked_out_for_under_its_first_id_until_it_is_forgotten(state, songs):
    song = song_samples(seconds=70)
    learn_from(state, ("live", song[: 50 * RATE]))
    (first,) = follow(state)
    learn_from(state, ("known", song, first.id))
    (fuller,) = follow(state)
    assert gather(state, songs, first.id) == ([fuller.id], [])
    fuller.path.unlink()
    follow(state)
    assert gather(state, songs, first.id) == ([], [])


def test_a_song_that_was_learnt_before_its_file_came_is_barred_by_the_files_title(state, songs, tmp_path, anthem):
    learn_from(state, ("live", anthem))
    follow(state)
    write_audio(songs / "国歌.flac", anthem)
    scan(Catalogue(state, [songs]), songs, settle=0)  # and it is not heard, so only the learnt song can be found
    (state / "banwu.toml").write_text('never_dance = ["国歌"]', "utf-8")
    evening = write_audio(tmp_path / "evening.wav", anthem[: 9 * RATE])
    result = invoke("listen", evening, "--json", "-o", tmp_path / "seen.dance", "--state", state)
    lines = [json.loads(line) for line in result.output.splitlines()]
    assert lines[-1]["path"].endswith(".heard")
    assert all(line["barred"] for line in lines[40:])
    counts = [count for choice in load_dance(tmp_path / "seen.dance").plan for count in choice.counts]
    assert max(counts, default=0) < 4


def test_doctor_says_which_text_cannot_work_on_a_box_that_only_listens(state):
    (state / "banwu.toml").write_text('never_dance = ["dirge"]\n[player]\nlisten = "line"')
    assert '"dirge" cannot work by ear' in invoke("doctor", "--state", state).output
    assert not (state / "catalogue.sqlite").exists()


def test_a_running_box_rests_through_a_reference_that_it_meets_halfway(program, tmp_path, anthem):
    program("aplay")  # with ALSA, a sound card can be a pipe
    file = write_audio(tmp_path / "elsewhere/anthem.mp3", anthem)
    with (
        VirtualCard(tmp_path) as card,
        running_box(tmp_path, settings="[player]\nlisten = 'line'", env=card.environment) as box,
        box.subscribe() as renderer,
    ):
        card.plug_in()
        box.patch("/api/settings", never_dance=[str(file), "dirge"])
        assert "dirge" in until(lambda: box.problems().get("settings"))
        until(lambda: box.get("/api/status")["listening"]["silent"])
        card.play(np.tile(anthem[20 * RATE :], (3, 1)), RATE)
        assert renderer.next("state", mode="resting", by_ear="live")["song"] is None
        box.patch("/api/settings", never_dance=[])
        renderer.next("state", mode="dancing", by_ear="live")
