"""Asking a running box how it is, from the command line on the same machine."""

from pathlib import Path
from typing import Any

import httpx

from banwu.box.state.folder import running_record
from banwu.errors import BanwuError

TIMEOUT = 10  # seconds


class NotRunning(BanwuError):
    """No box answers."""


def ask_box(state: Path, port: int | None, route: str, method: str = "GET", body: object = None) -> Any:
    """On `port` if it is given, or else where the box of that state folder last listened.

    A caller on the box needs no credential, and sends none: another program may have the port by now.
    """
    url = "" if port else running_record(state).load().url
    url = url or f"http://127.0.0.1:{port or _default_port()}"
    try:
        # The box speaks plain HTTP, so the time that loading certificates takes is saved.
        response = httpx.request(method, url + route, json=body, timeout=TIMEOUT, trust_env=False, verify=False)
        answer = response.json()
        if response.is_error:
            raise BanwuError(f"{url}: {answer['error']}")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise NotRunning(f"no box answers at {url}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise NotRunning(f"what answers at {url} is not banwu") from error
    return answer


def _default_port() -> int:
    from banwu.box.state.config import DEFAULTS

    return DEFAULTS["network"]["port"]
