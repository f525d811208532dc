"""Asking a running box how it is, from the command line on the same machine."""

import json
from http import HTTPStatus
from pathlib import Path
from typing import Any

import httpcore  # the client inside httpx; the rest of httpx would add half to the time that `banwu status` takes

from banwu.box.state.folder import running_record
from banwu.errors import BanwuError

PATIENCE = 10  # seconds
NO_ANSWER = (httpcore.NetworkError, httpcore.TimeoutException, httpcore.ProtocolError, httpcore.UnsupportedProtocol)


class NotRunning(BanwuError):
    """No box answers."""


def ask_box(
    state: Path, port: int | None, route: str, method: str = "GET", body: object = None, patience: float = PATIENCE
) -> Any:
    """On `port` if it is given, or else where the box of that state folder last listened.

    A caller on the box needs no credential, and sends none: another program may have the port by now.
    """
    url = "" if port else running_record(state).load().url
    url = url or f"http://127.0.0.1:{port or _default_port()}"
    try:
        response = httpcore.request(
            method,
            url + route,
            headers={"Content-Type": "application/json"},
            content=b"" if body is None else json.dumps(body).encode(),
            extensions={"timeout": dict.fromkeys(("connect", "write", "read"), patience)},
        )
        answer = json.loads(response.content)
        if response.status >= HTTPStatus.BAD_REQUEST:
            raise BanwuError(f"{url}: {answer['error']}")
    except NO_ANSWER as error:
        raise NotRunning(f"no box answers at {url}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise NotRunning(f"what answers at {url} is not banwu") from error
    return answer


def _default_port() -> int:
    from banwu.box.state.config import DEFAULTS

    return DEFAULTS["network"]["port"]
