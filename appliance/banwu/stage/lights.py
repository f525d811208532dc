"""What the lights do at each time of a song. The stage, previews, videos and other renderers all draw from this."""

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from banwu.choreo.dance import Dance
from banwu.stage.beats import beat_at
from banwu.terms import Label, Style

FASTEST_TEMPO = 160  # beats a minute; above it the lights take every other beat
SHORTEST_GAP = 0.345  # seconds between pulses, whatever the beats do: more than three a second can cause fits
# The stage and the lamps follow the lights alike. A test holds the page's copy of these to the same values.
COLOUR_EASE = 2.2  # a second: how quickly colours change
PULSE_DECAY = 4.5  # a second: how quickly a flash dies away
CALMEST_FLASH = 0.4  # of its full strength, in a section with no energy


class Lights(Struct, frozen=True):
    """Colours are sRGB, written `#rrggbb`. A flash is due whenever `pulse` takes a new number."""

    background: str
    primary: str
    secondary: str
    energy: float  # how bright and busy the section is, from 0 to 1
    punch: float  # how strong a flash is, from 0 to 1
    pulse: int | None  # counts the song's flashes from 0
    shortest_gap: float  # seconds between flashes on the renderer's own clock, which seeks and speed must not undercut


class Palette(NamedTuple):
    background: str
    chorus: str  # the primary colour of a chorus, and the secondary one of other sections
    verse: str  # the other way round


PALETTES: dict[Style, Palette] = {
    "lyrical": Palette("#0a1450", "#2f86ff", "#a585ff"),
    "energetic": Palette("#1a0950", "#ff35b8", "#1fb8ff"),
    "tender": Palette("#2a0c4a", "#ff66a8", "#ffa27a"),
    "rock": Palette("#110a3c", "#5a48ff", "#ff7a1a"),
    "rap": Palette("#081238", "#10dcb0", "#9a45ff"),
}
PUNCHES: dict[Style, float] = {"lyrical": 0.4, "energetic": 1.0, "tender": 0.35, "rock": 1.0, "rap": 0.9}
ENERGIES: dict[Label, float] = {
    "intro": 0.3,
    "verse": 0.45,
    "chorus": 1.0,
    "bridge": 0.55,
    "interlude": 0.7,
    "outro": 0.35,
}
IDLE_LIGHTS = Lights("#170e48", "#b455ff", "#2f9dff", energy=0.25, punch=0.0, pulse=None, shortest_gap=SHORTEST_GAP)


def lights_at(dance: Dance, time: float, section: Label, dancing: bool) -> Lights:
    """The lights keep a song's colours while it is paused or not danced, but do not pulse."""
    palette = PALETTES[dance.style]
    in_chorus = section == "chorus"
    return Lights(
        background=palette.background,
        primary=palette.chorus if in_chorus else palette.verse,
        secondary=palette.verse if in_chorus else palette.chorus,
        energy=ENERGIES[section],
        punch=PUNCHES[dance.style],
        pulse=_pulse_at(dance, time) if dancing else None,
        shortest_gap=SHORTEST_GAP,
    )


def flash_strength(lights: Lights) -> float:
    return lights.punch * (CALMEST_FLASH + (1 - CALMEST_FLASH) * lights.energy)


def _pulse_at(dance: Dance, time: float) -> int | None:
    pulses_so_far = bisect_right(_pulse_times(dance.beats, dance.tempo), time)
    return pulses_so_far - 1 if pulses_so_far else None


@lru_cache(maxsize=2)  # the frame loop asks about the same song 60 times a second
def _pulse_times(beats: tuple[float, ...], tempo: float) -> list[float]:
    beats_per_pulse = 2 if tempo > FASTEST_TEMPO else 1
    times: list[float] = []
    for beat in beats[::beats_per_pulse]:
        begins_free_time = beat_at(beats, beat) is None
        too_soon = bool(times) and beat - times[-1] < SHORTEST_GAP
        if not begins_free_time and not too_soon:
            times.append(beat)
    return times
