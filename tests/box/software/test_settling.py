"""What a box keeps when it goes back from a later release."""

import json
import sqlite3
from contextlib import closing

import pytest

from banwu.box.catalogue.database import CatalogueFile
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.songs import Change, decide, decided_for
from banwu.box.decisions.store import Store
from banwu.box.software import kept_stores, settling
from banwu.box.software.settling import settle
from banwu.box.state.devices import Devices
from banwu.box.state.json_file import JsonFile
from banwu.box.state.settings_file import SettingsFile

FIRST, SECOND = "a" * 32, "b" * 32


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def live_settings(state):
    settings = LiveSettings(SettingsFile(state), state)
    settings.refresh()
    return settings


def catalogue_note(state):
    return CatalogueFile(state).rows("SELECT value FROM notes WHERE name = 'heard'")


@pytest.fixture
def upgraded(state):
    """A box that has kept its stores for an upgrade, and on which people have decided more since."""
    decide(Store(state), Change(FIRST, {"style": "rock"}))
    live_settings(state).change({"dancers": 2})
    lost_phone, _ = Devices(state).add("lost phone", "operator")
    CatalogueFile(state).rows("INSERT INTO notes VALUES ('heard', 'all')")
    JsonFile(state / "avatars.json", list[str]).save(["fox"])
    kept_stores.keep(state, state / "banwu.toml", "9.0.0")

    decide(Store(state), Change(SECOND, {"style": "rap"}))
    live_settings(state).change({"dancers": 3})
    Devices(state).revoke(lost_phone.id)
    Devices(state).add("new phone", "operator")
    return state


def migrate_everything(state):
    for path in [*state.glob("*.sqlite"), *Store(state).backups.newest_first()]:
        run_sql(path, "CREATE TABLE later (x); PRAGMA user_version = 99")
    run_sql(state / "labels.sqlite", "ALTER TABLE records RENAME TO r; CREATE VIEW records AS SELECT * FROM r")
    (state / "avatars.json").write_text(json.dumps({"format": 99, "content": {}}))
    file = state / "banwu.toml"
    text = file.read_text().replace("dancers = 3", "troupe = 3").replace("port = 8770", "port = 8790\nlater = true")
    file.write_text(text)


def assert_decisions_are_kept(state):
    assert [decided_for(Store(state), song).labels.style for song in (FIRST, SECOND)] == ["rock", "rap"]
    assert live_settings(state).in_force.dancers == 3
    assert [device.name for device in Devices(state).all()] == ["new phone"]
    decide(Store(state), Change(FIRST, {"take": 1}))
    assert Store(state).fault() is None
    assert Store(state).backups.receipts(1) == [Store(state).receipt()]


def test_after_a_release_that_migrated_every_store_all_is_there_with_what_was_decided_since(upgraded):
    migrate_everything(upgraded)
    settle(upgraded, upgraded / "banwu.toml")
    assert_decisions_are_kept(upgraded)
    assert SettingsFile(upgraded).config.network.port == 8790
    assert catalogue_note(upgraded) == [("all",)]
    assert JsonFile(upgraded / "avatars.json", list[str]).load() == ["fox"]


def test_a_settings_file_that_is_put_back_undoes_no_decision(upgraded):
    file = upgraded / "banwu.toml"
    file.write_text(file.read_text().replace("dancers = 3", "troupe = 3"))
    settle(upgraded, file)
    assert_decisions_are_kept(upgraded)


def test_a_downgrade_long_afterwards_needs_no_copy_of_the_databases(upgraded):
    kept_stores.tidy(upgraded)
    migrate_everything(upgraded)
    settle(upgraded, upgraded / "banwu.toml")
    assert_decisions_are_kept(upgraded)
    assert catalogue_note(upgraded) == []


@pytest.mark.parametrize("harm", ["DELETE FROM records", "DROP TABLE records", "ALTER TABLE notes RENAME TO other"])
def test_what_a_faulty_release_has_destroyed_comes_back(upgraded, harm):
    run_sql(upgraded / "labels.sqlite", harm)
    run_sql(upgraded / "catalogue.sqlite", "DROP TABLE notes")
    settle(upgraded, upgraded / "banwu.toml")
    assert_decisions_are_kept(upgraded)
    assert catalogue_note(upgraded) == [("all",)]


def test_stores_that_the_later_release_has_not_migrated_are_left_as_they_are(upgraded):
    before = {path: path.read_bytes() for path in upgraded.iterdir() if path.is_file()}
    settle(upgraded, upgraded / "banwu.toml")
    assert {path: path.read_bytes() for path in before} == before


def test_settling_that_is_cut_off_again_and_again_loses_nothing(upgraded, monkeypatch):
    class PowerCut(BaseException):
        pass

    def cut_at_each_new_file(path):
        if path not in seen:
            seen.add(path)
            raise PowerCut
        return replacing(path)

    seen, replacing = set(), settling.replacing
    for module in (settling, kept_stores):
        monkeypatch.setattr(module, "replacing", cut_at_each_new_file)
    migrate_everything(upgraded)
    for _ in range(6):  # labels, devices, and the settings and avatars with their copies
        with pytest.raises(PowerCut):
            settle(upgraded, upgraded / "banwu.toml")
    settle(upgraded, upgraded / "banwu.toml")
    assert_decisions_are_kept(upgraded)


@pytest.mark.parametrize(
    ("file", "query"),
    [
        ("labels.sqlite", "SELECT kind, subject, field, value, clock, box, salt, own, serial, digest FROM records"),
        ("devices.sqlite", "SELECT id, name, role, digest, created, parent, address FROM devices"),
        ("devices.sqlite", "SELECT count(digest), count(time) FROM uses"),
        ("devices.sqlite", "SELECT count(digest) FROM retired_tokens"),
    ],
)
def test_release_0_2_can_read_todays_decisions_and_devices_when_a_box_returns_to_it(upgraded, file, query):
    """These queries are in boxes already, and so are never edited."""
    with closing(sqlite3.connect(upgraded / file)) as connection:
        assert connection.execute(query).fetchall()
