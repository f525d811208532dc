"""A room's following of its hub's pack. It runs in a worker, and trusts the hub no more than it would a stick."""

from contextlib import suppress
from pathlib import Path

import httpx
from msgspec.structs import replace

from banwu.box.decisions.store import Store
from banwu.box.hub.files.fetching import list_shelf, pieces
from banwu.box.hub.files.messages import ShelfFile
from banwu.box.hub.holdings import PACK, PACK_FILES, PackChoice
from banwu.box.hub.link import HubLink
from banwu.box.packs.current import store_in
from banwu.box.packs.install import install_from
from banwu.box.problems import Problem, problem_of
from banwu.errors import BanwuError, message_of
from banwu.library.signed.install import admit
from banwu.library.signed.manifest import MANIFEST
from banwu.library.signed.refusal import PackRefusal
from banwu.messages import Message, recognised

ROLLED_BACK = "pack rolled back with the hub"  # the note of that pack's id


class _ShelfSource:
    """The installer asks only for the files that the box lacks, and keeps those it has had if the hub goes away."""

    lanes = 1

    def __init__(self, client: httpx.Client, manifest: ShelfFile) -> None:
        self.where = manifest.details.get("title", manifest.name)
        self._client, self._manifest = client, manifest

    def read(self, name: str, most_bytes: int) -> bytes:
        if name == MANIFEST:
            file = replace(self._manifest, size=min(self._manifest.size, most_bytes + 1))
        else:  # a pack's files are addressed by their SHA-256, and asked for with their exact size
            file = ShelfFile(PACK_FILES, self.where, most_bytes, name.rpartition("/")[2])
        return b"".join(pieces(self._client, file))


def follow_pack(hub: HubLink, state: Path, choice: PackChoice) -> list[Problem]:
    """A pack that the room has had is not installed again, so a rollback here holds until the hub has a newer one.

    A rollback on the hub is followed once, and so is the hub's return to that pack.
    """
    store, notes = store_in(state), Store(state)
    rolled_back = notes.read(lambda table: table.note(ROLLED_BACK), "")
    if choice.withdrawn not in ("", rolled_back) and choice.withdrawn == store.record().current.id:
        try:
            store.rollback()
        except BanwuError as error:
            return [problem_of("hub_rollback_refused", message_of(error))]
        notes.write(lambda table: table.keep_note(ROLLED_BACK, choice.withdrawn))
    record = store.record()
    has_had_it = choice.current in {record.current.id, *(release.id for release in record.latest.values())}
    if not choice.current or (has_had_it and choice.current != rolled_back):
        return []
    with hub.client() as client:
        sources = {manifest.name: _ShelfSource(client, manifest) for manifest in list_shelf(client, PACK)}
        if choice.current not in sources:
            raise BanwuError(Message("hub_file_gone", name=MANIFEST))
        wanted = sources.pop(choice.current)
        for earlier in sources.values():
            _install_for_its_keys(state, earlier)
        try:
            install_from(state, wanted)
        except PackRefusal as refusal:
            return _problems_of(refusal, wanted.where)
    if rolled_back:
        notes.write(lambda table: table.keep_note(ROLLED_BACK, ""))
    return []


def _install_for_its_keys(state: Path, source: _ShelfSource) -> None:
    """Where this fails, the refusal of the hub's current pack says which key the room lacks."""
    with suppress(PackRefusal):
        record = store_in(state).record()
        pack = admit(source, record)
        changes_keys = pack.manifest.trust or pack.manifest.retire
        if changes_keys and pack.release.serial > record.newest().serial:
            install_from(state, source)


def _problems_of(refusal: PackRefusal, pack: str) -> list[Problem]:
    if refusal.reason == "older":  # the room has had a newer one from a stick
        return []
    if refusal.reason == "untrusted":
        return [problem_of("hub_pack_untrusted", pack=pack)]
    return [problem_of("hub_pack_refused", recognised(refusal.cause), pack=pack)]
