def after(room, hub, **changes):
    hub.change(**changes)
    room.call(hub)
    return room.settings


def test_a_rooms_setting_stays_its_own_even_where_the_venue_passes_through_the_same_value(hub, room):
    room.change(dancers=5, styles={"rap": False}, offset_ms=40)
    after(room, hub, dancers=5, styles={"rap": False})
    settings = after(room, hub, dancers=2, styles={"rap": True, "rock": False})
    assert (settings.dancers, settings.styles["rap"], settings.styles["rock"]) == (5, False, False)
    assert room.live.rooms_own() == ["dancers", "styles"]


def test_a_setting_that_is_put_back_in_the_room_follows_the_venue_again(hub, room):
    room.change(dancing=False)
    room.change(dancing=True)
    assert room.live.rooms_own() == []
    assert after(room, hub, dancing=False).dancing is False


def test_a_song_that_a_room_once_barred_and_then_allowed_can_still_be_barred_by_the_venue(hub, room):
    room.change(never_dance=["anthem"])
    room.change(never_dance=[])
    assert after(room, hub, never_dance=["anthem"]).never_dance == ("anthem",)


def test_following_the_venue_brings_its_values_into_force_and_into_the_file_and_leaves_the_rest(hub, room):
    after(room, hub, dancers=3, never_dance=["anthem"])
    room.change(dancers=5, never_dance=["ours"], style="rap")
    room.live.follow_venue(["dancers", "never_dance"])
    room.start()
    assert (room.settings.dancers, room.settings.never_dance, room.settings.style) == (3, ("anthem",), "rap")
    assert (room.live.file.settings.dancers, room.live.rooms_own()) == (3, ["style"])
    assert after(room, hub, dancers=4).dancers == 4
