"""The stream's sound: the file of the song that a player is playing, on the dance's clock, and otherwise silence."""

from collections.abc import Callable
from concurrent.futures import Executor, Future

import httpx
import numpy as np

from banwu.stage.wire import Frame, State

SAMPLE_RATE = 44_100  # of the box's `/api/songs/{id}/audio`, which is a WAV file of 16-bit stereo
WAV_HEADER, SAMPLE_BYTES = 44, 4
PIECE = 4 * SAMPLE_RATE  # samples in one request
MOST_DRIFT = 0.06 * SAMPLE_RATE  # samples; under it the sound runs on unbroken, though the player's clock wavers

Fetch = Callable[[str, int], np.ndarray]  # a song's numbered piece, as [2, PIECE]


def fetch_piece(http: httpx.Client, song: str, number: int) -> np.ndarray:
    """It is silent past the song's end, and for a song that cannot be read."""
    first = WAV_HEADER + number * PIECE * SAMPLE_BYTES
    size = PIECE * SAMPLE_BYTES
    try:
        reply = http.get(f"/api/songs/{song}/audio", headers={"Range": f"bytes={first}-{first + size - 1}"})
        data = reply.content if reply.status_code == httpx.codes.PARTIAL_CONTENT else b""
    except httpx.HTTPError:
        data = b""
    return np.frombuffer(data.ljust(size, b"\0"), "<i2").reshape(-1, 2).T / np.float32(32768)


class Soundtrack:
    """It never waits for a song: a piece that has not come yet is silent."""

    def __init__(self, fetch: Fetch, executor: Executor) -> None:
        self._fetch, self._executor = fetch, executor
        self._pieces: dict[tuple[str, int], Future[np.ndarray]] = {}
        self._position = 0.0  # in the song's samples

    def leading_up_to(self, frame: Frame, state: State, count: int) -> np.ndarray:
        """The `count` samples that end at the frame, as float32 [2, count]."""
        if not frame.song or frame.time is None or state.by_ear:
            return np.zeros((2, count), np.float32)
        rate = round(frame.rate, 2)  # a fitted clock is never exactly 1, and plain samples sound best
        start = round(frame.time * SAMPLE_RATE - count * rate)
        if abs(start - self._position) > MOST_DRIFT:
            self._position = start
        places = self._position + rate * np.arange(count)
        self._position += rate * count
        self._ask_for(frame.song, self._position)
        if not rate:
            return np.zeros((2, count), np.float32)
        before = np.floor(places).astype(int)
        earlier, later = (self._samples(frame.song, before + step) for step in (0, 1))
        return (earlier + (later - earlier) * (places - before)).astype(np.float32)

    def _ask_for(self, song: str, position: float) -> None:
        """Keep the piece at a position and its two neighbours."""
        middle = max(int(position // PIECE), 0)
        wanted = [(song, number) for number in (middle, middle + 1, middle - 1) if number >= 0]
        kept = {key: self._pieces.get(key) or self._executor.submit(self._fetch, *key) for key in wanted}
        for key in self._pieces.keys() - kept.keys():
            self._pieces[key].cancel()
        self._pieces = kept

    def _samples(self, song: str, places: np.ndarray) -> np.ndarray:
        samples = np.zeros((2, len(places)), np.float32)
        numbers, within = np.divmod(places, PIECE)
        for number in np.unique(numbers).tolist():
            piece = self._pieces.get((song, number))
            if piece and piece.done():
                samples[:, numbers == number] = piece.result()[:, within[numbers == number]]
        return samples
