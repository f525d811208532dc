"""The work on learnt songs that runs in a worker process."""

import os
import time
import wave
from pathlib import Path

import numpy as np

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.ear.learning.learnt_file import (
    FORMAT,
    FULLER_BY,
    SUFFIX,
    LearntSong,
    is_learnt,
    learnt_folder,
    load_learnt,
    new_recording_id,
    save_learnt,
)
from banwu.box.ear.learning.learnt_files import NAMELESS
from banwu.box.ear.learning.stretches import Stretch
from banwu.box.workers.requests import DanceRequest
from banwu.box.workers.stored_hearings import read_hearing
from banwu.box.workers.tasks import timeline
from banwu.files import replacing
from banwu.music.hearing import spectrogram
from banwu.music.hearing.hear import Hearing, hear_bands
from banwu.music.one_core import one_core
from banwu.music.prints import notes
from banwu.music.prints.songprint import print_amplitudes

MISTAKEN_SHARE = 0.1  # of a new song's time, for which it may have been taken for another
MOSTLY_MUSIC = 0.6  # mean likelihood of music, under which the listener has danced to talk or noise
SAME_START, SAME_TEMPO = 3.0, 0.01  # seconds and share, within which the earlier one's labels still fit
MOST_SLIP = 0.5  # seconds by which it may stray from the earlier one; a card's drifting clock makes half of that
AS_FULL = 3.0  # seconds by which a cleaner hearing may end sooner, since a fade is let go at no exact moment
CLEANER_BY = 0.05  # share of the time; a singer adds 0.09 to 0.5 of voice, and another level or faint noise 0.01
CLICK_RATE, CLICK_SECONDS = 8000, 0.03
BEAT_HZ, DOWNBEAT_HZ = 880, 1320


@one_core()
def learn(state: Path, stretch: Stretch) -> None:
    """Keep a song that is new, or that has now been heard more fully or more cleanly."""
    if stretch.known_share <= MISTAKEN_SHARE:
        name = time.strftime(f"{NAMELESS} %Y.%m.%d %H.%M")
        _keep(stretch, 0.0, learnt_folder(state) / new_recording_id() / f"{name}{SUFFIX}")
        return
    catalogue = Catalogue(state)
    paths = [path for each in stretch.recognitions for path in catalogue.paths_of(each.song)]
    if len(paths) == 1 and is_learnt(paths[0]) and _lines_up(stretch):
        _keep(stretch, stretch.recognitions[0].ahead, paths[0], load_learnt(paths[0]))


def write_clicks(request: DanceRequest) -> Path:
    """A learnt song has no sound, so its preview plays its beats."""
    dance = timeline(request)
    file = request.cache.place(".wav", request.song.id, dance.beats, dance.downbeats)
    if file.exists():
        return file
    times = np.arange(round(CLICK_SECONDS * CLICK_RATE)) / CLICK_RATE
    sound = np.zeros(round(dance.duration * CLICK_RATE))
    for beat in dance.beats:
        hertz = DOWNBEAT_HZ if beat in dance.downbeats else BEAT_HZ
        click = np.sin(2 * np.pi * hertz * times) * (1 - times / CLICK_SECONDS) / 2
        place = sound[max(round(beat * CLICK_RATE), 0) :][: len(click)]
        place[:] = click[: len(place)]
    with replacing(file) as scratch, wave.open(str(scratch), "wb") as output:
        output.setparams((1, 2, CLICK_RATE, 0, "NONE", ""))
        output.writeframes((sound * 32767).astype("<i2").tobytes())
    request.cache.trim(spare=file)
    return file


def _lines_up(stretch: Stretch) -> bool:
    """Whether it went through its known song from the top and in step, so that the song's labels fit it too."""
    first = stretch.recognitions[0]
    return abs(first.ahead) < SAME_START and abs(first.rate - 1) < SAME_TEMPO and stretch.slip < MOST_SLIP


def _keep(stretch: Stretch, delay: float, path: Path, earlier: LearntSong | None = None) -> None:
    if earlier and stretch.seconds + delay < earlier.seconds - AS_FULL:
        return
    hearing = hear_bands(_delayed(stretch.bands, round(delay * spectrogram.FPS)))
    is_wanted = earlier is None or _is_better(hearing, stretch.faulty_share, earlier)
    if is_wanted and hearing.music.mean() >= MOSTLY_MUSIC:
        printed = print_amplitudes([_delayed(stretch.semitones, round(delay * notes.FPS))]).to_stored()
        generation = earlier.generation + 1 if earlier else 0
        song = LearntSong(FORMAT, hearing.duration, hearing.to_bytes(), printed, stretch.faulty_share, generation)
        save_learnt(song, path)
        os.utime(path.parent.parent)  # the box watches the folder of all learnt songs, and no song's own


def _is_better(hearing: Hearing, faulty_share: float, earlier: LearntSong) -> bool:
    """Fuller, or else cleaner: with less singing over it, and less clipping and hum."""
    if hearing.duration > earlier.seconds + FULLER_BY:
        return True
    earlier_voice = read_hearing(earlier.hearing).voice
    shared = min(len(hearing.voice), len(earlier_voice))
    less_voice = float(earlier_voice[:shared].mean() - hearing.voice[:shared].mean())
    return less_voice + earlier.faulty_share - faulty_share > CLEANER_BY


def _delayed(frames: np.ndarray, count: int) -> np.ndarray:
    return np.pad(frames, ((count, 0), (0, 0))) if count > 0 else frames[-count:]
