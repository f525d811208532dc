from dataclasses import replace

import msgspec
import numpy as np
import pytest

from banwu.choreo.baking.bake import bake
from banwu.choreo.brief import Brief
from banwu.choreo.choreographer import choreograph
from banwu.choreo.plan import Plan, joined, lay
from banwu.choreo.planning.poses import standing
from banwu.errors import FileError
from banwu.importing.music import music_of
from banwu.library.capture.counted_motion import CountedMotion
from banwu.library.capture.importer import import_capture
from banwu.library.capture.request import PinRequest, Request
from banwu.library.clip_file import load_clip, save_clip
from banwu.library.generated import LibraryWithPhrases
from banwu.library.move import FILL_DURATIONS, FRAMES_PER_COUNT
from banwu.library.pack import STARTER, load_pack, load_packs
from banwu.motion import quaternion as q
from banwu.motion.formats.reading import read_captures
from banwu.motion.kinematics import forward
from banwu.motion.legs import solve
from banwu.motion.placing import expanded, headings
from banwu.terms import SELECTORS
from tests.body import Body
from tests.importing.capture_files import TEMPO, imported, track, write_positions
from tests.judging import verdict
from tests.made_up import embedding, song

ITS_SONG = song("verse:4 chorus:8", TEMPO)
MUSIC = music_of(ITS_SONG, "hit")


def pack(folder, capture, **request):
    folder.mkdir(exist_ok=True)
    save_clip(imported(capture, **request).clip, folder / f"{capture.stem}.clip")
    return load_pack(folder)


def test_a_capture_is_cut_on_its_music_s_bars_and_phrases_with_their_embeddings(tmp_path, capture):
    library = pack(tmp_path, capture, music=MUSIC)
    verse, chorus = library["capture-bars1-4"], library["capture-bars5-12"]
    assert (verse.counts, chorus.counts, verse.model) == (16, 32, "made-up")
    assert ("verse" in verse.sections, "verse" in chorus.sections, "chorus" in chorus.sections) == (True, False, True)
    np.testing.assert_allclose(chorus.embedding, embedding("energetic", 0.9), atol=0.001)
    assert {move.counts * 60 / TEMPO for move in library.moves if move.role == "fill"} >= {20, 10, 5, 2, 1}
    assert {move.name.split("-")[1].split("s")[0] for move in library.moves if move.role == "fill"} == set(
        map(str, FILL_DURATIONS)
    )
    np.testing.assert_allclose(verse.music_accents, np.concatenate([b.accents for b in ITS_SONG.bars[:4]]), atol=0.01)
    assert len(library.captured_frames) == (4 * 12 + 1) * 16 + 1


def test_every_move_starts_at_the_origin_facing_the_audience(tmp_path):
    def turned_away(places):
        return places[..., ::-1] * (1, 1, -1) + (3, 0, 5)

    library = pack(tmp_path, write_positions(tmp_path / "capture.npz", turned_away))
    for move in library.moves:
        rig = library.rig(move)
        np.testing.assert_allclose(rig.between_feet()[0], 0, atol=0.001)
        assert abs(headings(rig)[16]) < 1


def test_a_capture_that_is_late_against_its_music_is_moved_onto_it(tmp_path):
    late = write_positions(tmp_path / "capture.npz", start=0.15)
    assert imported(late, music=MUSIC).timing.start == pytest.approx(0, abs=0.05)
    assert imported(late, music=MUSIC, start=0.15).timing.start == 0.15


def test_a_tempo_is_estimated_and_said_to_be_a_guess_where_there_is_none(tmp_path):
    def aimless(places):
        pace = np.exp(np.convolve(np.random.default_rng(0).normal(size=len(places)), np.hanning(40) / 5, "same"))
        frames = pace.cumsum() / pace.sum() * (len(places) - 1)
        return np.apply_along_axis(lambda axis: np.interp(frames, np.arange(len(axis)), axis), 0, places)

    steady = imported(write_positions(tmp_path / "capture.npz", fps=27), tempo=None)
    assert steady.timing.tempo == pytest.approx(0.9 * TEMPO, abs=0.5)
    assert "sure)" in steady.notes[-1]
    assert "a guess" in imported(write_positions(tmp_path / "capture.npz", aimless), tempo=None).notes[-1]


def test_a_dancer_who_rushes_and_drags_is_brought_onto_the_counts(tmp_path):
    def loosely(places):
        counts = np.arange(len(places)) / 30 * TEMPO / 60
        frames = np.arange(len(places)) + 0.3 * np.sin(2 * np.pi * counts / 12) * 30 * 60 / TEMPO
        return np.apply_along_axis(lambda axis: np.interp(frames, np.arange(len(axis)), axis), 0, places)

    def speed_on_the_counts(path, **request):
        places = forward(solve(expanded(imported(path, **request).clip.frames)))[0]
        speeds = np.linalg.norm(np.gradient(places, axis=0), axis=-1).mean(1)
        return speeds[::FRAMES_PER_COUNT].mean() / speeds.mean()

    as_danced = {"pins": (PinRequest("hit", "its sound", choruses=False),)}
    strict = speed_on_the_counts(write_positions(tmp_path / "strict.npz"), **as_danced)
    loose = write_positions(tmp_path / "loose.npz", loosely)
    assert speed_on_the_counts(loose, **as_danced) > 1.3 * strict
    assert speed_on_the_counts(loose) < strict


