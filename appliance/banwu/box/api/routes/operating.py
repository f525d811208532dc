"""What an operator sets and checks."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from banwu.box.api.dependencies import (
    AvatarsDep,
    BackdropsDep,
    BasedOn,
    FrameLoopDep,
    OnStageDep,
    SettingsDep,
    StatusDep,
)
from banwu.box.api.router import api_router
from banwu.box.api.routes.avatars import avatar_file
from banwu.box.api.structs import JsonBody, JsonReply
from banwu.box.state.config import Settings, changed
from banwu.box.system.status import Status
from banwu.stage.wire import Notice, SyncTest

router = api_router()


class Switch(Struct):
    on: bool = True


class TimedNotice(Notice, frozen=True):
    seconds: Annotated[float, Meta(ge=0, le=600)] = 10


@router.get("/api/status")
def status(reporter: StatusDep) -> JsonReply[Status]:
    return reporter.report()


@router.get("/api/settings")
def settings(settings: SettingsDep) -> JsonReply[Settings]:
    return settings.in_force


@router.patch("/api/settings")
def change_settings(
    body: JsonBody[dict[str, Any]],
    settings: SettingsDep,
    avatars: AvatarsDep,
    backdrops: BackdropsDep,
    on_stage: OnStageDep,
    version: BasedOn = None,
) -> JsonReply[Settings]:
    """Change the keys that are named. During a song, the change shows from the next bar."""
    wanted = changed(settings.in_force, body)
    if wanted.backdrop != settings.in_force.backdrop:
        backdrops.check(wanted)
    avatar = wanted.avatar
    if avatar and avatar != settings.in_force.avatar:
        avatar_file(avatars, avatar)  # refuses one that is not there
    result = settings.change(body, version)
    on_stage.refresh()
    return result


@router.post("/api/sync-test")
def sync_test(body: JsonBody[Switch], frame_loop: FrameLoopDep) -> JsonReply[SyncTest | None]:
    return frame_loop.test_sync(body.on)


@router.post("/api/notice")
def give_notice(body: JsonBody[TimedNotice], frame_loop: FrameLoopDep) -> JsonReply[Notice]:
    """Show words on the television for a while, in place of any that are there."""
    notice = Notice(body.zh, body.en, body.tone, body.progress)
    frame_loop.give_notice(notice, body.seconds)
    return notice
