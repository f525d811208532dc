"""Parties, on a clock that the test turns."""

from dataclasses import replace
from pathlib import Path

import pytest

from banwu.box.guests.choices import LIVE, Choices
from banwu.box.guests.parties import CHANGES_AT_ONCE, QUIET_SECONDS, SECONDS_A_CHANGE, Parties, PartyOver
from banwu.box.state.config import changed, parse


class Venue:
    def __init__(self):
        self.settings, self.now = parse({}, Path())[0], 0.0
        self.parties = Parties(lambda: self.settings, lambda: self.now)
        self.code = self.parties.current().code

    def choose(self, **choices):
        self.parties.tap(self.code, lambda wanted: replace(wanted, **choices))
        return self.parties.take_up_choices(may_replan=True)

    def change(self, **settings):
        self.settings = changed(self.settings, settings)


@pytest.fixture
def venue():
    return Venue()


def test_a_party_ends_thirty_minutes_after_its_last_tap_however_often_it_looks(venue):
    venue.choose(dancers=3)
    venue.now = 29 * 60
    venue.choose(avatar="lan")
    venue.now += 29 * 60
    venue.parties.admit(venue.code)
    assert venue.parties.settings().dancers == 3
    venue.now += 60
    assert venue.parties.settings() == venue.settings
    with pytest.raises(PartyOver):
        venue.choose(dancers=2)


def test_a_party_that_scans_an_old_code_gets_its_whole_time(venue):
    venue.now = QUIET_SECONDS - 1
    venue.parties.admit(venue.code)
    assert venue.parties.seconds_left() == QUIET_SECONDS


def test_the_code_of_an_empty_room_changes_too(venue):
    venue.now = QUIET_SECONDS
    assert venue.parties.current().code != venue.code


def test_the_venues_change_of_a_setting_outranks_an_earlier_choice_of_it_alone(venue):
    venue.choose(dancers=3, avatar="lan")
    venue.change(dancers=2, offset_ms=40)
    assert (venue.parties.settings().dancers, venue.parties.settings().avatar) == (2, "lan")
    venue.choose(dancers=5)
    assert venue.parties.settings().dancers == 5


def test_a_choice_lapses_for_good_with_its_control_or_its_style(venue):
    venue.choose(dancing=False, dancers=3, styles={"a": "rap", "b": "rock"}, takes={"a": 2})
    venue.change(styles={"rap": False}, guest_controls={"dancing": False, "take": False})
    expected = Choices(dancers=3, styles={"b": "rock"})
    assert venue.parties.current().in_force == expected
    venue.change(styles={"rap": True}, guest_controls={"dancing": True, "take": True})
    assert venue.parties.take_up_choices(may_replan=True) == expected


def test_a_storm_of_taps_reaches_the_show_as_a_few_changes_and_the_last_one_wins(venue):
    changes = set()
    for take in range(1, 2001):
        venue.now = take / 100
        changes.add(venue.choose(takes={"a": take}).takes["a"])
    assert len(changes) <= 1 + CHANGES_AT_ONCE + venue.now / SECONDS_A_CHANGE
    assert venue.choose(avatar="lan").avatar == "lan"  # it does not wait behind the takes
    venue.now += SECONDS_A_CHANGE
    assert venue.parties.take_up_choices(may_replan=False).takes != {"a": 2000}
    assert venue.parties.take_up_choices(may_replan=True).takes == {"a": 2000}


def test_only_music_that_is_danced_live_takes_the_live_style(venue):
    venue.choose(styles={LIVE: "rock"})
    assert (venue.parties.live_settings().style, venue.parties.settings().style) == ("rock", "auto")
