"""Whatever a phone sends to the guests' port, it gets the room or a bare code, and she dances on."""

import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banwu.box.api.guests.app import STATUSES
from banwu.box.api.guests.routes import router
from tests.fuzz.limits import LONG
from tests.fuzz.mutation import NUMBERS
from tests.guests import WITH_GUESTS, scanned
from tests.running_box import running_box, until
from tests.songs import write_song

ROUTES = [(method, route.path) for route in router.routes for method in route.methods]
FIELDS = {"dancing": "on", "avatar": "avatar", "dancers": "dancers", "style": "song style", "take": "song"}
RIGHT = {"on": [True, False], "avatar": ["mei"], "dancers": [1, 3], "style": ["auto", "rap"]}
TEXTS = st.text(st.characters(), max_size=20)  # lone surrogates too


@pytest.mark.timeout(0 if LONG else None)
def test_no_request_of_a_guest_breaks_the_box_or_tells_of_its_files(tmp_path, songs):
    with running_box(tmp_path, settings=WITH_GUESTS) as box, scanned(box) as phone:
        path = write_song(songs / "a.wav", seconds=8)
        song = box.dance(path)["id"]
        box.post("/api/playback/pause")  # so that the song stays on
        right = RIGHT | {"song": ["live", song]}
        values = st.recursive(st.none() | st.sampled_from(NUMBERS) | TEXTS, st.lists, max_leaves=3)
        statuses = set()

        @settings(max_examples=len(ROUTES) * (LONG or 12), derandomize=not LONG)
        @given(st.sampled_from(ROUTES), st.data())
        def send(route, data):
            method, address = route
            names = FIELDS.get(address.removeprefix("/api/"), "").split()
            fields = {name: data.draw(st.sampled_from(right[name])) for name in names}
            fields |= data.draw(st.dictionaries(st.sampled_from([*names, "other"]), values, max_size=1))
            body = json.dumps(fields).encode()
            body = data.draw(st.sampled_from([body, body, body[:-1], data.draw(st.binary(max_size=40))]))
            avatar = quote(data.draw(st.just("mei") | TEXTS), safe="", errors="surrogatepass")
            reply = phone.request(method, address.format(id=avatar), content=body)
            statuses.add(reply.status_code)
            if not reply.is_success:
                assert list(reply.json()) == ["code"]
                assert STATUSES[reply.json()["code"]] == reply.status_code

        send()
        assert {200, 403, 409, 422} <= statuses
        box.post("/api/party/end")
        box.dance(path)
        until(lambda: box.playback()["mode"] == "dancing")
