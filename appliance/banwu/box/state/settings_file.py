"""The one settings file, which both people and the API write."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from banwu.box.state.config import TEMPLATE, Config, Settings, parse
from banwu.box.state.folder import running_record
from banwu.errors import BanwuError, FileError, message_of
from banwu.files import replacing, stamp_of
from banwu.messages import Message
from banwu.text import encoding_of, parse_toml, read_limited

FILE_NAME = "banwu.toml"
LARGEST = 4 << 20  # bytes


def settings_in_use(state: Path, path: Path | None) -> "SettingsFile":
    """The file that is named, or else the one that the box was last started with."""
    last = Path(os.fsdecode(running_record(state).load().settings))
    return SettingsFile(state, path or (last if last.is_file() else None))


class SettingsFile:
    """A file that is named must exist. The state folder's own is made, with all its comments, by the first change."""

    def __init__(self, state: Path, path: Path | None = None) -> None:
        self.path = (path or state / FILE_NAME).absolute()
        self._required = path is not None
        self.settings, self.config = self._parse(self._text())  # as they were when it was opened

    def lay_out(self) -> None:
        """Leave the commented defaults for a person to edit."""
        if not self.path.exists():
            with suppress(FileError):
                self.write(TEMPLATE)

    def read_again(self) -> Settings | None:
        """None where the file says nothing: it is gone, or an editor has emptied it before writing."""
        stamp = stamp_of(self.path)
        return self._parse(self._text())[0] if stamp and stamp.size else None

    def edited(self, changes: Mapping[str, Any]) -> str | None:
        """The file's text with those changes made and its comments kept, or None if it says so already."""
        import tomlkit

        self._parse(text := self._text())
        document = tomlkit.parse(text)
        for key, value in changes.items():
            if isinstance(table := document.get(key), dict):
                table.update(value)
            elif isinstance(value, dict):
                document[key] = tomlkit.inline_table()
                document[key].update(value)
            else:
                document[key] = value
        self._parse(edited := tomlkit.dumps(document))
        return None if parse_toml(edited) == parse_toml(text) else edited

    def write(self, text: str) -> None:
        target = self.path.resolve()
        with replacing(target) as scratch:
            scratch.chmod(target.stat().st_mode if target.exists() else 0o600)  # it may hold the hub's token
            scratch.write_text(text, encoding="utf-8", newline="")

    def _text(self) -> str:
        if not self._required and not stamp_of(self.path):
            return TEMPLATE
        content = read_limited(self.path, LARGEST)
        return content.decode(encoding_of(content), "replace")  # its line ends stay as they are

    def _parse(self, text: str) -> tuple[Settings, Config]:
        try:
            return parse(parse_toml(text), self.path.parent)
        except (ValueError, BanwuError) as error:
            raise FileError(self.path, Message("settings_mistake", message_of(error))) from error
