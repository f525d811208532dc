import pytest

from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.state.settings_file import SettingsFile
from banwu.errors import FileError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_short_file_from_notepad_is_read_and_added_to(state, encoding):
    text = '# 三号包厢的设置，请勿随意修改\r\nnever_dance = ["义勇军进行曲"]\r\n[library]\r\nfolders = ["歌库"]\r\n'
    (path := state / "room.toml").write_bytes(text.encode(encoding))
    LiveSettings(SettingsFile(state, path), state).change({"offset_ms": 80, "styles": ["rock"]})
    file = SettingsFile(state, path)
    assert (file.settings.never_dance, file.settings.offset_ms) == (("义勇军进行曲",), 80)
    assert (file.config.folders, file.settings.brief(0).styles) == ((state / "歌库",), ("rock",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dancer = 2", "did you mean dancers"),
        ("[network]\nprot = 1", "did you mean network.port"),
        ("[hub]\ndancers = 2", "move dancers above"),
        ("dancers = 9", "<= 7.*dancers"),
        ("dancers = ", "line 1|end of document"),
        ("format = 2", "newer banwu"),
        ('[library]\nquiet_hours = "night"', "03:00-11:00"),
    ],
)
def test_a_mistake_in_the_file_is_named(state, text, message):
    (state / "banwu.toml").write_text(text)
    with pytest.raises(FileError, match=f"banwu.toml: .*({message})"):
        SettingsFile(state)
