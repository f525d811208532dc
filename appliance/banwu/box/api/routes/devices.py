"""Listing the devices that may call the box, and shutting one out."""

import asyncio

from fastapi import Request
from msgspec import Struct

from banwu.box.api.parts import Parts
from banwu.box.api.routing import Routes
from banwu.box.state.devices import Listed, listed

route = Routes()


class DeviceList(Struct):
    devices: list[Listed]
    caller: str | None  # the id of the device that asks


class Stage(Struct):
    demo: bool


@route("GET /api/devices")
async def devices(request: Request) -> DeviceList:
    caller = request.state.device
    return DeviceList([listed(device) for device in await request.app.state.access.all()], caller and caller.id)


@route("DELETE /api/devices/{id}")
async def revoke_device(request: Request, id: str) -> DeviceList:
    """Shut a device out, and close its WebSockets."""
    await asyncio.to_thread(request.app.state.access.devices.revoke, id)
    return await devices(request)


@route("GET /api/stage")
async def stage(box: Parts) -> Stage:
    """The little of the box's status that a screen may know."""
    return Stage(box.demo)
