"""How a release travels: the hub offers those that it holds on its shelf, and a room's worker fetches one."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from banwu.box.hub.files.fetching import fetched, list_shelf
from banwu.box.hub.files.shelf import Offered
from banwu.box.hub.link import HubLink
from banwu.box.software.held import held_releases, take_in
from banwu.box.software.keys import trusted_keys
from banwu.box.software.release import LARGEST_SEAL, SEAL, Seal
from banwu.box.software.system import own_architecture
from banwu.errors import BanwuError
from banwu.library.signed.keys import key_id
from banwu.messages import Message
from banwu.zips import ZIP_ERRORS, read_member

KIND = "software"


def offered_releases(state: Path) -> Iterator[Offered]:
    """One whose seal cannot be read is left out."""
    for held in held_releases(state):
        with suppress(OSError, KeyError, *ZIP_ERRORS):
            details = {"version": held.version, "architecture": held.architecture, "key": _signing_key(held.path)}
            yield Offered(held.path.name, held.path, details)


def fetch_release(hub: HubLink, state: Path, version: str) -> None:
    """The key that the hub names only spares a useless download. The room checks the signature itself."""
    wanted = {"version": version, "architecture": own_architecture()}
    with hub.client() as client:
        file = next((file for file in list_shelf(client, KIND) if wanted.items() <= file.details.items()), None)
        if not file:
            raise BanwuError(Message("release_not_on_hub", version=version, architecture=own_architecture()))
        signer = file.details.get("key", "")
        if signer not in (key.id for key in trusted_keys()):
            raise BanwuError(Message("software_untrusted", detail=signer))
        with fetched(client, file, state) as path:
            taken = take_in(state, path, move=True)
    if taken.version != version:
        raise BanwuError(Message("software_damaged", detail=file.name))


def _signing_key(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        sealed = read_member(archive, archive.getinfo(SEAL), LARGEST_SEAL)
    return key_id(msgspec.json.decode(sealed, type=Seal).key)
