import json
import struct
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from banwu import Brief, choreograph, load_dance
from banwu.choreo.control_file import save_dance
from banwu.errors import FileError
from banwu.terms import LyricLine, Syllable
from tests.body import Body
from tests.made_up import song


@pytest.fixture(scope="module")
def dance():
    return choreograph(song(tempo=160, lyrics=(LyricLine((Syllable(1, 2, '<b>"歌"</b>'),)),)), Brief(dancers=2))


@pytest.fixture(scope="module")
def saved(dance, tmp_path_factory):
    path = tmp_path_factory.mktemp("control") / "song.dance"
    save_dance(dance, path)
    return path


def rewritten(saved, path, change):
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(path, "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        header = json.loads(members["dance.json"]) | change
        for name, data in (members | {"dance.json": json.dumps(header)}).items():
            new.writestr(name, data)
    return path


def test_a_dance_comes_back_whole_and_within_three_millimetres(dance, saved):
    loaded = load_dance(saved)
    assert vars(loaded) | {"dancers": None} == vars(dance) | {"dancers": None}
    for before, after in zip(dance.dancers, loaded.dancers, strict=True):
        assert_allclose(Body(after).places, Body(before).places, atol=0.003)
        assert_allclose(after.channels, before.channels, atol=0.006)
        assert Body(after).faults() == []


def test_a_minute_of_one_dancer_is_under_150_kb(dance, saved):
    assert saved.stat().st_size / len(dance.dancers) / (dance.duration / 60) < 150_000


def test_one_dance_is_one_file(dance, saved, tmp_path):
    save_dance(dance, tmp_path / "again.dance")
    assert (tmp_path / "again.dance").read_bytes() == saved.read_bytes()


def test_the_documented_steps_read_it(dance, saved):
    with zipfile.ZipFile(saved) as archive:
        header = json.loads(archive.read("dance.json"))
        data = archive.read(header["dancers"][1])
    frames, column = header["frames"], 4 * len(header["bones"])  # the hips' x
    speed = value = 0
    values = []
    for at in range(column * frames, (column + 1) * frames):
        zigzag = data[at] | data[len(data) // 2 + at] << 8
        speed += (zigzag >> 1) ^ -(zigzag & 1)
        value += speed
        values.append(struct.unpack("h", struct.pack("H", value % 2**16))[0] / header["scales"][column])
    assert_allclose(values, dance.dancers[1].hips[:, 0], atol=2e-4)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2, "frames": "many"}, "version 2, not banwu-dance version 1"),
        ({"frames": 10**9}, "frames"),
        ({"frames": 5, "duration": 0}, "dancer0.bin is longer"),
        ({"frames": 9000, "duration": 300}, "dancer0.bin is cut short"),
        ({"dancers": ["gone.bin"]}, "gone.bin"),
        ({"duration": 7000}, "do not last its 7000 seconds"),
        ({"sections": []}, "sections"),
        ({"lyrics": [{"syllables": []}]}, "no syllables"),
        ({"plan": [{"move": "a", "counts": []}]}, "no counts"),
        ({"bones": []}, "bones or channels"),
    ],
)
def test_a_wrong_header_is_refused_with_the_reason(saved, tmp_path, change, cause):
    with pytest.raises(FileError, match=f"odd.dance: .*{cause}"):
        load_dance(rewritten(saved, tmp_path / "odd.dance", change))


@given(share=st.floats(0, 1) | st.floats(0.998, 1), byte=st.integers(0, 255), cut=st.booleans())
def test_a_damaged_file_is_refused_or_read_right(dance, saved, share, byte, cut):
    data = bytearray(saved.read_bytes())
    at = round(share * (len(data) - 1))
    data[at:] = b"" if cut else bytes([byte]) + data[at + 1 :]
    saved.with_name("damaged.dance").write_bytes(data)
    try:
        loaded = load_dance(saved.with_name("damaged.dance"))
    except FileError:
        return
    assert np.abs(loaded.dancers[1].hips - dance.dancers[1].hips).max() < 1e-3
