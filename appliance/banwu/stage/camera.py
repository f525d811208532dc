"""Pictures of the stage. A headless Chromium draws the frames that it is asked for, however long each takes."""

import secrets
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from websockets import ConnectionClosed
from websockets.sync.server import ServerConnection

from banwu.choreo.dance import Dance
from banwu.errors import BanwuError
from banwu.stage.headless import PATIENCE, open_page
from banwu.stage.timeline import Timeline, timeline_of
from banwu.stage.wire import LitFrame, Skeleton, State, encode, frame_at

AHEAD = 2  # frames asked for, so that the browser draws one while the last is sent and encoded
MOST_STARTS = 5  # of the browser, for one film
BAD_AVATAR = "avatar: "  # the page's answer starts so where the chosen avatar does not load


class BrowserFailed(BanwuError):
    """Another browser may do better."""


class BadAvatar(BanwuError):
    """The stage cannot show the chosen avatar."""


@dataclass(frozen=True)
class Setup:
    """How the stage is filmed."""

    size: tuple[int, int]
    avatar: str | bytes = ""  # a built-in one's name, or a VRM file
    transparent: bool = False  # the dancers alone; it holds for as long as the camera is open
    quality: int = 0  # the page's level, from the best down


class Camera:
    """Its calls are answered in the order of their making. Hair, lights and framing follow on from frame to frame."""

    def __init__(self, page: ServerConnection, files: dict[str, bytes]) -> None:
        self._page, self._files = page, files
        self._size = (0, 0)
        self._avatar: str | bytes = ""
        self._avatar_name = ""

    def set_up(self, setup: Setup, timeline: Timeline | None, dancers: int) -> None:
        """Returns once the avatars and the lyrics' font are loaded. No picture may be outstanding."""
        if setup.avatar != self._avatar:
            self._avatar, self._avatar_name = setup.avatar, self._offer(setup.avatar)
        self._size = width, height = setup.size
        looks = {"avatar": self._avatar_name, "transparent": setup.transparent, "quality": setup.quality}
        subject = {"skeleton": Skeleton(), "timeline": timeline, "dancers": dancers}
        self._send({"type": "setup", "width": width, "height": height, **looks, **subject})
        self._answer()

    def pass_over(self, frame: LitFrame) -> None:
        """Move on to a frame without drawing it."""
        self._send({"type": "pass", "moment": frame})

    def expose(self, frame: LitFrame, state: State | None = None) -> None:
        """With a state, the picture also has the guests' taps and celebrations."""
        self._send({"type": "draw", "moment": frame, "state": state})

    def picture(self) -> np.ndarray:
        """The oldest exposed frame, as RGBA [height, width, 4] that is not premultiplied."""
        width, height = self._size
        return np.frombuffer(self._answer(), np.uint8).reshape(height, width, 4)

    def _offer(self, avatar: str | bytes) -> str:
        """The name by which the page finds it. A file's cannot be guessed by the machine's other users."""
        self._files.clear()
        if isinstance(avatar, str):
            return avatar
        name = secrets.token_hex(16)
        self._files[f"/api/avatars/{name}"] = avatar
        return name

    def _send(self, message: object) -> None:
        self._page.send(encode(message))

    def _answer(self) -> bytes:
        """Text, where bytes were due, says what went wrong."""
        try:
            answer = self._page.recv(PATIENCE)
        except TimeoutError as error:
            raise BanwuError(f"Chromium drew no frame of the stage in {PATIENCE} s") from error
        if isinstance(answer, bytes):
            return answer
        if answer.startswith(BAD_AVATAR):
            raise BadAvatar(answer.removeprefix(BAD_AVATAR))
        raise BrowserFailed(answer)


@contextmanager
def open_camera() -> Iterator[Camera]:
    files: dict[str, bytes] = {}
    with open_page("video.html", files) as page:
        try:
            yield Camera(page, files)
        except ConnectionClosed as error:
            raise BrowserFailed("it crashed or was stopped") from error


def film(dance: Dance, times: Sequence[float], setup: Setup, unseen: int = 0) -> Generator[np.ndarray, None, None]:
    """The stage at each time of the song. The first `unseen` times give no picture, and only lead up to the rest.

    A browser that fails is replaced. That is no rare thing: one that finds no GPU restarts its GPU process while the
    page loads, and the page may lose WebGL to that.
    """
    done = unseen
    for _ in range(MOST_STARTS):
        try:
            with open_camera() as camera:
                camera.set_up(setup, timeline_of(dance, 0), len(dance.dancers))
                for time in times[:done]:
                    camera.pass_over(frame_at(dance, time))
                for time in times[done : done + AHEAD]:
                    camera.expose(frame_at(dance, time))
                while done < len(times):
                    picture = camera.picture()
                    if done + AHEAD < len(times):
                        camera.expose(frame_at(dance, times[done + AHEAD]))
                    yield picture
                    done += 1
                return
        except BrowserFailed as error:
            failure = error
    raise BanwuError(f"Chromium failed {MOST_STARTS} times to draw the stage: {failure}")
