"""How a browser comes by a credential of its own.

It opens `/pair?code=…`, and is sent on to a page with a one-time code after the `#`. The page trades that for a secret,
and keeps it where only the box's own origin can read it. So no address in its history holds that secret, and an app
that fetches a scanned address to vet it does not use the code up.
"""

import asyncio
from contextlib import suppress
from typing import Literal

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from msgspec import Struct

from banwu.box.api.access.callers import address_of, secret_of
from banwu.box.api.access.credentials import ticket_of
from banwu.box.api.access.invitations import PAIRING_SECONDS, CodeState, Invitation
from banwu.box.api.dependencies import AccessDep, Caller, InvitationsDep, NetworkDep
from banwu.box.api.router import api_router
from banwu.box.api.structs import JsonBody, JsonReply
from banwu.box.qr_codes import qr_code
from banwu.box.state.device_file import DevicesUnreadable
from banwu.box.state.devices import LONGEST_NAME, Device, Devices, Role, checked_name
from banwu.box.system.ports import http_url, is_loopback, network_address
from banwu.errors import BanwuError
from banwu.messages import Message

# As browsers name them, the narrowest first.
SYSTEMS = ("iPhone", "iPad", "HarmonyOS", "Android", "Windows", "Mac", "Linux")

Page = Literal["console", "stage"]

router = api_router()


class LoopbackOnly(BanwuError):
    """No phone could reach the box."""


class BadCode(BanwuError):
    """The code is wrong, used up or too old."""


class Invitee(Struct, forbid_unknown_fields=True):
    name: str = ""
    to: Page = "console"


class Pairing(Struct):
    url: str
    qr: str
    seconds: int
    code: str


class PairingProgress(Struct):
    state: CodeState


class Acceptance(Struct, forbid_unknown_fields=True):
    code: str
    role: Literal["operator", "screen"] = "operator"


class Credential(Struct):
    secret: str
    ticket: str


@router.post("/api/pairing")
async def pairing(
    body: JsonBody[Invitee], request: Request, caller: Caller, invitations: InvitationsDep, network: NetworkDep
) -> JsonReply[Pairing]:
    """An address that lets one phone or screen in, and its QR code."""
    reached, port = request.scope["server"]
    address = await asyncio.to_thread(network_address) if is_loopback(reached) else reached
    if is_loopback(network.host) or not address:
        raise LoopbackOnly(Message("loopback_only"))
    name = checked_name(body.name) if body.name.strip() else ""
    is_for_screen = body.to == "stage"
    code = invitations.offer(Invitation(caller, name, "screen" if is_for_screen else None))
    url = f"{http_url(address, port)}/pair?code={code}"
    if is_for_screen:
        url += "&to=stage"
    return Pairing(url, await asyncio.to_thread(qr_code, url), PAIRING_SECONDS, code)


@router.get("/api/pairing/{code}")
async def pairing_progress(code: str, invitations: InvitationsDep) -> JsonReply[PairingProgress]:
    """Whether a code can still be used. Asking does not use it."""
    return PairingProgress(invitations.state_of(code))


async def open_invitation(
    access: AccessDep, invitations: InvitationsDep, code: str = "", to: Page = "console"
) -> Response:
    """A credential is a code too, for a television on another host that must pair itself at every start."""
    role: Role = "operator" if to == "console" else "screen"
    if invitations.state_of(code) == "unknown":
        with suppress(DevicesUnreadable):
            host = await access.by_secret(code)
            if host and host.role in ("master", "operator", role):
                access.note_use(host)
                code = invitations.offer(Invitation(host, role=role, secret=code))
    page = "/console" if to == "console" else "/"
    if invitations.state_of(code) != "unknown":  # a spent one too, so that the page learns why it is refused
        page += f"#pair={code}"
    elif code and to == "console":
        page += "#pair=unknown"  # what was given may be a secret, which must stay out of the page's address
    return RedirectResponse(page, 303, {"cache-control": "no-store"})


@router.post("/api/pair")
async def pair(
    body: JsonBody[Acceptance], request: Request, caller: Caller, access: AccessDep, invitations: InvitationsDep
) -> JsonReply[Credential]:
    """Trade a one-time code for a credential. It needs no other."""
    holding = await access.holding()
    invitation = invitations.take(body.code)
    if invitation is None:
        raise BadCode(_why_refused(invitations.state_of(body.code)))
    if invitation.host and invitation.host.digest not in holding:
        raise BadCode(Message("code_unknown"))
    role = invitation.role or body.role
    device, secret = await asyncio.to_thread(_credential_for, access.devices, invitation, role, caller, request)
    return Credential(secret, ticket_of(device))


def _why_refused(state: CodeState) -> Message:
    if state == "used":
        return Message("code_used")
    if state == "expired":
        return Message("code_expired", minutes=PAIRING_SECONDS // 60)
    return Message("code_unknown")


def _credential_for(
    devices: Devices, invitation: Invitation, role: Role, caller: Device | None, request: Request
) -> tuple[Device, str]:
    name = invitation.name or _name_of(request)
    if invitation.host and invitation.secret:
        if invitation.host.role == role:  # the credential was made for this very browser
            return invitation.host, invitation.secret
        return devices.dependant(invitation.secret, name, role, address_of(request))
    if caller and caller.role == role and not invitation.name:  # it has scanned a second code, and stays one device
        return caller, secret_of(request)
    return devices.add(name, role)


def _name_of(request: Request) -> str:
    """Such as "iPhone WeChat 192.168.1.20"."""
    agent = request.headers.get("user-agent", "")
    words = [system for system in SYSTEMS if system in agent][:1]
    if "MicroMessenger" in agent:
        words.append("WeChat")
    return " ".join([*words, address_of(request)])[:LONGEST_NAME]
