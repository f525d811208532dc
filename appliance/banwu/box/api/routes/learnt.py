"""Naming, barring and forgetting the songs that the box has learnt by ear."""

from msgspec import Struct

from banwu.box.api.barring import BarsDep
from banwu.box.api.dependencies import LearntDep, LocatorDep, OnStageDep, SettingsDep
from banwu.box.api.router import api_router
from banwu.box.api.structs import JsonBody, JsonReply
from banwu.box.songs.locator import Name
from banwu.box.songs.titles import Song

router = api_router()


class NewName(Struct):
    name: str


class Barring(Struct):
    barred: bool


@router.post("/api/songs/{id}/name")
def rename(id: str, body: JsonBody[NewName], learnt: LearntDep, locator: LocatorDep) -> JsonReply[Song]:
    """Name a learnt song: "Title", or "Artist - Title"."""
    learnt.rename(locator.look_up(Name(song=id)), body.name)
    return locator.look_up(Name(song=id))


@router.post("/api/songs/{id}/never-dance")
def bar(
    id: str,
    body: JsonBody[Barring],
    locator: LocatorDep,
    bars: BarsDep,
    learnt: LearntDep,
    settings: SettingsDep,
    on_stage: OnStageDep,
) -> JsonReply[Barring]:
    """Put a song's id on `never_dance`, or take it off. The reply says whether any entry bars the song now."""
    song = locator.look_up(Name(song=id))
    own_ids = bars.own_ids(song)
    learnt.bar_in_venue(song, own_ids, body.barred)
    settings.refresh()
    others = [entry for entry in settings.in_force.never_dance if entry not in own_ids]
    settings.change({"never_dance": [*others, id] if body.barred else others}, None)
    on_stage.refresh()
    return Barring(bars.reason(song) is not None)


@router.delete("/api/songs/{id}")
def forget(id: str, learnt: LearntDep, locator: LocatorDep) -> JsonReply[Song]:
    """Forget a learnt song."""
    song = locator.look_up(Name(song=id))
    learnt.forget(song)
    return song
