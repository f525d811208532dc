"""The settings in force. The records decide them; the settings file shows them, and an edit of it is a decision."""

import threading
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from banwu.box.decisions.fields import DEFAULT_SETTINGS, flattened, unflattened
from banwu.box.decisions.records import Key, encoded
from banwu.box.decisions.settings import differences, record_settings, rows_in_force, standing, values_in_force
from banwu.box.decisions.store import Store
from banwu.box.decisions.table import RecordTable
from banwu.box.state.config import Settings, changed
from banwu.box.state.settings_file import SettingsFile
from banwu.errors import BanwuError, Conflict, FileError, message_of
from banwu.files import stamp_of
from banwu.messages import Message

SHOWN = "settings file"  # the note of what the file said when the box last read or wrote it


class LiveSettings:
    def __init__(self, file: SettingsFile, state: Path) -> None:
        self.file, self.store = file, Store(state, file.config.room.name)
        self.in_room = bool(file.config.hub.url)
        self.in_force = file.settings
        self.trouble: Message | None = None  # why the file, the records and the settings in force do not all agree
        self._lock = threading.RLock()
        self._agreed: object = None  # the file's stamp and the store's receipt when they last did

    def change(self, changes: Mapping[str, Any], based_on: int | None = None) -> Settings:
        """Raises `NotStored`, or `Conflict` if one of these settings has changed since the version `based_on`."""
        with self._lock:
            self.in_force = self.store.write(partial(self._record_change, changes=changes, based_on=based_on))
            self.refresh(fill_empty_file=True)
            return self.in_force

    def rooms_own(self) -> list[str]:
        """The names of the settings in which this room, wholly or in part, does not follow the venue."""
        own: dict[Key, Any] = self.store.read(self._rooms_own, {})
        return sorted({name for name, _ in own})

    def follow_venue(self, names: Collection[str]) -> None:
        """Give these settings the venue's values again, now and as they change. Raises `NotStored`."""

        def record_return(table: RecordTable) -> None:
            self._record_edits(table)
            venues = {key: value for key, value in self._rooms_own(table).items() if key[0] in names}
            record_settings(table, venues, self.store.box)

        with self._lock:
            self.store.write(record_return)
            self.refresh(fill_empty_file=True)

    def refresh(self, fill_empty_file: bool = False) -> None:
        """Take up edits of the file and records from elsewhere. A file with a mistake in it changes nothing.

        An empty file is as a rule left alone, since an editor empties a file just before it writes.
        """
        with self._lock:
            try:
                state = stamp_of(self.file.path), self.store.receipt()
                if state == self._agreed:
                    return
                self._bring_into_line(fill_empty_file)
                self._agreed, self.trouble = state, None
            except BanwuError as error:
                self._agreed, self.trouble = None, message_of(error)
                self._follow_without_storing()

    def _bring_into_line(self, fill_empty_file: bool) -> None:
        if not self.store.exists() and self._in_file() in (None, DEFAULT_SETTINGS):
            self.in_force = _settings(DEFAULT_SETTINGS)
            return
        # Two transactions, so that an edit is stored even where the file cannot be written.
        self.in_force = self.store.write(self._record_edits)
        stamp = stamp_of(self.file.path)
        is_empty = stamp and not stamp.size
        if fill_empty_file or not is_empty:
            self.in_force = self.store.write(self._show_in_file)

    def _follow_without_storing(self) -> None:
        """On a full disk or with a store out of reach, an edit of the file still takes effect."""
        in_file = self._in_sound_file()
        try:
            values = self.store.read(lambda table: self._in_force(table) | _edits(table, in_file), in_file)
        except FileError:
            values = in_file
        with suppress(BanwuError):
            self.in_force = _settings(values) if values else self.in_force

    def _record_edits(self, table: RecordTable) -> Settings:
        in_file, in_force = self._in_sound_file(), self._in_force(table)
        edits = {key: value for key, value in _edits(table, in_file).items() if value != in_force.get(key)}
        record_settings(table, edits, self.store.box)
        if in_file:
            _note_shown(table, in_file)
        order_of_entries = dict.fromkeys(in_file or ())
        return _settings(order_of_entries | self._in_force(table))

    def _record_change(self, table: RecordTable, changes: Mapping[str, Any], based_on: int | None) -> Settings:
        before = self._record_edits(table)
        after = changed(before, changes)
        new_values = differences(_flat(before), _flat(after))
        if based_on is not None:
            for key, row in rows_in_force(table.of_settings(), self.in_room).items():
                if key in new_values and row.serial > based_on:
                    raise Conflict(Message("setting_changed_meanwhile", name=row.subject))
        record_settings(table, new_values, self.store.box)
        return after

    def _show_in_file(self, table: RecordTable) -> Settings:
        settings = self._record_edits(table)
        outdated = {name for name, _ in differences(self._in_file() or DEFAULT_SETTINGS, _flat(settings))}
        values = {name: value for name, value in msgspec.to_builtins(settings).items() if name in outdated}
        if values and (text := self.file.edited(values)):
            self.file.write(text)
            _note_shown(table, _flat(settings))
        return settings

    def _in_force(self, table: RecordTable) -> dict[Key, Any]:
        return values_in_force(table.of_settings(), self.in_room)

    def _rooms_own(self, table: RecordTable) -> dict[Key, Any]:
        return standing(table.of_settings(), self.in_room).rooms_own

    def _in_file(self) -> dict[Key, Any] | None:
        settings = self.file.read_again()
        return _flat(settings) if settings else None

    def _in_sound_file(self) -> dict[Key, Any] | None:
        with suppress(FileError):
            return self._in_file()
        return None


def _flat(settings: Settings) -> dict[Key, Any]:
    return flattened(msgspec.to_builtins(settings))


def _settings(values: Mapping[Key, Any]) -> Settings:
    try:
        return msgspec.convert(unflattened(values), Settings)
    except msgspec.ValidationError as error:
        raise BanwuError(Message("settings_unmergeable", message_of(error))) from error


def _edits(table: RecordTable, in_file: Mapping[Key, Any] | None) -> dict[Key, Any]:
    if not in_file:
        return {}
    with suppress(msgspec.DecodeError):
        return differences(flattened(msgspec.json.decode(table.note(SHOWN), type=dict[str, Any])), in_file)
    # A new or restored store has no note. A default is then no decision, and a value that it has had is no new one.
    known = {(row.key, row.value) for row in table.of_settings()}
    stated = differences(DEFAULT_SETTINGS, in_file)
    return {key: value for key, value in stated.items() if (key, encoded(value)) not in known}


def _note_shown(table: RecordTable, values: Mapping[Key, Any]) -> None:
    table.keep_note(SHOWN, encoded(unflattened(values)))
