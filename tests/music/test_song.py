from itertools import pairwise

import numpy as np
import pytest

from banwu.music.hearing.hear import Hearing
from banwu.music.labels import Labels, Mark
from banwu.music.song import analyze, listen
from banwu.music.synth import demo_song
from banwu.music.synth.instruments import RATE, pad
from tests.songs import write_audio, write_song

STARTS = demo_song.starts(demo_song.FORM, demo_song.BPM)
BEAT = 60 / demo_song.BPM


@pytest.fixture(scope="module")
def song(tmp_path_factory):
    return demo_song.write_demo_song(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="module")
def hearing(song):
    return listen(song)


@pytest.fixture(scope="module")
def analysis(song, hearing):
    return analyze(song, hearing=hearing)


def assert_whole(analysis):
    """What `Analysis` promises a choreographer."""
    bars, sections = analysis.bars, analysis.sections
    assert all(np.all(np.diff([*bar.beats, bar.end]) > 0) and len(bar.accents) == 2 * len(bar.beats) for bar in bars)
    assert all(one.end <= other.start for one, other in pairwise(bars))
    assert all(0 <= bar.energy <= 1 and bar.break_at in (None, *range(len(bar.beats))) for bar in bars)
    assert [np.linalg.norm(bar.embedding) for bar in bars] == pytest.approx([1] * len(bars), abs=1e-3)
    assert [0, *(each.end for each in sections)] == [*(each.start for each in sections), analysis.duration]
    assert {each.start for each in sections[1:]} <= {bar.start for bar in bars[1:]}
    assert bars[-1].end <= analysis.duration


def test_the_demo_song_is_heard_as_it_was_written(analysis):
    assert_whole(analysis)
    assert (analysis.meter, analysis.tempo, analysis.warnings) == ("4/4", pytest.approx(demo_song.BPM, abs=1), ())
    assert [each.label for each in analysis.sections] == [part.label for part in demo_song.FORM]
    assert [each.start for each in analysis.sections[1:]] == pytest.approx(STARTS[1:-1], abs=0.05)
    assert [each.theme for each in analysis.sections] == [0, 1, 2, 1, 2, 3, 2, 4]
    assert analysis.lyrics[5].text == "你来唱歌我来伴舞"


def test_its_choruses_and_verses_are_found_without_its_lyrics(song, hearing):
    sections = analyze(song.with_name("alone.wav"), hearing=hearing).sections
    choruses = [each for each in sections if each.label == "chorus"]
    assert [each.start for each in choruses] == pytest.approx(STARTS[[2, 4, 6]], abs=0.05)
    assert len({each.theme for each in choruses}) == 1
    assert [each.label for each in sections[:4]] == ["intro", "verse", "chorus", "verse"]


def test_breaks_are_where_the_band_stops_and_nowhere_else(analysis):
    breaks = [bar.beats[bar.break_at] for bar in analysis.bars if bar.break_at is not None]
    assert breaks == pytest.approx(STARTS[[2, 6]] - 2 * BEAT, abs=0.05)


def test_energy_follows_the_band(analysis):
    intro, verse, chorus = (
        np.mean([bar.energy for bar in analysis.bars if each.start <= bar.start < each.end])
        for each in analysis.sections[:3]
    )
    assert intro + 0.1 < verse < chorus - 0.3


def test_accents_fall_on_the_drums(analysis):
    accents = np.mean([bar.accents for bar in analysis.bars[4:11]], axis=0)
    assert accents[::2].min() > accents[1::2].max()


def test_a_stored_hearing_gives_the_same_analysis(song, hearing, analysis):
    assert analyze(song, hearing=Hearing.from_bytes(hearing.to_bytes())).summary() == analysis.summary()


def test_labels_outrank_the_models(song, hearing):
    def labelled(**labels):
        assert_whole(analysis := analyze(song, hearing=hearing, labels=Labels(**labels)))
        return analysis

    assert (labelled(style="tender").style, len(set(labelled(style="rap").styles))) == ("tender", 5)
    for factor in (0.5, 2):
        beats = labelled(tempo=demo_song.BPM * factor).beats
        assert np.median(np.diff(beats)) == pytest.approx(BEAT / factor, abs=0.02)
    assert np.median([len(bar.beats) for bar in labelled(meter="3/4").bars]) == 3
    assert np.abs(np.array(labelled(downbeat=STARTS[2] + BEAT + 0.1).downbeats) - STARTS[4] - BEAT).min() < 0.05


def test_marked_sections_move_to_bar_lines_and_outrank_the_lyrics(song, hearing):
    marks = (Mark(8, "chorus"), Mark(22, "bridge"), Mark(53, "chorus"), Mark(500, "outro"))
    sections = analyze(song, hearing=hearing, labels=Labels(sections=marks)).sections
    assert [(each.label, each.theme) for each in sections] == [
        ("intro", 0),
        ("chorus", 1),
        ("bridge", 2),
        ("chorus", 1),
    ]
    assert [each.start for each in sections] == pytest.approx([0, *STARTS[[1, 2, 4]]], abs=0.05)


def test_a_drone_has_no_beat_and_still_has_bars(tmp_path):
    drone = sum(pad(pitch, 30.0, 3) for pitch in (48, 55, 64)) * 8000
    analysis = analyze(write_audio(tmp_path / "drone.wav", np.column_stack([drone, drone]).astype(np.int16)))
    assert_whole(analysis)
    assert (analysis.tempo, analysis.beats) == (0, [])
    assert set(analysis.styles[:2]) == {"lyrical", "tender"}
    assert sum(bar.end - bar.start for bar in analysis.bars) > 25


@pytest.mark.parametrize("seconds", [0.5, 1, 3, 9, 17])
def test_a_song_of_any_shortness_is_analysed(tmp_path, seconds):
    song = write_song(tmp_path / "short.wav", seconds=seconds)
    song.with_suffix(".lrc").write_text("[00:00.25]a word")
    assert_whole(analysis := analyze(song))
    assert {each.label for each in analysis.sections} & {"verse", "chorus"}


def test_each_song_of_a_medley_has_a_chorus_of_its_own(tmp_path):
    songs = [demo_song.perform(demo_song.FORM[:5] * 2, bpm, key=key) for bpm, key in ((100, 0), (124, 5), (108, -2))]
    analysis = analyze(write_audio(tmp_path / "medley.wav", np.concatenate(songs)))
    assert_whole(analysis)
    edges = np.cumsum([0, *map(len, songs)]) / RATE
    themes = [
        {each.theme for each in analysis.sections if each.label == "chorus" and start < each.start + 5 < end}
        for start, end in pairwise(edges)
    ]
    assert all(themes)
    assert not themes[0] & themes[2]
