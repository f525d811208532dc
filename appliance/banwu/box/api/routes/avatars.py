"""Adding, serving and removing avatars."""

import tempfile
from pathlib import Path

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from banwu.box.api.dependencies import AvatarsDep, SettingsDep, StateFolder
from banwu.box.api.router import TAKES_BYTES, api_router, sends
from banwu.box.api.structs import JsonReply
from banwu.box.state.avatars import Avatar, Avatars
from banwu.errors import FileError
from banwu.stage.pages import BUILT

VRM, PNG = "model/gltf-binary", "image/png"

router = api_router()


def avatar_file(added: Avatars, id: str) -> Path:
    """One that comes with the stage, or one that was added. It raises if there is neither."""
    return _built_in(id, "vrm") or added.file(id)


def _built_in(id: str, suffix: str) -> Path | None:
    return {path.stem: path for path in BUILT.glob(f"avatars/*.{suffix}")}.get(id)


@router.get("/api/avatars")
def avatars(added: AvatarsDep) -> JsonReply[list[Avatar]]:
    return added.all()


@router.post("/api/avatars", openapi_extra=TAKES_BYTES)
async def add_avatar(request: Request, added: AvatarsDep, state: StateFolder, name: str = "") -> JsonReply[Avatar]:
    """The body is a VRM file."""
    try:
        with tempfile.TemporaryFile(dir=state) as upload:
            async for chunk in request.stream():
                await run_in_threadpool(upload.write, chunk)
            return await run_in_threadpool(added.add, upload, name)
    except OSError as error:
        raise FileError(state, f"cannot take the avatar: {error.strerror}") from error


@router.get("/api/avatars/{id}", response_class=Response, responses=sends(VRM))
def avatar(id: str, added: AvatarsDep) -> Response:
    return FileResponse(avatar_file(added, id), media_type=VRM)


@router.get("/api/avatars/{id}/picture", response_class=Response, responses=sends(PNG))
def avatar_picture(id: str, added: AvatarsDep) -> Response:
    """A square portrait of an avatar, whether it is built in or added."""
    return FileResponse(_built_in(id, "png") or added.picture(id), media_type=PNG)


@router.delete("/api/avatars/{id}")
def remove_avatar(id: str, added: AvatarsDep, settings: SettingsDep) -> JsonReply[list[Avatar]]:
    added.file(id)  # refuses an unknown one before any setting changes
    if settings.in_force.avatar == id:
        settings.change({"avatar": ""})
    added.remove(id)
    return added.all()