def test_street_dancers_alone_dance_on_the_beat(shared, tmp_path):
    for path in sorted(shared.glob("data/mocap/aistpp-retargeted/*.npz"))[::16]:
        save_clip(import_capture(read_captures(path)[0], path.stem, Request()).clip, tmp_path / f"{path.stem}.clip")
    analysis = song("verse:12 chorus:12", 112)
    assert "beat" not in verdict(choreograph(analysis, Brief(), load_pack(tmp_path)), analysis)[1].values()


@pytest.mark.parametrize(
    ("holds", "refused"), [([(0, 3)], True), ([(0, 3), (16, 18)], False), ([(12, 24)], True)], ids=str
)
def test_arms_held_straight_out_are_a_calibration_pose_unless_the_dance_strikes_it(capture, holds, refused):
    rig = expanded(imported(capture).clip.frames)
    t_pose = standing()
    t_pose.turns[:] = q.IDENTITY
    for first, after in holds:
        rig.values[first * FRAMES_PER_COUNT : after * FRAMES_PER_COUNT] = t_pose.values
    assert CountedMotion.of(rig, TEMPO, {}).faults["it is a calibration pose"].any() == refused


@pytest.mark.parametrize("selector", SELECTORS)
def test_captures_alone_dance_a_whole_song(tmp_path, capture, selector):
    library = pack(tmp_path, capture)
    dance = choreograph(song("silence:4 verse:8 chorus:8", 104), Brief(selector=selector), library)
    assert Body(dance.dancers[0]).faults() == []
    moves = LibraryWithPhrases(library, dance.phrases)
    assert ("fill" in {moves[choice.move].role for choice in dance.plan}) == selector.startswith("fill")


def test_a_routine_is_danced_to_its_own_song_just_as_it_was_captured(tmp_path, capture):
    pack(tmp_path, capture, music=MUSIC, pins=(PinRequest("hit", "its sound", choruses=False),))
    library = load_packs([STARTER, tmp_path])
    pinned, other = (choreograph(ITS_SONG, Brief(song=name, seed=5, dancers=3), library) for name in ("hit", "other"))
    assert {choice.move for choice in pinned.plan if not choice.dancer} == {"capture-song"}
    assert "capture-song" not in {choice.move for choice in other.plan}
    ours, captured = (Body(each).places[:690] for each in (pinned.dancers[0], track()))
    assert np.linalg.norm(ours - ours[:, :1] - captured + captured[:, :1], axis=-1).mean() < 0.03


def test_a_chorus_routine_fills_every_chorus_and_survives_a_change_of_style(tmp_path, capture):
    pack(tmp_path, capture, music=MUSIC, pins=(PinRequest("hit", "its sound", choruses=True),))
    library, analysis = load_packs([STARTER, tmp_path]), song("intro:2 verse:4 chorus:8 verse:4 chorus:12 outro:2")
    dance = choreograph(analysis, Brief(song="hit"), library)
    changed = choreograph(analysis, Brief(song="hit", style="rock"), library, keep=(dance, 7.0))
    choruses = [beat for beat in analysis.beats if 12 <= beat < 28 or 36 <= beat < 60]
    for each in (dance, changed):
        routine = [choice for choice in each.plan if choice.move == "capture-chorus"]
        assert [count for choice in routine for count in choice.counts] == choruses
        assert [choice.start for choice in routine if not choice.first_count] == [12, 36, 52]
        assert Body(each.dancers[0]).faults() == []


def test_a_later_pack_replaces_a_capture_of_the_same_name(tmp_path, capture):
    first, second = (
        pack(tmp_path / "a", capture, styles=("rock",)),
        pack(tmp_path / "b", capture, styles=("rap",), tempo=60),
    )
    stacked = load_packs([tmp_path / "a", tmp_path / "b"])
    assert stacked.moves == second.moves != first.moves


def test_a_second_load_reads_no_clip_and_a_changed_one_is_noticed(tmp_path, capture, monkeypatch):
    first = pack(tmp_path, capture)
    with monkeypatch.context() as patch:
        patch.setattr("banwu.library.clip_file.load_clip", None)
        assert load_pack(tmp_path).version == first.version
    assert pack(tmp_path, capture).version == first.version
    assert pack(tmp_path, capture, artistry=1).version != first.version


def test_a_damaged_or_newer_clip_is_refused_by_name(tmp_path, capture):
    clip, path = imported(capture).clip, tmp_path / "capture.clip"
    save_clip(replace(clip, frames=clip.frames[:100]), path)
    short = path.read_bytes()
    for content, cause in (
        (short, "damaged"),
        (short[:-9], "damaged"),
        (msgspec.msgpack.encode({"format": 2}), "format 2"),
    ):
        path.write_bytes(content)
        with pytest.raises(FileError, match=f"capture.clip: .*{cause}"):
            load_clip(path)


def test_a_capture_that_travels_and_steps_quickly_is_danced_back_without_a_snap(shared):
    (salsa,) = read_captures(shared / "data/mocap/cmu/salsa_61_05.bvh")
    library = import_capture(salsa, "salsa", Request()).clip.library()
    counts = np.arange(1, 17) * 60 / 95
    plan = joined(lay([(library["salsa-bar7"], False), (library["salsa-bar7"], True)], counts.tolist(), ""), 11)
    (track,) = bake(Plan(library, (plan,), 11, "energetic")).dancers
    assert np.linalg.norm(np.diff(forward(track)[0], 3, axis=0), axis=-1).max() / 2 < 0.08
