"""Correcting a song's labels, and choosing another take of its dance."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from fastapi import Depends
from fastapi.concurrency import run_in_threadpool
from msgspec import UNSET, Meta, Struct, UnsetType

from banwu.box.api.dependencies import BasedOn, CatalogueDep, DanceRequestsDep, LocatorDep, OnStageDep, StoreDep
from banwu.box.api.router import api_router
from banwu.box.api.routes.previews import SongDanceDep
from banwu.box.api.structs import JsonBody, JsonReply
from banwu.box.decisions.songs import Change, decide
from banwu.box.songs.hub_paths import HUB
from banwu.box.songs.locator import Name
from banwu.box.songs.titles import readable
from banwu.errors import BanwuError, FileError
from banwu.messages import Message
from banwu.music.labels import Mark
from banwu.stage.timeline import Timeline
from banwu.terms import Label, Meter, Style

router = api_router()


class TakeChoice(Struct, forbid_unknown_fields=True):
    take: Annotated[int, Meta(ge=0, lt=1 << 31)] | None = None


class SectionStart(Struct, forbid_unknown_fields=True):
    start: float
    label: Label
    # A timeline's sections may be sent back as they came. These two follow from the others.
    end: float | None = None
    theme: int | None = None


class Corrections(Struct, forbid_unknown_fields=True):
    style: Style | UnsetType | None = UNSET
    tempo: float | UnsetType | None = UNSET
    meter: Meter | UnsetType | None = UNSET
    downbeat: float | UnsetType | None = UNSET
    sections: list[SectionStart] | UnsetType | None = UNSET


@dataclass(frozen=True)
class SongDecisions:
    """What people have decided about the song whose id is in the path. Its methods wait for the disk."""

    id: str
    locator: LocatorDep
    catalogue: CatalogueDep
    requests: DanceRequestsDep
    store: StoreDep
    on_stage: OnStageDep

    def next_take(self) -> int:
        return self.requests.decided(self.id).take + 1

    def change(self, values: dict[str, Any], based_on: int | None) -> None:
        song = self.locator.look_up(Name(song=self.id))
        facts = {"name": readable(song.path).removeprefix(HUB)}
        with suppress(FileError):
            recording = self.catalogue.recording_of(self.id)
            if recording:
                facts["recording"] = recording
        decide(self.store, Change(self.id, values | facts, based_on, self.requests.decided(self.id).aliases))
        self.on_stage.refresh()


SongDecisionsDep = Annotated[SongDecisions, Depends()]


@router.post("/api/songs/{id}/take")
async def another_take(
    body: JsonBody[TakeChoice], decisions: SongDecisionsDep, dance: SongDanceDep, version: BasedOn = None
) -> JsonReply[Timeline]:
    take = await run_in_threadpool(decisions.next_take) if body.take is None else body.take
    await run_in_threadpool(decisions.change, {"take": take or None}, version)  # the first take needs no record
    return await dance.timeline()


@router.patch("/api/songs/{id}/labels")
async def correct(
    body: JsonBody[Corrections], decisions: SongDecisionsDep, dance: SongDanceDep, version: BasedOn = None
) -> JsonReply[Timeline]:
    """Null takes a correction back."""
    changes = {name: value for name, value in msgspec.structs.asdict(body).items() if value is not UNSET}
    if changes.get("sections"):
        changes["sections"] = _marks_of(changes["sections"])
    await run_in_threadpool(decisions.change, changes, version)
    return await dance.timeline()


def _marks_of(sections: list[SectionStart]) -> list[Mark]:
    if len({section.start for section in sections}) < len(sections):
        raise BanwuError(Message("sections_coincide"))
    return sorted((Mark(section.start, section.label) for section in sections), key=lambda mark: mark.start)
