from contextlib import closing

import pytest

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.upkeep.chores import Chores
from banwu.box.venue.venue import Venue
from tests.box.decisions.boxes import StateFolder


@pytest.fixture
def start_hub(tmp_path):
    """Each call is another start of the same hub, with no server."""
    with closing(Chores()) as chores:
        yield lambda: Venue(StateFolder(tmp_path).live, Catalogue(tmp_path), chores)


@pytest.fixture
def venue(start_hub):
    return start_hub()
