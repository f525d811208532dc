import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from banwu.errors import FileError
from banwu.library.authoring.compiler import compile_move
from banwu.library.authoring.move_file import Definitions, Names, WrittenMove
from banwu.library.authoring.rows import keys_of, read_row, with_holds
from banwu.library.pack import VOCABULARY, load_pack

WAVE = (
    '[move."挥手"]  # 左右挥手，面带微笑，脚下踏步\nstyles = "rock"\nfeet = "@step-touch"\narms = "up/low goal/hip ~"\n'
)


def pack(folder, text, encoding="utf-8", name="moves.toml"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(text.encode(encoding))
    return load_pack(folder)


def test_a_row_splits_holds_passes_and_answers():
    keys = with_holds(keys_of(read_row("a,b - | @rest ~", Names(rest=". R.c")), 8, loops=False))
    assert [(key.count, *key.parts()[0]) for key in keys] == [
        (0, "a", False), (0.5, "b", False), (1, "b", False), (3, "c", True),
        (4, "a", True), (4.5, "b", True), (5, "b", True), (7, "c", False),
    ]  # fmt: skip


def test_a_pack_has_only_its_own_moves_with_what_is_measured_of_them(tmp_path):
    wave, away = pack(tmp_path, WAVE + '[move.away]\nfeet = "L.side R.close"').moves
    assert (wave.name, wave.styles, wave.counts, wave.steps, wave.travel) == ("挥手", ("rock",), 4, 4, (0, 0))
    assert away.travel == pytest.approx((2 * (0.44 - 0.17), 0), abs=0.01)
    assert wave.vigour > away.vigour


@pytest.mark.parametrize("styles", ['"摇滚、抒情"', '"搖滾，ＬＹＲＩＣＡＬ rock"', '["Rock", "抒情"]'])
def test_tags_may_be_written_in_chinese(tmp_path, styles):
    (move,) = pack(tmp_path, f'[move.a]\nstyles = {styles}\nsections = "副歌"\ngenres = "廣場舞"').moves
    assert (move.styles, move.sections, move.genres) == (("rock", "lyrical"), ("chorus",), ("square-dance",))


def test_a_pack_is_compiled_once_and_again_when_it_changes(tmp_path):
    first, again = pack(tmp_path, WAVE), load_pack(tmp_path)
    assert isinstance(again.frames, np.memmap)
    assert (again.moves, again.version) == (first.moves, first.version)
    assert_array_equal(again.frames, first.frames)
    changed = pack(tmp_path, WAVE.replace("rock", "rap"))
    assert changed.moves[0].styles == ("rap",)
    assert changed.version != first.version


def test_a_damaged_or_unwritable_cache_costs_nothing_but_time(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    moves = pack(tmp_path / "pack", WAVE).moves
    for suffix in ("npy", "index"):
        next((tmp_path / "cache").rglob(f"*.{suffix}")).write_bytes(b"\x93NUMPY")
        assert load_pack(tmp_path / "pack").moves == moves
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "pack" / "moves.toml")
    assert load_pack(tmp_path / "pack").moves == moves


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (WAVE, "gbk"),
        (WAVE, "utf-16"),
        (WAVE.replace("\n", "\r\n"), "utf-8-sig"),
        (WAVE.replace("rock", "Rock").replace("up/low", "Up/LOW"), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_moves(tmp_path, text, encoding):
    assert pack(tmp_path / "saved", text, encoding, "MOVES.TOML").moves == pack(tmp_path / "clean", WAVE).moves


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[move.a]\narms = "hihgv"', "a: arms: 'hihgv' is not defined; did you mean 'highv'"),
        ('[move.a]\narms = "up low up"', "a: arms: its 3 counts do not divide the move's 4"),
        ('[move.a]\nfeet = "L.kick R.side"', "a: feet: .* while the other foot is in the air"),
        ('[move.a]\nstyles = "polka"', "a: styles: 'polka' is no style: use lyrical, energetic, tender, rock, rap"),
        ('[move.a]\nsections = ["verse", 3]', "a: sections: '3' is no section: use intro, verse, "),
        ("[move.a]\nexclusive = true", "a: exclusive: name the `genres`"),
        ('[move.a]\nwords = "moon"', "a: words: .*gesture"),
        ('[move.a]\nrole = "gesture"', "a: words: .*gesture"),
        ('[move.a]\nlegs = "L"', "a: .*unknown field `legs`"),
        ('[move.a]\nfacing = "nan"', "a: facing: .*no number"),
        ('[move.a]\nmeters = "3/4 4/4"', "in four or in three"),
        ('[row]\nr = "@r"\n[move.a]\narms = "@r"', "includes itself"),
        ('[move.a]\narms = "up' + " ~" * 40 + '"', "longer than 256 counts"),
        ("format = 2\n[future]", "format 2, and this release reads format 1"),
        ("[move.a]\narms = ", "Invalid value"),
        ("", "is empty"),
    ],
)
def test_a_mistake_is_named_with_its_file_move_and_row(tmp_path, text, cause):
    with pytest.raises(FileError, match=f"moves.toml: .*{cause}"):
        pack(tmp_path, text)


def test_a_folder_with_no_moves_is_no_pack(tmp_path):
    with pytest.raises(FileError, match="not a pack"):
        load_pack(tmp_path)


def row_of(*words):
    return st.lists(st.sampled_from([*words, "-", ".", "~", "|", "?"]), min_size=1, max_size=4).map(" ".join)


@pytest.fixture(scope="module")
def vocabulary():
    definitions = Definitions()
    for path in VOCABULARY.glob("*.toml"):
        definitions.add(path, path.read_bytes())
    return definitions


@given(
    role=st.sampled_from(["dance", "entrance", "bow"]),
    feet=row_of("L.side", "R.kick", "jump.wide", "jump.here", "L.cross+R.back", "both", "L,R.here", "@march"),
    arms=row_of("up", "clap/hip:fist", "low,.", ",", "/"),
    body=row_of("dip*2", "R.lean+sit", "dip*x", "+"),
)
def test_any_rows_compile_to_finite_frames_or_are_refused(vocabulary, role, feet, arms, body):
    try:
        _, rig = compile_move("any", WrittenMove(role=role, feet=feet, arms=arms, body=body), vocabulary)
    except ValueError:
        return
    assert np.isfinite(rig.values).all()
