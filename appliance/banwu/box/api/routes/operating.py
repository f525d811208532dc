"""What an operator sets and checks."""

import tempfile
from typing import Annotated, Any

from fastapi import Request, Response
from fastapi.responses import FileResponse
from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool

from banwu.box.api.parts import Parts
from banwu.box.api.routes.history import BasedOn
from banwu.box.api.routes.pages import avatar_file
from banwu.box.api.routing import Routes
from banwu.box.state.avatars import Avatar
from banwu.box.state.config import Settings, changed
from banwu.box.system.status import Status
from banwu.errors import FileError
from banwu.stage.wire import Notice, SyncTest

route = Routes()


class Switch(Struct):
    on: bool = True


class TimedNotice(Notice, frozen=True):
    seconds: Annotated[float, Meta(ge=0, le=600)] = 10


@route("GET /api/status")
def status(box: Parts) -> Status:
    return box.status.report()


@route("GET /api/settings")
def settings(box: Parts) -> Settings:
    return box.settings.in_force


@route("PATCH /api/settings")
def change_settings(box: Parts, body: dict[str, Any], version: BasedOn = None) -> Settings:
    """Change the keys that are named. During a song, the change shows from the next bar."""
    if (avatar := changed(settings(box), body).avatar) not in ("", settings(box).avatar):
        avatar_file(box, avatar)
    result = box.settings.change(body, version)
    box.show.refresh()
    return result


@route("GET /api/avatars")
def avatars(box: Parts) -> list[Avatar]:
    return box.avatars.all()


@route("POST /api/avatars")
async def add_avatar(box: Parts, request: Request, name: str = "") -> Avatar:
    """The body is a VRM file."""
    try:
        with tempfile.TemporaryFile(dir=box.state) as upload:
            async for chunk in request.stream():
                await run_in_threadpool(upload.write, chunk)
            return await run_in_threadpool(box.avatars.add, upload, name)
    except OSError as error:
        raise FileError(box.state, f"cannot take the avatar: {error.strerror}") from error


@route("GET /api/avatars/{id}", sends="model/gltf-binary")
def avatar(box: Parts, id: str) -> Response:
    return FileResponse(avatar_file(box, id), media_type="model/gltf-binary")


@route("DELETE /api/avatars/{id}")
def remove_avatar(box: Parts, id: str) -> list[Avatar]:
    box.avatars.file(id)
    if settings(box).avatar == id:
        box.settings.change({"avatar": ""})
    box.avatars.remove(id)
    return box.avatars.all()


@route("POST /api/sync-test")
def sync_test(box: Parts, body: Switch) -> SyncTest | None:
    return box.frame_loop.test_sync(body.on)


@route("POST /api/notice")
def give_notice(box: Parts, body: TimedNotice) -> Notice:
    """Show words on the television for a while, in place of any that are there."""
    box.frame_loop.give_notice(notice := Notice(body.zh, body.en, body.tone, body.progress), body.seconds)
    return notice
