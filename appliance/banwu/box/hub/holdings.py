"""A short account of all that a hub holds for its rooms, from which each sees what it has to fetch."""

from typing import Annotated

from msgspec import Meta, Struct

from banwu.box.hub.messages import Versioned
from banwu.box.songs.hub_paths import HubLayout
from banwu.box.state.avatars import MOST_REMOVED

HOLDINGS = "holdings"  # the mark that tells rooms of a change
PACK, PACK_FILES, AVATARS, LEARNT, REFERENCES = "pack", "pack-files", "avatars", "learnt", "references"  # on the shelf

Word = Annotated[str, Meta(max_length=64)]


class PackChoice(Struct, frozen=True):
    current: Word = ""  # the id of the hub's pack; empty for the starter moves
    withdrawn: Word = ""  # that of a pack which the hub has rolled back


class AvatarChoices(Struct, frozen=True):
    removed: Annotated[tuple[Word, ...], Meta(max_length=MOST_REMOVED)] = ()
    lead: Word | None = None  # None until somebody has chosen one on the hub


class Holdings(Versioned, frozen=True, kw_only=True):
    """What a hub does not mention, as after the loss of its disk, is no reason for a room to drop anything."""

    birth: Word = ""  # of its catalogue; the numbers that pages go by start again with it
    marks: Annotated[dict[Word, Word], Meta(max_length=64)] | None = None  # of each list, and each kind of file
    layout: HubLayout = HubLayout()
    pack: PackChoice = PackChoice()
    avatars: AvatarChoices = AvatarChoices()
    takes_learnt: bool = True

    def mark(self, name: str) -> str:
        return (self.marks or {}).get(name, "")
