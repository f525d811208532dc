"""Dancing live by ear: promised beats beside aubio's, and talk taken for music.

aubio is under the GPL, so it runs only as a program: `apt install aubio-tools`. The talk is from `espeak-ng`.
"""

import importlib
import resource
import shutil
import subprocess
import time
import wave
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from banwu.box.songs.audio import sound_of
from banwu.choreo.brief import Brief
from banwu.ear.listener import Listener
from banwu.ear.moments import Moment
from banwu.library.starter import starter_moves
from scripts.benchmarks.timing import heading, row, scratch
from tests.judging import SHARED

RATE = 44_100  # Hz, as from a sound card; aubio's defaults are made for it too
POP_LIKE = ("pop", "rock", "disco", "hiphop", "country")
TOLERANCE = 0.07  # seconds
SETTLED = 5.0  # seconds at the start of a clip, which published figures as a rule leave out
TALK = {
    "en-us": "Has anyone seen the remote? I wanted the slow one next, and then we should order some more food.",
    "en+f3": "No, you sang that one last time. Let me have a look at the list, there must be something for all of us.",
    "cmn": "下一首是谁点的？我们先休息一下，喝点水吧。服务员，麻烦再拿两个杯子过来，谢谢。",
    "cmn+f2": "今天晚上大家都很开心，等一会儿我们一起唱最后一首歌，然后就回家。",
}


def main() -> None:
    split = importlib.import_module("models.train.split")  # by name, since mypy knows that module as `train.split`
    clips = [
        clip
        for clip in sorted(SHARED.glob("data/music/gtzan*/*.opus"))
        if clip.stem.startswith(POP_LIKE)
        and split.gtzan_split(clip.stem) == "test"
        and clip.stem not in split.GTZAN_DUPLICATES
    ]
    if not (clips and shutil.which("aubiotrack") and shutil.which("espeak-ng")):
        print("needs ../shared, aubio-tools and espeak-ng")
        return
    with scratch() as folder:
        beats(clips, folder)
        talk(folder)


def beats(clips: list[Path], folder: Path) -> None:
    ours, aubios, seconds = [], [], 0.0
    for clip in clips:
        truth, sound = np.loadtxt(clip.with_suffix(".beats")), _decoded(clip)
        seconds += sound.shape[1] / RATE

        started = time.process_time()
        promised = [beat for moment in _listen([sound]) for beat in moment.beats]
        cost = time.process_time() - started
        times = np.array([beat.time for beat in promised])
        downbeats = np.array([beat.time for beat in promised if beat.count == 1])
        ours.append([*_scores(truth[:, 0], times), *_scores(truth[truth[:, 1] == 1, 0], downbeats), cost])

        times, cost = _aubio(sound, folder)
        aubios.append([*_scores(truth[:, 0], times), cost])

    heading(f"{len(clips)} unseen pop-like clips", "banwu", "aubio")
    own, peer = np.mean(ours, axis=0), np.mean(aubios, axis=0)
    row("beat F; ours are promised 0.1 s ahead", f"{own[0]:.3f}", f"{peer[0]:.3f}")
    row(f"beat F after the first {SETTLED:.0f} s", f"{own[1]:.3f}", f"{peer[1]:.3f}")
    row("downbeat F", f"{own[2]:.3f}", "finds none")
    row(f"downbeat F after the first {SETTLED:.0f} s", f"{own[3]:.3f}", "")
    shares = (f"{cost * len(clips) / seconds:.1%}" for cost in (own[-1], peer[-1]))
    row("of a core; ours includes a solo dance", *shares)


def talk(folder: Path) -> None:
    heading("Time not idle", "")
    for voice, words in TALK.items():
        subprocess.run(["espeak-ng", "-v", voice, "-w", folder / "talk.wav", words], check=True)
        modes = [moment.mode for moment in _listen([_decoded(folder / "talk.wav")] * 2)]
        row(f"talk in the voice {voice}", f"{1 - modes.count('idle') / len(modes):.1%}")


def _decoded(path: Path) -> np.ndarray:
    return np.concatenate(list(sound_of(path, RATE)), axis=1)


def _listen(sounds: Iterable[np.ndarray]) -> Iterator[Moment]:
    listener = Listener(lambda _: None, lambda _: None, starter_moves, Brief())
    for sound in sounds:
        yield from listener.feed(sound, RATE)


def _aubio(sound: np.ndarray, folder: Path) -> tuple[np.ndarray, float]:
    """Its beats, and the CPU seconds that its process took."""
    path = folder / "clip.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((32767 * np.clip(sound.mean(axis=0), -1, 1)).astype("<i2").tobytes())
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run(["aubiotrack", "-i", path], capture_output=True, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return np.array(printed.split(), float), after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _scores(truth: np.ndarray, found: np.ndarray) -> tuple[float, float]:
    """F over the whole clip, and once settled."""
    return _f_measure(truth, found), _f_measure(truth[truth >= SETTLED], found[found >= SETTLED])


def _f_measure(truth: np.ndarray, found: np.ndarray) -> float:
    """True beats lie more than twice the tolerance apart, so nothing that was found can match two of them."""
    hits = (np.abs(truth[:, None] - found) <= TOLERANCE).any(axis=1).sum()
    return float(2 * hits / (len(truth) + len(found)))
