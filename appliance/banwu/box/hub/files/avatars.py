"""A room's following of its hub's avatars. It runs in a worker, and checks each file as it would an upload."""

from pathlib import Path

import httpx

from banwu.box.decisions.store import Store
from banwu.box.decisions.venue_settings import record_for_venue
from banwu.box.hub.files.fetching import fetched, list_shelf
from banwu.box.hub.files.messages import ShelfFile
from banwu.box.hub.holdings import AVATARS, AvatarChoices
from banwu.box.hub.link import HubLink
from banwu.box.problems import Problem, problem_of
from banwu.box.state.avatars import ID_DIGITS, LARGEST, MOST, Avatars
from banwu.errors import BanwuError, message_of
from banwu.messages import Message


def follow_avatars(hub: HubLink, state: Path, choices: AvatarChoices) -> list[Problem]:
    """The room's own avatars stay, and one that was removed in the room does not come back."""
    avatars, problems = Avatars(state), []
    avatars.follow_removals(choices.removed)
    with hub.client() as client:
        offered = {file.sha256[:ID_DIGITS]: file for file in list_shelf(client, AVATARS)}
        for id, file in offered.items():
            if not avatars.has(id) and id not in avatars.history().removed:
                refusal = _take(client, file, avatars, state)
                if refusal:
                    problems.append(problem_of("hub_avatar_refused", refusal, name=file.details.get("name", id)))
    lead_is_missing = choices.lead in offered and not avatars.has(choices.lead)
    if choices.lead is not None:  # only now, so that no stage asks for a file which has yet to come
        record_for_venue(Store(state), {("avatar", ""): "" if lead_is_missing else choices.lead})
    return problems


def _take(client: httpx.Client, file: ShelfFile, avatars: Avatars, state: Path) -> Message | None:
    """Return why it is refused."""
    if len(avatars.all()) >= MOST:
        return Message("too_many_avatars", most=MOST)
    if file.size > LARGEST:
        return Message("body_too_large", kilobytes=f"{LARGEST >> 10:,}")
    with fetched(client, file, state) as path, path.open("rb") as content:
        try:
            avatars.add(content, file.details.get("name", ""), from_hub=True)
        except BanwuError as error:
            return message_of(error)
    return None
