import pytest

from banwu.box import settings_file
from banwu.box.config import TEMPLATE
from banwu.box.settings_file import SettingsFile
from banwu.errors import BanwuError, FileError


def test_a_change_survives_a_restart_with_every_comment(state):
    SettingsFile(state).change({"dancers": 3, "styles": {"rap": False}, "never_dance": ['国歌 "x"\n[hub]']})
    again = SettingsFile(state)
    assert (again.settings.dancers, again.settings.never_dance) == (3, ('国歌 "x"\n[hub]',))
    assert again.settings.brief(0).styles == ("lyrical", "energetic", "tender", "rock")
    assert again.path.read_text().count("#") == TEMPLATE.count("#")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_short_file_from_notepad_is_read_and_added_to(state, encoding):
    text = '# 三号包厢的设置，请勿随意修改\r\nnever_dance = ["义勇军进行曲"]\r\n[library]\r\nfolders = ["歌库"]\r\n'
    (path := state / "room.toml").write_bytes(text.encode(encoding))
    SettingsFile(state, path).change({"offset_ms": 80, "styles": ["rock"]})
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


@pytest.mark.parametrize("changes", [{"styles": []}, {"styles": ["jazz"]}, {"network": {}}, {"never_dance": [" "]}])
def test_a_bad_change_changes_nothing(state, changes):
    file = SettingsFile(state)
    with pytest.raises(BanwuError):
        file.change({"dancers": 2, **changes})
    assert file.settings.dancers == SettingsFile(state).settings.dancers == 1


def test_an_edit_is_taken_up_live_and_a_half_made_one_is_not_overwritten(state):
    file = SettingsFile(state)
    file.path.write_text("dancers = 4\n")
    file.refresh()
    file.path.write_text("dancers = [\n")
    file.change({"offset_ms": 50})
    assert (file.settings.dancers, file.settings.offset_ms, file.path.read_text()) == (4, 50, "dancers = [\n")
    assert file.trouble
    file.path.write_text("dancers = 5 \n")
    file.refresh()
    assert (file.trouble, SettingsFile(state).settings.dancers, SettingsFile(state).settings.offset_ms) == (None, 5, 50)


def test_a_change_that_cannot_be_written_holds_and_is_written_later(state, monkeypatch):
    def full(path):
        raise FileError(path, "cannot be written: No space left on device")

    file = SettingsFile(state)
    monkeypatch.setattr(settings_file, "replacing", full)
    assert file.change({"dancers": 2}).dancers == 2
    assert "No space" in file.trouble
    monkeypatch.undo()
    file.refresh()
    assert SettingsFile(state).settings.dancers == 2
