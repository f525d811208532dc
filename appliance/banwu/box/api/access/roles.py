"""What each role may reach. A request is written as in "GET /api/now"; one that no pattern names is refused."""

import re

from banwu.box.state.devices import Role


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.DOTALL)


_AUDIO = "GET /api/songs/[^/]+/audio"
_STREAM = "GET /api/stream"

# The pages hold no data, and must load for a browser that has yet to pair.
PAGES = _any_of(r"(GET|HEAD) /(|console|pair|\w+\.html|licences\.txt|favicon\.ico|(assets|avatars)/[^/]+)")
PAIRING = _any_of("POST /api/pair")
BY_TICKET = _any_of(_AUDIO, _STREAM)

_STAGE = _any_of(
    "GET /ws", "GET /api/stage", "GET /api/now(/picture)?", "GET /api/avatars/[^/]+", "GET /api/party/codes", _STREAM
)
_DEMO_STAGE = _any_of(  # it is the player
    "GET /api/songs", "(GET|POST) /api/queue", "POST /api/unqueue", "POST /api/playback(/stop)?", _AUDIO
)
FOR_ROOMS = _any_of("(GET|POST) /api/hub/.+")
ADMISSION = _any_of("POST /api/hub/admission")


def may_reach(role: Role, request: str, demo: bool) -> bool:
    match role:
        case "master":
            return True
        case "operator":
            return not request.partition(" ")[2].startswith("/api/hub/")
        case "room":
            return bool(FOR_ROOMS.fullmatch(request))
        case "monitor":
            return request == "GET /metrics"
        case "screen":
            return bool(_STAGE.fullmatch(request) or (demo and _DEMO_STAGE.fullmatch(request)))
    return False
