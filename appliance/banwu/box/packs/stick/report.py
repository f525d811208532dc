"""The report that each box writes onto a stick. Anybody may find the stick, so it holds no secret."""

import re
import socket
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from banwu.box.packs.current import store_in
from banwu.box.software.summary import summary_lines
from banwu.box.software.system import running_version
from banwu.box.state.folder import read_token
from banwu.box.state.settings_file import settings_in_use
from banwu.box.system.doctor import examine
from banwu.errors import BanwuError
from banwu.files import replacing

FOLDER = "banwu-reports"
HIDDEN = "***"
_URL = re.compile(r"(?P<scheme>\b[a-z]+://)(?P<login>\S*@)?(?P<place>[^\s?#]*)(?P<query>[?#]\S*)?", re.IGNORECASE)


def write_report(stick: Path, state: Path, config: Path | None, result: Sequence[str]) -> None:
    """One file a box. Cloned boxes share a host name, so the end of the network address tells them apart."""
    box = re.sub(r"[^\w-]", "_", f"{socket.gethostname()}-{uuid.getnode() & 0xFFFFFF:06x}")
    heading = f"banwu {running_version()} · {box} · {datetime.now().astimezone():%Y-%m-%d %H:%M %z}"
    with suppress(BanwuError):
        room = settings_in_use(state, config).config.room.name
        if room:
            heading += f" · {room}"
    lines = [heading, "", *result, "", *_pack_lines(state)]
    lines += ["", "软件 Software", *summary_lines(state)]
    lines += ["", "自检 Doctor", *_doctor_lines(state, config)]
    text = _without_secrets("\n".join(lines) + "\n", state, config)
    with suppress(OSError):  # `replacing` then names the cause
        (stick / FOLDER).mkdir(exist_ok=True)
    with replacing(stick / FOLDER / f"{box}.txt") as scratch:
        scratch.write_text(text, "utf-8-sig", "replace", newline="\r\n")  # as an old Notepad needs it


def _pack_lines(state: Path) -> Iterator[str]:
    with suppress(BanwuError):  # the doctor tells of it
        record = store_in(state).record()
        yield f"当前动作包 Pack now: {record.current.title}"
        yield "信任的密钥 Trusted keys: " + (", ".join(f"{key.name} ({key.id})" for key in record.trusted) or "-")


def _doctor_lines(state: Path, config: Path | None) -> Iterator[str]:
    try:
        for subject, problems in examine(state, config, (), None):
            yield f"{'PROBLEM' if problems else 'ok':9}{subject}"
            yield from (f"{'':9}{line}" for problem in problems for line in (problem.what, f"→ {problem.fix}"))
    except (BanwuError, OSError) as error:
        yield f"{'PROBLEM':9}{error}"


def _without_secrets(text: str, state: Path, config: Path | None) -> str:
    """The box's token and its hub's, and the login and query of any address."""
    secrets = [read_token(state)]
    with suppress(BanwuError):
        secrets.append(settings_in_use(state, config).config.hub.token)
    for secret in filter(None, map(str.strip, secrets)):
        text = text.replace(secret, HIDDEN)
    return _URL.sub(r"\g<scheme>\g<place>", text)
