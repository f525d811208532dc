"""Releases of the software on a stick. They are taken in, and never installed from here."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from banwu.box.packs.install import own_store
from banwu.box.packs.stick import words
from banwu.box.software.held import HeldRelease, take_in
from banwu.box.software.release import SUFFIX, open_release
from banwu.box.software.system import own_architecture, running_version, version_order
from banwu.box.state.settings_file import settings_in_use
from banwu.box.venue.rooms import Rooms
from banwu.errors import BanwuError, message_of, unreadable
from banwu.library.signed.finding import files_on

MOST_RELEASES = 50  # that are looked at


@dataclass
class TakenReleases:
    for_rooms: bool = False
    taken: list[HeldRelease] = field(default_factory=list)
    refusals: list[BanwuError] = field(default_factory=list)

    @property
    def verdicts(self) -> Iterator[words.Words]:
        for version in dict.fromkeys(release.version for release in self.taken):
            yield self._verdict_on(version).of(version=version)
        for error in self.refusals[:1]:
            cause = message_of(error)
            yield words.RELEASE_REFUSED.then(
                words.Words(f"{cause.what('zh')}。{cause.fix('zh')}", f"{cause.what('en')}. {cause.fix('en')}")
            )

    @property
    def details(self) -> Iterator[str]:
        yield from (f"Took in banwu {release.version} for {release.architecture}" for release in self.taken)
        yield from map(str, self.refusals)

    def _verdict_on(self, version: str) -> words.Words:
        if version_order(version) > version_order(running_version()):
            return words.RELEASE_READY
        if self.for_rooms:
            return words.RELEASE_FOR_ROOMS
        is_older = version_order(version) < version_order(running_version())
        return words.RELEASE_OLDER if is_older else words.RELEASE_RUNNING


def find_releases(stick: Path) -> list[Path]:
    return [path for path in files_on(stick) if path.suffix.lower() == SUFFIX][:MOST_RELEASES]


def has_rooms(state: Path, config: Path | None) -> bool:
    with suppress(BanwuError):
        return settings_in_use(state, config).config.hub.serve or len(Rooms(state)) > 0
    return False


def take_in_newest(paths: Sequence[Path], state: Path, for_rooms: bool) -> TakenReleases:
    """One for each architecture. A box passes over those for other processors, unless the stick has nothing else."""
    result = TakenReleases(for_rooms)
    newest = _newest_by_architecture(paths, result.refusals)
    if not for_rooms and own_architecture() in newest:
        newest = {own_architecture(): newest[own_architecture()]}
    for path in newest.values():
        try:
            own_store(state)  # it refuses a user whose files the box could not use
            result.taken.append(take_in(state, path, for_rooms=for_rooms))
        except BanwuError as error:
            result.refusals.append(error)
    return result


def _newest_by_architecture(paths: Sequence[Path], refusals: list[BanwuError]) -> dict[str, Path]:
    signed = []
    for path in paths:
        try:
            with open_release(path) as file:
                signed.append((version_order(file.release.version), file.release.architecture, path))
        except OSError as error:
            refusals.append(unreadable(path, error))
        except BanwuError as error:
            refusals.append(error)
    return {architecture: path for _, architecture, path in sorted(signed)}
