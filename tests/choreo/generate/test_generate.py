import zipfile
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from banwu import BanwuError, Brief, choreograph, export, load_dance, load_pack
from banwu.choreo.choreographer import dance_version
from banwu.choreo.generate import phrases
from banwu.choreo.generate.joints import FRAMES, from_points, rig_of, to_points, traces_of
from banwu.library.generated import LibraryWithPhrases
from banwu.library.pack import GENERATOR, STARTER, load_packs
from banwu.library.starter import starter_moves
from banwu.motion.legs import solve
from banwu.music.hearing.networks import RHYTHM, model_bytes
from banwu.music.style import prototypes
from banwu.terms import STYLES
from models.train.generator.nearest import SAME_BAR, bars_of, nearest
from tests.body import Body, norm
from tests.made_up import song

GENERATE = Brief(selector="generate")
BRIEF_SONG = "verse:8 chorus:8"


def heard_as(analysis, style):
    """With the embeddings that the real style network gives to a style."""
    embedding = prototypes().embeddings[STYLES.index(style), 1]
    bars = tuple(replace(bar, embedding=embedding) for bar in analysis.bars)
    return replace(analysis, bars=bars, prototypes=prototypes())


def names(dance):
    return list(LibraryWithPhrases.alone(dance.phrases).phrases)


def generated_in(dance, section):
    within = (choice for choice in dance.plan if section.start - 0.01 <= choice.start < section.end - 0.01)
    return [(choice.move, choice.mirrored) for choice in within if choice.move in names(dance)]


def apart(one, other):
    """Metres between the joints, about the hips."""
    a, b = (Body(dance.dancers[0]).places for dance in (one, other))
    return norm(a - a[:, :1] - b + b[:, :1]).mean()


@pytest.fixture(scope="module")
def analysis():
    return heard_as(song("intro:2 verse:12 chorus:12 verse:12 chorus:12 outro:2"), "energetic")


@pytest.fixture(scope="module")
def dance(analysis):
    return choreograph(analysis, GENERATE)


def test_the_spline_keeps_a_written_move_to_a_centimetre():
    library = starter_moves()
    rig = library.rig(next(move for move in library.moves if move.role == "dance" and move.frame_count == FRAMES))
    again = rig_of(from_points(to_points(traces_of(rig))))
    assert norm(Body(solve(again)).places - Body(solve(rig)).places).mean() < 0.01


@pytest.mark.parametrize(("meter", "tempo", "counts"), [("4/4", 120, 8), ("3/4", 100, 6), ("3/8", 190, 12)])
def test_most_of_the_dancing_is_generated_in_phrases_of_the_meter(meter, tempo, counts):
    dance = choreograph(song("verse:16 chorus:16", tempo, meter, "lyrical"), GENERATE)
    moves = LibraryWithPhrases(starter_moves(), dance.phrases)
    danced = [moves[choice.move] for choice in dance.plan if moves[choice.move].role == "dance"]
    generated = [move for move in danced if move.family == "generated"]
    assert {move.counts for move in generated} == {counts}
    assert len(generated) >= 0.7 * len(danced)  # `bars` dances a phrase for which every draft fails


