"""From the published state to the level of each channel. The colours and flashes are the stage's own."""

import math
from collections.abc import Sequence

import numpy as np

from banwu.stage.dmx.patch import CHANNELS, DIMMER, UNUSED, Fixture
from banwu.stage.lights import COLOUR_EASE, PULSE_DECAY, Lights, flash_strength
from banwu.stage.wire import State

WARM = np.array([1.0, 0.55, 0.22]) * 0.6  # red, green and blue: enough to read a menu by
DIMMEST, BRIGHTEST = 0.25, 0.5  # between flashes, in the calmest section and in the busiest
GAMMA = 2.2  # lamps give light in proportion to their level, whereas published colours are sRGB


class Levels:
    """Every other fixture takes the primary colour, and those between them the secondary one."""

    def __init__(self, fixtures: Sequence[Fixture]) -> None:
        self._fixtures = fixtures
        self._glow = np.array([WARM, WARM])  # each colour's light between flashes
        self._flash = np.zeros((2, 3))  # what the last flash still adds
        self._pulse: int | None = None
        self._flashed_at = -math.inf
        self._seconds: float | None = None

    def at(self, seconds: float, state: State) -> bytes:
        """Moves on to that time. Whatever the states do, flashes keep their distance and all else changes slowly."""
        elapsed = 0.0 if self._seconds is None else seconds - self._seconds
        self._seconds = seconds
        lights, dancing = state.lights, state.mode == "dancing"
        wanted = _colours(lights) * (DIMMEST + (BRIGHTEST - DIMMEST) * lights.energy) if dancing else WARM
        self._glow += (wanted - self._glow) * (1 - math.exp(-COLOUR_EASE * elapsed))
        self._flash *= math.exp(-PULSE_DECAY * elapsed)

        is_due = lights.pulse is not None and lights.pulse != self._pulse
        is_safe = seconds - self._flashed_at >= lights.shortest_gap
        self._pulse = lights.pulse
        if is_due and is_safe:
            self._flashed_at = seconds
            self._flash = _colours(lights) * (1 - BRIGHTEST) * flash_strength(lights)
        return self._universe(np.minimum(self._glow + self._flash, 1))

    def at_rest(self) -> bytes:
        return self._universe(np.array([WARM, WARM]))

    def _universe(self, colours: np.ndarray) -> bytes:
        universe, both = bytearray(CHANNELS), colours.tolist()
        for index, fixture in enumerate(self._fixtures):
            first = fixture.address - 1
            universe[first : first + len(fixture.layout)] = _fixture_levels(fixture.layout, *both[index % 2])
        return bytes(universe)


def _colours(lights: Lights) -> np.ndarray:
    """The primary and the secondary colour, each as bright as a lamp can show it."""
    srgb = np.array([list(bytes.fromhex(colour[1:])) for colour in (lights.primary, lights.secondary)])
    return (srgb / srgb.max(axis=1, keepdims=True)) ** GAMMA


def _fixture_levels(layout: str, red: float, green: float, blue: float) -> bytes:
    has_colours = any(letter in layout for letter in "rgb")
    has_lamp_channels = has_colours or "w" in layout
    brightness = max(red, green, blue)
    white = min(red, green, blue) if has_colours else brightness
    taken_by_white = white if "w" in layout else 0.0
    shares = {
        "r": red - taken_by_white,
        "g": green - taken_by_white,
        "b": blue - taken_by_white,
        "w": white,
        DIMMER: 1.0 if has_lamp_channels else brightness,
        UNUSED: 0.0,
    }
    return bytes(round(255 * shares[letter]) for letter in layout)
