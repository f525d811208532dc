"""What rooms fetch from their hub."""

from typing import Annotated, Literal

import msgspec
from fastapi import Query, Response

from banwu.box import sharing
from banwu.box.api.routing import MSGPACK, Routes
from banwu.box.daemon import Box

route = Routes()


@route("GET /api/hub/house", sends=MSGPACK)
def house(box: Box) -> Response:
    """For other boxes: the labels, takes and settings."""
    return Response(msgspec.msgpack.encode(sharing.house_of(box.state, box.settings_file.settings)), media_type=MSGPACK)


@route("GET /api/hub/{kind}", sends=MSGPACK)
def page(
    box: Box, kind: Literal["hearings", "sightings"], after: Annotated[int, Query(ge=0, lt=1 << 62)] = 0
) -> Response:
    """For other boxes: the next page of hearings, or of the files that songs were found in."""
    return Response(msgspec.msgpack.encode(sharing.PAGES[kind](box.catalogue, after)), media_type=MSGPACK)
