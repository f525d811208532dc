"""Records from the next release, which has more kinds, fields, settings and values than this one."""

import pytest

from banwu.box.decisions.history import versions
from banwu.box.decisions.records import Record
from banwu.box.decisions.twins import hand_on_labels
from banwu.music.labels import Labels
from tests.box.decisions.boxes import StateFolder

SOON = 1 << 50  # a clock that is later than any of this release's
LATER = {
    Record(kind, subject, field, value, SOON, "later", 0)
    for kind, subject, field, value in [
        ("light", "red", "", "[1]"),
        ("song", "a", "mood", '"glad"'),
        ("song", "a", "style", '"folk"'),
        ("song", "a", "sections", '[{"start": 0, "label": "solo", "singer": 2}]'),
        ("song", "a", "recording", '["a longer id"]'),
        ("song", "b", "meter", '"5/4"'),
        ("setting", "confetti", "", "true"),
        ("setting", "dancers", "", "99"),
        ("setting", "selector", "", '"improvise"'),
        ("setting", "styles", "folk", "true"),
        ("setting", "guest_controls", "confetti", "false"),
        ("setting", "never_dance", "hymn", '{"until": "22:00"}'),
    ]
}
WITH_THEM = Record("setting", "never_dance", "anthem", "true", SOON, "later", 0)


@pytest.mark.parametrize("later_box", ["hub", "room"])
def test_they_reach_every_box_and_hold_up_nothing_that_this_release_understands(tmp_path, later_box):
    boxes = {name: StateFolder(tmp_path / name, room=name != "hub") for name in ("hub", "room", "other room")}
    hub, room, other_room = boxes.values()
    hub.label("a", style="rock", tempo=90)
    hub.change(dancers=2)
    boxes[later_box].store.write(lambda table: table.add([*LATER, WITH_THEM]))
    room.call(hub)
    other_room.call(hub)
    for box in boxes.values():
        assert box.records() > LATER
        assert box.all_labels() == {"a": Labels("rock", 90)}
        assert (box.settings.dancers, box.settings.never_dance, box.live.trouble) == (2, ("anthem",), None)


def test_a_box_that_holds_them_still_lists_its_history_and_takes_decisions(tmp_path):
    box = StateFolder(tmp_path)
    box.store.merge(LATER)
    assert not hand_on_labels(box.store, "a", "twin", 1.0)
    box.label("a", style="rap")
    box.change(dancers=3)
    history = {
        version.value: version.in_force for version in versions(box.store, False, 50) if version.field == "style"
    }
    assert (history, box.settings.dancers) == ({"folk": False, "rap": True}, 3)
    assert box.records() > LATER
