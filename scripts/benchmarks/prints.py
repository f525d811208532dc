"""Finding songs by ear among 30,000, telling files of one recording, and what a print costs. It needs ../shared.

Every other song and backing is played, on evenings that had no part in choosing the finder's numbers.
"""

import json
import subprocess
import sys
import time
from collections.abc import Collection, Mapping
from itertools import combinations
from pathlib import Path

import numpy as np
import psutil

from banwu.box.catalogue.database import CatalogueFile
from banwu.box.catalogue.prints import CataloguePrints, open_print_library
from banwu.music.hearing.decode import open_audio
from banwu.music.hearing.spectrogram import SAMPLE_RATE
from banwu.music.prints.clusters import MOST_LANDMARKS, STORED_BYTES
from banwu.music.prints.compare import offset_between
from banwu.music.prints.finder import SongFinder
from banwu.music.prints.notes import semitones_of
from banwu.music.prints.songprint import Print, print_amplitudes, print_sound
from scripts.benchmarks.print_filler import made_up_prints, store
from scripts.benchmarks.timing import apart, cpu_seconds, heading, row, scratch, table
from tests.judging import SHARED
from tests.tunes import tune

LIBRARY_SONGS = 30_000
MUSIC, ROOM = SHARED / "data/music", SHARED / "tools/room.py"
SONGS, BACKINGS = sorted(MUSIC.glob("songs/*/song.opus")), sorted(MUSIC.glob("mir1k/backing/*.opus"))
PLAYED = SONGS[1::2]
SUNG_OVER = {MUSIC / "mir1k" / backing.name: backing for backing in BACKINGS[1::2]}
MICROPHONES = ("--seed", "201", "--microphones")
BLOCK = SAMPLE_RATE // 10
JOINED_BEFORE_END = 60  # seconds


def main() -> None:
    with scratch() as folder:
        cost(folder)
        one_recording(folder)
        fill(folder)
        microphones = evening(folder / "microphones.wav", PLAYED, *MICROPHONES)
        line = evening(folder / "line.wav", PLAYED, "--seed", "202")
        singers = evening(folder / "singers.wav", SUNG_OVER, "--seed", "203", "--whole")
        columns = {
            "line": apart(follow, folder, line),
            "microphones": apart(follow, folder, microphones),
            "real singers": apart(follow, folder, singers),
            "not in library": apart(follow, folder, microphones, PLAYED),
        }
        table(f"Among {LIBRARY_SONGS:,} songs", columns)
        row("peak memory that the finder adds", f"{apart(memory, folder):.0f} MB")
        joined_late(folder)


def memory(state: Path) -> float:
    """In MB, from opening the library to the end of a search for a song that is not in it."""
    sound = tune(0, 15)
    before = psutil.Process().memory_info().rss
    SongFinder(open_print_library(state)).feed(sound)
    return (peak_memory() - before) / 1e6


def peak_memory() -> int:
    """In bytes, of this process."""
    return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])


def joined_late(state: Path) -> None:
    library, waits = open_print_library(state), []
    for song in PLAYED:
        sound, finder = _samples(song)[-JOINED_BEFORE_END * SAMPLE_RATE :], SongFinder(library)
        places = (finder.feed(sound[start : start + BLOCK]) for start in range(0, len(sound), BLOCK))
        found = (number / 10 for number, place in enumerate(places, 1) if place and place.song == str(song.resolve()))
        waits.append(next(found, np.inf))
    heading(f"Joined {JOINED_BEFORE_END} s before the end", "")
    row("found", f"{np.isfinite(waits).sum()} of {len(waits)}")
    row("median and longest wait", f"{np.median(waits):.0f} s, {max(waits):.0f} s")


def fill(state: Path) -> None:
    """All real songs, backings and clips, and made-up songs for the rest."""
    clips = {path: _semitones(path) for path in sorted(MUSIC.glob("*/*.opus")) if path.parent.name != "mir1k"}
    real = clips | {path: _semitones(path) for path in [*SONGS, *BACKINGS]}
    store(state, ((str(path.resolve()), print_amplitudes([amplitudes])) for path, amplitudes in real.items()))
    store(state, made_up_prints(list(clips.values()), LIBRARY_SONGS - len(real)))


def evening(recording: Path, songs: Collection[Path], *options: str) -> Path:
    subprocess.run([sys.executable, ROOM, "make", recording, *songs, *options], check=True)
    return recording


class _LibraryWithout(CataloguePrints):
    def __init__(self, state: Path, hidden: Collection[Path]) -> None:
        super().__init__(CatalogueFile(state))
        self._hidden = {str(path.resolve()) for path in hidden}

    def prints_of(self, songs: Collection[str]) -> Mapping[str, Print]:
        return super().prints_of(set(songs) - self._hidden)


