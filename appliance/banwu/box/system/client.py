"""Asking a running box how it is, from the command line on the same machine."""

import json
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException  # httpx takes longer to load than `banwu status` may take
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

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
    headers = {"Content-Type": "application/json"}
    try:
        with closing(HTTPConnection(urlsplit(url).netloc, timeout=TIMEOUT)) as connection:
            connection.request(method, route, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            answer = json.load(response)
        if response.status >= HTTPStatus.BAD_REQUEST:
            raise BanwuError(f"{url}: {answer['error']}")
    except (OSError, HTTPException) as error:
        raise NotRunning(f"no box answers at {url}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise NotRunning(f"what answers at {url} is not banwu") from error
    return answer


def _default_port() -> int:
    from banwu.box.state.config import DEFAULTS

    return DEFAULTS["network"]["port"]
