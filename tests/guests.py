"""A guest's phone, on a real box's port for guests."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from tests.running_box import PATIENCE, RunningBox

WITH_GUESTS = '[library]\nprecompute = false\n[guests]\nenabled = true\nhost = "127.0.0.1"\nport = 0\n'


class Phone(httpx.Client):
    def __init__(self, url: str) -> None:
        origin, _, self.code = url.partition("/?party=")
        super().__init__(base_url=origin, params={"party": self.code}, timeout=PATIENCE, trust_env=False)

    def room(self) -> dict:
        return self.get("/api/room").raise_for_status().json()

    def tap(self, control: str, **body: Any) -> dict:
        return self.post(f"/api/{control}", json=body).raise_for_status().json()

    def refusal(self, control: str, **body: Any) -> str | None:
        return self.post(f"/api/{control}", json=body).json().get("code")


@contextmanager
def scanned(box: RunningBox) -> Iterator[Phone]:
    with Phone(box.get("/api/party/codes")["url"]) as phone:
        yield phone
