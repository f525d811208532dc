"""Earlier values of labels, takes and settings."""

from typing import Annotated

from fastapi import Path, Query
from msgspec import Struct

from banwu.box.api.parts import Parts
from banwu.box.api.routing import Routes
from banwu.box.decisions.history import Version, bring_back, versions
from banwu.box.decisions.table import RecordTable

BasedOn = Annotated[int | None, Query(ge=0, lt=1 << 62, description="The version that the change is based on")]

route = Routes()


class History(Struct):
    version: int  # of all that is stored; a change that is based on it gives it as `?version=`
    values: list[Version]


@route("GET /api/history")
def history(
    box: Parts,
    song: Annotated[str | None, Query(max_length=64)] = None,
    limit: Annotated[int, Query(ge=0, le=500)] = 50,
) -> History:
    """The values that labels, takes and settings have had, the newest first; or only those of one song."""
    version = box.store.read(RecordTable.revision, 0)
    return History(
        version, versions(box.store, box.settings.in_room, limit, box.requests.decided(song) if song else None)
    )


@route("POST /api/history/{number}/restore")
def restore(box: Parts, number: Annotated[int, Path(ge=1, lt=1 << 62)]) -> History:
    """Bring an earlier value back."""
    bring_back(number, box.settings)
    box.show.refresh()
    return history(box)
