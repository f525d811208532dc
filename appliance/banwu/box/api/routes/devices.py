"""Listing the devices that may call the box, and shutting one out."""

import asyncio

from msgspec import Struct

from banwu.box.api.dependencies import AccessDep, Caller
from banwu.box.api.router import api_router
from banwu.box.api.structs import JsonReply
from banwu.box.state.devices import Listed, listed

router = api_router()


class DeviceList(Struct):
    devices: list[Listed]
    caller: str | None  # the id of the device that asks


@router.get("/api/devices")
async def devices(access: AccessDep, caller: Caller) -> JsonReply[DeviceList]:
    return DeviceList([listed(device) for device in await access.all()], caller.id if caller else None)


@router.delete("/api/devices/{id}")
async def revoke_device(id: str, access: AccessDep, caller: Caller) -> JsonReply[DeviceList]:
    """Shut a device out, and close its WebSockets."""
    await asyncio.to_thread(access.devices.revoke, id)
    return await devices(access, caller)