def test_its_bars_are_not_the_librarys(dance):
    made, known = (
        [bars_of(moves.rig(move), move.counts // move.every) for move in moves.moves if move.role == "dance"]
        for moves in (LibraryWithPhrases.alone(dance.phrases), starter_moves())
    )
    assert nearest(np.concatenate(known[:5]), known).max() < 0.005
    assert np.median(nearest(np.concatenate(made), known)) > SAME_BAR


def test_it_is_as_lively_as_the_library_and_the_chorus_is_bigger(analysis, dance):
    body = Body(dance.dancers[0])
    verse, chorus = (body.speed(section.start, section.end) for section in dance.sections[1:3])
    assert chorus > 1.25 * verse
    assert body.speed() > 0.7 * Body(choreograph(analysis).dancers[0]).speed()


def test_a_phrase_is_answered_a_chorus_returns_and_a_verse_is_mirrored(dance):
    verse, chorus, verse_again, chorus_again = (generated_in(dance, section) for section in dance.sections[1:5])
    assert chorus[1::2] == [(name, not mirrored) for name, mirrored in chorus[::2]]
    assert len({name for name, _ in chorus}) == 3
    assert chorus_again == chorus
    assert verse_again == [(name, not mirrored) for name, mirrored in verse]


def test_the_same_music_gives_the_same_dance_and_other_embeddings_another(analysis, dance):
    assert_array_equal(choreograph(analysis, GENERATE).dancers[0].rotations, dance.dancers[0].rotations)
    assert apart(choreograph(heard_as(analysis, "tender"), GENERATE), dance) > 0.03


def test_a_banned_phrase_is_not_danced(analysis, dance):
    again = choreograph(analysis, Brief(selector="generate", banned=tuple(names(dance))))
    assert again.phrases
    assert not set(names(again)) & set(names(dance))


@pytest.mark.parametrize("selector", ["bars", "generate"])
def test_a_stored_dance_is_planned_again_with_its_phrases_kept(analysis, dance, tmp_path, selector):
    export(dance, tmp_path / "a.dance")
    stored = load_dance(tmp_path / "a.dance")
    assert stored.phrases == dance.phrases
    changed = choreograph(analysis, Brief(selector=selector, style="rap", dancers=2), keep=(stored, 33.0))
    assert_allclose(Body(changed.dancers[0]).places[:990], Body(stored.dancers[0]).places[:990], atol=1e-5)
    assert Body(changed.dancers[0]).faults() == []
    assert not {name for name, _ in generated_in(changed, changed.sections[4])} & set(names(dance))


def test_the_library_dances_where_no_draft_can_be(monkeypatch):
    monkeypatch.setattr(phrases.CountedMotion, "fault", lambda *_: "it goes down to the floor")
    dance = choreograph(song(BRIEF_SONG), GENERATE)
    assert not dance.phrases
    assert Body(dance.dancers[0]).speed() > 0.3


def test_a_damaged_phrase_is_named(dance, tmp_path):
    export(dance, tmp_path / "a.dance")
    with zipfile.ZipFile(tmp_path / "a.dance") as whole, zipfile.ZipFile(tmp_path / "b.dance", "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, whole.read(name)[: 500 if name == "phrase1.clip" else None])
    with pytest.raises(BanwuError, match=r"b\.dance: .*phrase1\.clip is damaged"):
        load_dance(tmp_path / "b.dance")


def test_a_packs_own_network_dances_though_it_knew_another_style_network(tmp_path):
    encoder = prototypes().model.encode()
    (tmp_path / GENERATOR).write_bytes(model_bytes(GENERATOR).replace(encoder, encoder[::-1]))
    for library in (load_packs([STARTER, tmp_path]) for _ in ("compiled", "cached")):
        rock, tender = (choreograph(heard_as(song(BRIEF_SONG), s), GENERATE, library) for s in ("rock", "tender"))
        assert rock.phrases == tender.phrases != ()
        assert dance_version(library) != dance_version()
    assert rock.phrases != choreograph(heard_as(song(BRIEF_SONG), "rock"), GENERATE).phrases


@pytest.mark.parametrize(
    ("model", "cause"),
    [(b"", "empty"), (model_bytes(GENERATOR)[:9999], "is damaged"), (model_bytes(RHYTHM), "not a banwu generator")],
    ids=["empty", "cut short", "another network"],
)
def test_a_packs_bad_network_is_named(tmp_path, model, cause):
    (tmp_path / "one.toml").write_text('[move.only]\nfeet = "L.side R.close"\narms = "low side"')
    (tmp_path / GENERATOR).write_bytes(model)
    with pytest.raises(BanwuError, match=cause) as raised:
        choreograph(song(BRIEF_SONG), GENERATE, load_pack(tmp_path))
    assert GENERATOR in str(raised.value)