def follow(state: Path, recording: Path, hidden: Collection[Path] = ()) -> dict[str, object]:
    """Feed an evening to a finder, and have it scored."""
    sound = _samples(recording)
    started = time.process_time()
    library = _LibraryWithout(state, hidden)
    library.index()
    finder, opened = SongFinder(library), time.process_time()
    places = [finder.feed(sound[start : start + BLOCK]) for start in range(0, len(sound) - BLOCK + 1, BLOCK)]
    load = (time.process_time() - opened) / (len(sound) / SAMPLE_RATE)
    sung = {str(backing.resolve()): str(played) for played, backing in SUNG_OVER.items()}
    with (heard := recording.with_suffix(".jsonl")).open("w") as file:
        for number, place in enumerate(places, 1):
            line: dict[str, object] = {"time": number / 10, "mode": "known" if place else "idle"}
            if place:
                line |= {"path": sung.get(place.song, place.song), "position": place.position}
            print(json.dumps(line), file=file)
    costs = {"of a core": f"{load:.1%}", "opening": f"{opened - started:.1f} s"}
    if hidden:
        return {"time_on_wrong_song": f"{np.mean([place is not None for place in places]):.4f}", **costs}
    scores = json.loads(subprocess.check_output([sys.executable, ROOM, "score", recording, heard]))
    return {**{name: f"{score:.4f}" for name, score in scores.items()}, **costs}


def cost(folder: Path) -> None:
    from banwu.music.prints.song_files import listen_and_print
    from banwu.music.song import listen

    song = _encoded(max(PLAYED, key=lambda path: path.stat().st_size), folder / "song.mp3", "-t", "240", "-ar", "44100")
    printed = listen_and_print(song)[1]
    hearing, both = cpu_seconds(lambda: listen(song)), cpu_seconds(lambda: listen_and_print(song))
    stored = printed.to_stored()
    two_tracks = [_size_with_backing(sung, backing) for sung, backing in SUNG_OVER.items()]
    heading(f"A print of a {printed.duration:.0f} s MP3", "")
    row("landmarks", f"{len(stored.landmarks) / 1000:.1f} KB")
    row("the trace", f"{len(stored.traces) / 1000:.1f} KB")
    row("CPU time beyond that of hearing", f"{both / hearing - 1:.0%} of {hearing:.2f} s")
    row("four minutes with a singer and without, on average", f"{np.mean(two_tracks) / 1000:.1f} KB")


def _size_with_backing(sung: Path, backing: Path) -> int:
    """In bytes. The excerpts are short, so their traces' size is scaled up, and the most landmarks are assumed."""
    printed = print_amplitudes([_semitones(sung), _semitones(backing)])
    return MOST_LANDMARKS * STORED_BYTES + round(len(printed.to_stored().traces) * 240 / printed.duration)


def one_recording(folder: Path) -> None:
    """Each song against a video's MP2 track of it, behind titles; against a cut of it; and against each other song."""
    random, errors, cuts_linked = np.random.default_rng(104), [], 0
    prints = [print_amplitudes([_semitones(song)]) for song in PLAYED]
    for song, printed in zip(PLAYED, prints, strict=True):
        delay = int(random.integers(12_000))  # milliseconds
        options = "-af", f"adelay={delay}:all=1", "-ar", "44100", "-c:a", "mp2", "-b:a", "128k"
        sound = _samples(_encoded(song, folder / "video.mpg", *options))
        offset = offset_between(printed, print_sound([sound]))
        errors += [] if offset is None else [abs(offset - delay / 1000)]
        start = round(random.uniform(0.3, 0.8) * len(sound))
        cut = print_sound([sound[:start], sound[start + 4 * SAMPLE_RATE :]])
        cuts_linked += offset_between(printed, cut) is not None
    strangers = [offset_between(*pair) is not None for pair in combinations(prints, 2)]
    heading("One recording", "linked")
    row("encoded again, behind titles", f"{len(errors)} of {len(PLAYED)}")
    row("the largest error of their offsets", f"{1000 * max(errors, default=np.nan):.0f} ms")
    row("with four seconds cut out", f"{cuts_linked} of {len(PLAYED)}")
    row("other songs", f"{sum(strangers)} of {len(strangers)}")


def _encoded(source: Path, target: Path, *options: str) -> Path:
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", source, *options, target], check=True)
    return target


def _samples(path: Path) -> np.ndarray:
    with open_audio(path) as audio:
        return np.concatenate([block[0] for block in audio.blocks(SAMPLE_RATE, mono=True)])


def _semitones(path: Path) -> np.ndarray:
    with open_audio(path) as audio:
        return semitones_of(audio.blocks(SAMPLE_RATE, mono=True))
