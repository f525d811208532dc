import pytest

from banwu.box.decisions.table import RecordTable
from banwu.box.state.config import TEMPLATE
from banwu.box.state.settings_file import SettingsFile
from banwu.errors import BanwuError, Conflict


def in_file(box):
    return SettingsFile(box.state).settings


def test_a_change_is_written_to_the_file_with_every_comment_kept(box):
    box.change(dancers=3, styles={"rap": False}, never_dance=['国歌 "x"\n[hub]'])
    assert (in_file(box).dancers, in_file(box).never_dance) == (3, ('国歌 "x"\n[hub]',))
    assert in_file(box).brief(0).styles == ("lyrical", "energetic", "tender", "rock")
    assert box.live.file.path.read_text().count("#") == TEMPLATE.count("#")


@pytest.mark.parametrize("changes", [{"styles": []}, {"styles": ["jazz"]}, {"network": {}}, {"never_dance": [" "]}])
def test_a_bad_change_changes_nothing(box, changes):
    with pytest.raises(BanwuError):
        box.change(dancers=2, **changes)
    assert box.settings.dancers == in_file(box).dancers == 1


def test_an_edit_is_taken_up_live_and_a_half_made_one_is_not_overwritten(box):
    path = box.live.file.path
    path.write_text("dancers = 4\n")
    assert box.settings.dancers == 4
    path.write_text("dancers = [\n")
    box.change(offset_ms=50)
    assert (box.settings.dancers, box.settings.offset_ms, path.read_text()) == (4, 50, "dancers = [\n")
    assert "banwu.toml" in str(box.live.trouble)
    path.write_text("dancers = 5 \n")
    assert (box.settings.dancers, box.live.trouble, in_file(box).dancers, in_file(box).offset_ms) == (5, None, 5, 50)


def test_an_edit_made_while_the_box_was_off_counts_and_a_deleted_line_means_the_default(box):
    box.change(dancers=3, never_dance=["anthem", "hymn"])
    box.live.file.path.write_text('never_dance = ["dirge", "hymn"]')
    box.start()
    assert (box.settings.dancers, box.settings.never_dance) == (1, ("dirge", "hymn"))


@pytest.mark.parametrize("lost", ["banwu.toml", "labels.sqlite"])
def test_losing_either_file_loses_no_setting(box, lost):
    wanted = box.change(dancers=3, never_dance=["anthem"], offset_ms=40)
    (box.state / lost).unlink()
    box.start()
    assert box.settings == in_file(box) == wanted


def test_a_list_based_on_an_old_version_cannot_drop_an_entry_that_it_never_saw(box):
    box.change(never_dance=["anthem"])
    seen = box.store.read(RecordTable.revision, 0)
    box.change(never_dance=["anthem", "hymn"])
    with pytest.raises(Conflict, match="never_dance"):
        box.live.change({"never_dance": ["anthem", "dirge"]}, based_on=seen)
    assert box.live.change({"dancers": 2}, based_on=seen).never_dance == ("anthem", "hymn")
