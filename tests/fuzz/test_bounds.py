"""Small files that would crash a later step, or take memory or time without bound."""

import pickle
import zipfile

import msgspec
import pytest

from banwu import analyze, load_dance
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.hub.bundle import import_bundle
from banwu.box.state.settings_file import SettingsFile
from banwu.errors import BanwuError, FileError
from banwu.library.clip_file import load_clip
from banwu.library.pack import compile_file
from banwu.motion.formats.gltf import Gltf
from banwu.motion.formats.reading import read_captures
from banwu.music.hearing.hear import Hearing
from tests.fuzz.limits import capped
from tests.fuzz.targets import hearing
from tests.stored.samples import MOVES


@pytest.fixture(autouse=True)
def within_limits():
    with capped():
        yield


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
@pytest.mark.parametrize(
    ("name", "member", "read"),
    [
        ("a.dance", "dance.json", load_dance),
        ("a.npz", "positions.npy", read_captures),
        (
            "a.bundle",
            "house.msgpack",
            lambda path: import_bundle(path, LiveSettings(SettingsFile(path.parent), path.parent)),
        ),
    ],
)
def test_a_zip_method_that_unpacks_without_bound_is_refused(tmp_path, method, name, member, read):
    with zipfile.ZipFile(tmp_path / name, "w", method) as archive:
        archive.writestr(member, bytes(1000))
    with pytest.raises(FileError, match=r"zip it again with Deflate|not written by"):
        read(tmp_path / name)


def test_a_gltf_node_that_is_its_own_child_is_refused(tmp_path):
    gltf = Gltf()
    gltf.add("nodes", children=[1])
    gltf.add("nodes", children=[1])
    gltf.add("animations", samplers=[], channels=[])
    (path := tmp_path / "loop.glb").write_bytes(gltf.to_bytes())
    with pytest.raises(FileError, match="two parents"):
        read_captures(path)


def test_a_pickle_that_names_one_list_a_billion_times_is_refused(tmp_path):
    (path := tmp_path / "take.pkl").write_bytes(pickle.dumps({"positions": [[[0.0] * 1000] * 1000] * 1000}))
    with pytest.raises(FileError, match="far more than its size"):
        read_captures(path)


@pytest.mark.parametrize("text", ["a" + ".a" * 100_000 + " = 1", "a = " + "[" * 100_000], ids=["key", "list"])
def test_deep_toml_is_refused(tmp_path, text):
    (path := tmp_path / "moves.toml").write_text(text)
    with pytest.raises(FileError, match="nested too deeply"):
        compile_file(path)


def test_a_hearing_that_is_longer_than_its_arrays_is_refused():
    version, duration, *rest = msgspec.msgpack.decode(hearing())
    with pytest.raises(BanwuError, match="damaged"):
        Hearing.from_bytes(msgspec.msgpack.encode([version, duration * 2, *rest]))


def test_a_clip_with_a_number_that_no_dance_has_is_refused(tmp_path):
    fields = msgspec.msgpack.decode((MOVES / "clips/take.clip").read_bytes())
    fields["moves"][0]["vigour"] = float("nan")
    (path := tmp_path / "take.clip").write_bytes(msgspec.msgpack.encode(fields))
    with pytest.raises(FileError, match="numbers that no dance has"):
        load_clip(path)


def test_a_word_whose_time_is_mistyped_is_left_out(tmp_path):
    (tmp_path / "song.lrc").write_text("[00:02.00]<00:02.00>one <00:03.00>two <999:00.00>three")
    (line,) = analyze(tmp_path / "song.mp3", hearing=Hearing.from_bytes(hearing())).lyrics
    assert (line.text.split(), line.end) == (["one", "two"], 15)
