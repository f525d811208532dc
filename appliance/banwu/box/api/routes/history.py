"""Earlier values of labels, takes and settings."""

from typing import Annotated

from fastapi import Path, Query
from msgspec import Struct

from banwu.box.api.dependencies import LARGEST_NUMBER, DanceRequestsDep, OnStageDep, SettingsDep, StoreDep
from banwu.box.api.router import api_router
from banwu.box.api.structs import JsonReply
from banwu.box.decisions.history import Version, bring_back, versions
from banwu.box.decisions.table import RecordTable

router = api_router()


class History(Struct):
    version: int  # of all that is stored; a change that is based on it gives it as `?version=`
    values: list[Version]


@router.get("/api/history")
def history(
    store: StoreDep,
    settings: SettingsDep,
    requests: DanceRequestsDep,
    song: Annotated[str | None, Query(max_length=64)] = None,
    limit: Annotated[int, Query(ge=0, le=500)] = 50,
) -> JsonReply[History]:
    """The values that labels, takes and settings have had, the newest first; or only those of one song."""
    version = store.read(RecordTable.revision, 0)
    of_song = requests.decided(song) if song else None
    return History(version, versions(store, settings.in_room, limit, of_song))


@router.post("/api/history/{number}/restore")
def restore(
    number: Annotated[int, Path(ge=1, lt=LARGEST_NUMBER)],
    store: StoreDep,
    settings: SettingsDep,
    requests: DanceRequestsDep,
    on_stage: OnStageDep,
) -> JsonReply[History]:
    """Bring an earlier value back."""
    bring_back(number, settings)
    on_stage.refresh()
    return history(store, settings, requests)
