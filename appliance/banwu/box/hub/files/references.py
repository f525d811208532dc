"""A room's copy of the prints of the recordings that its hub bars. It runs in a worker."""

from pathlib import Path

from banwu.box.ear.barred.references import HUBS_FILE_NAME, LARGEST
from banwu.box.hub.files.fetching import fetched, list_shelf
from banwu.box.hub.holdings import REFERENCES
from banwu.box.hub.link import HubLink
from banwu.errors import unwritable
from banwu.files import flush, sha256_of


def follow_references(hub: HubLink, state: Path) -> None:
    """They bar nothing by themselves: the room uses those that its own `never_dance` names."""
    copy = state / HUBS_FILE_NAME
    with hub.client() as client:
        for file in list_shelf(client, REFERENCES)[:1]:
            is_current = copy.is_file() and sha256_of(copy) == file.sha256
            if file.size <= LARGEST and not is_current:
                with fetched(client, file, state) as path:
                    try:
                        flush(path)
                        path.replace(copy)
                    except OSError as error:
                        raise unwritable(copy, error) from error
