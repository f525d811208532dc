"""What a room keeps about the hub that has admitted it."""

from pathlib import Path

from msgspec import Struct

from banwu.box.hub.admission.codes import hub_id, keyed, tidy_code
from banwu.box.state.config import HubConfig
from banwu.box.state.devices import PREFIX
from banwu.box.state.json_file import JsonFile

FILE_NAME = "hub-membership.json"

Address = tuple[str, int]  # a host and its port


class Membership(Struct, frozen=True):
    seed: bytes = b""  # of the room's credentials; it never leaves the room
    certificate: bytes = b""  # the hub's, in DER; empty until the room is admitted
    address: Address = ("", 0)  # at which the hub last answered
    voucher: bytes = b""
    recovery_code: str = ""
    configured_id: str = ""  # what `hub.id` said at the admission

    def credential_for(self, certificate: bytes) -> str:
        """Each hub gets another, so no hub learns what would let it pose as this room at a second."""
        return PREFIX + keyed(self.seed, "credential", certificate).hex()


def membership_file(state: Path) -> JsonFile[Membership]:
    return JsonFile(state / FILE_NAME, Membership, private=True)


def read_membership(state: Path, hub: HubConfig) -> Membership:
    """A room whose `hub.id` has been changed to name another hub no longer belongs to the one before."""
    membership, wanted = membership_file(state).load(), tidy_code(hub.id)
    if wanted and wanted not in (membership.configured_id, hub_id(membership.certificate)):
        return Membership(seed=membership.seed)
    return membership


def forget_hub(state: Path) -> None:
    """The seed goes too, so the room is a new one even to the same hub."""
    if membership_file(state).path.exists():
        membership_file(state).save(Membership())
