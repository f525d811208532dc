"""The process that draws and encodes the live stream. Its standard input is a socket to the relay."""

import math
import os
import socket
import statistics
import sys
import threading
import time
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import BinaryIO

import av
import httpx
import numpy as np

from banwu.box.stream.show_feed import FeedEnded, ShowFeed, open_feed
from banwu.box.stream.soundtrack import SAMPLE_RATE, Soundtrack, fetch_piece
from banwu.errors import BanwuError
from banwu.stage.camera import MOST_STARTS, BadAvatar, BrowserFailed, Camera, Setup, open_camera
from banwu.stage.encoding import Codecs, Encoder
from banwu.stage.wire import LitFrame, State

FPS = 30  # at most; a slower box leaves pictures out
SLOWEST_DRAWING = 1 / 25  # seconds for a picture, above which the next size down is tried
TRIAL_PICTURES = 5
# From the largest down. The smallest keeps the stage's effects, which cost little at that size.
SETUPS = (Setup((1280, 720)), Setup((960, 540), quality=2), Setup((640, 360), quality=2))
CODECS = Codecs(
    container="mpegts",
    video="libx264",
    pixel_format="yuv420p",
    audio="aac",
    video_options={"preset": "superfast", "tune": "zerolatency", "crf": "22", "maxrate": "4M", "bufsize": "4M"},
    container_options={"flush_packets": "1"},
)

Shot = tuple[LitFrame, State, np.ndarray]


def shots(feed: ShowFeed) -> Generator[Shot, None, None]:
    """Pictures of the show as fast as they can be drawn, all of one size. A browser that fails is replaced."""
    setup, failures = None, 0
    while True:
        try:
            with open_camera() as camera:
                setup = setup or _largest_setup(camera, feed)
                for shot in _follow(camera, feed, setup):
                    failures = 0
                    yield shot
        except BrowserFailed as error:
            failures += 1
            if failures == MOST_STARTS:
                raise BanwuError(f"Chromium failed {MOST_STARTS} times to draw the stage: {error}") from error


def _largest_setup(camera: Camera, feed: ShowFeed) -> Setup:
    """By trial, with the present dancers and whatever else keeps the box busy."""
    frame, state = feed.frame_from(-math.inf)
    for setup in SETUPS[:-1]:
        _dress(camera, feed, setup, frame, state)
        times = []
        for _ in range(TRIAL_PICTURES):
            start = time.monotonic()
            camera.expose(frame)
            camera.picture()
            times.append(time.monotonic() - start)
        if statistics.median(times) <= SLOWEST_DRAWING:
            return setup
    return SETUPS[-1]


def _dress(camera: Camera, feed: ShowFeed, setup: Setup, frame: LitFrame, state: State) -> None:
    timeline, dancers = feed.timeline(), len(frame.dancers)
    try:
        camera.set_up(replace(setup, avatar=feed.avatar(state.avatar)), timeline, dancers)
    except BadAvatar:
        camera.set_up(setup, timeline, dancers)  # as on the big screen, the default stands in


def _follow(camera: Camera, feed: ShowFeed, setup: Setup) -> Iterator[Shot]:
    """The browser draws each picture while the one before it is encoded."""
    dressed_for, drawn = None, None
    frame, state = feed.frame_from(-math.inf)
    while True:
        if dressed_for != (state.revision, state.avatar):
            dressed_for = state.revision, state.avatar
            _dress(camera, feed, setup, frame, state)
        camera.expose(frame, state)
        if drawn:
            yield drawn
        drawn = frame, state, camera.picture()
        frame, state = feed.frame_from((_tick(frame) + 1) / FPS)


def _tick(frame: LitFrame) -> int:
    return math.floor(frame.clock * FPS)


def stream(feed: ShowFeed, output: BinaryIO) -> None:
    """An empty line once the first picture is drawn, and then MPEG-TS, with a key picture in every second."""
    fetcher = ThreadPoolExecutor(1)
    soundtrack = Soundtrack(partial(fetch_piece, feed.http), fetcher)
    with closing(shots(feed)) as coming:
        first = frame, _, pixels = next(coming)
        output.write(b"\n")
        start, last = _tick(frame), -1
        with av.open(output, "w", CODECS.container, options=CODECS.container_options) as file:
            encoder = Encoder(file, CODECS, (pixels.shape[1], pixels.shape[0]), FPS, SAMPLE_RATE)
            for frame, state, pixels in chain([first], coming):
                number = max(_tick(frame) - start, last + 1)
                samples_due = number * SAMPLE_RATE // FPS - encoder.samples_written
                encoder.add_sound(soundtrack.leading_up_to(frame, state, samples_due))
                encoder.add_picture(number, pixels, key=number // FPS != last // FPS)
                output.flush()
                last = number


def _end_with(requests: BinaryIO, feed: ShowFeed) -> None:
    with suppress(OSError):
        requests.read()
    feed.end()


def main() -> None:
    relay = socket.socket(fileno=sys.stdin.fileno())
    requests, output = relay.makefile("rb"), relay.makefile("wb")
    with suppress(FeedEnded, ConnectionError, httpx.TransportError):  # the last two mean that the box has gone
        box_url = requests.readline().decode().strip()
        try:
            with open_feed(box_url) as feed:
                threading.Thread(target=_end_with, args=[requests, feed], daemon=True).start()
                stream(feed, output)
        except BanwuError as error:
            print(f"The stream has stopped: {error}", file=sys.stderr, flush=True)
            output.write(f"{error}\n".encode())
            output.flush()
    os._exit(0)  # the browser has gone, and a thread that still waits for a song must not keep the process


if __name__ == "__main__":
    main()
