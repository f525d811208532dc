"""Measuring a set of int8 networks on the test or the validation split."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from banwu.music.hearing.features import pool
from banwu.music.hearing.hear import COARSE_FPS, Hearing, hear_bands
from banwu.music.hearing.networks import Models
from banwu.music.hearing.spectrogram import FPS, level
from banwu.music.live.rhythm import BEAT, DOWNBEAT, LIVE_RHYTHM, MUSIC, LiveRhythm
from banwu.music.pulse.tracking import Pulse, track
from banwu.music.style import style_scores
from banwu.terms import SOFT_STYLES, Style

from .clips import Clip, bands_of, load_clips
from .places import Places
from .recorded import recorded_clips
from .recordings import Recording
from .scoring import beat_f, downbeat_f, f_measure, is_triple
from .ship import load_models
from .singers import repeats_of, without_singer
from .split import Split
from .style_labels import FAMILIES, FAMILY_OF, tagged_family

POP_LIKE = ("pop", "rock", "disco", "hiphop", "country")  # GTZAN's genres that karaoke is made of
POPULAR = {"Pop/Rock", "Rap", "R&B", "Country", "Reggae"}  # and those of moods4q


@dataclass(frozen=True, eq=False)
class Heard:
    clip: Clip
    hearing: Hearing
    pulse: Pulse

    @staticmethod
    def of(clip: Clip, models: Models) -> "Heard":
        hearing = hear_bands(bands_of(clip), models=models)
        return Heard(clip, hearing, track(hearing))

    @property
    def style(self) -> Style:
        scores = style_scores(self.hearing, self.pulse.tempo, self.pulse.meter)
        return next(style for style in scores if self.pulse.tempo or style in SOFT_STYLES)


Recorded = dict[Recording, Heard]


def report(places: Places, folder: Path, split: Split) -> None:
    """Print a row for each figure of the networks in `folder`."""
    models = load_models(folder)
    recorded = {recording: Heard.of(clip, models) for recording, clip in recorded_clips(places, split).items()}
    print(f"| On the {split} split | Clips | Result |\n|---|---|---|")
    _report_style(recorded, models)
    _report_beats(recorded)
    _report_backing(recorded)
    if (folder / LIVE_RHYTHM).exists():
        _report_live(recorded, (folder / LIVE_RHYTHM).read_bytes())
    if split == "test":
        _report_renders(places, models)


def _report_style(recorded: Recorded, models: Models) -> None:
    tagged = [(family, heard) for recording, heard in recorded.items() if (family := tagged_family(recording))]
    recalls = []
    for family in FAMILIES:
        right = [FAMILY_OF[heard.style] == family for truth, heard in tagged if truth == family]
        recalls.append(np.mean(right))
        _row(f"Style: recall of {family}", right)
    print(f"| Style: mean recall | {len(tagged)} | {np.mean(recalls):.3f} |")
    crossed = [(family == "soft") != (heard.style in SOFT_STYLES) for family, heard in tagged]
    _row("A soft song called lively, or the reverse", crossed)
    backings = [Heard.of(_backing(heard.clip), models) for family, heard in tagged if family == "rap"]
    _row("Rap with the voice filtered out, called soft", [heard.style in SOFT_STYLES for heard in backings])


def _backing(clip: Clip) -> Clip:
    bands = without_singer(clip, np.arange(len(clip.bands)), repeats_of(clip))
    return replace(clip, bands=bands / level(bands))


def _report_beats(recorded: Recorded) -> None:
    gtzan = _within(recorded, "gtzan")
    pop_like = _pop_like(recorded)
    _beat_rows("GTZAN, pop-like", pop_like)
    _beat_rows("GTZAN, other genres", [heard for heard in gtzan if heard not in pop_like])
    _beat_rows("JKU, a varied set", _within(recorded, "jku"))
    popular = [heard for recording, heard in recorded.items() if POPULAR & set(recording.genres)]
    _row("Popular music given no beat", [not heard.pulse.tempo for heard in popular + pop_like])
    _row("Popular music: share of time with a beat", map(_share_with_a_beat, popular + pop_like))
    metered = gtzan + _within(recorded, "jku") + _within(recorded, "waltz")
    _row("Meter right, in three", [heard.pulse.meter != "4/4" for heard in metered if is_triple(heard.clip)])
    _row("Meter right, in four", [heard.pulse.meter == "4/4" for heard in metered if not is_triple(heard.clip)])


def _report_backing(recorded: Recorded) -> None:
    by_name = {recording.name: heard for recording, heard in recorded.items()}
    pairs = [(heard, by_name[name.replace("/backing", "")]) for name, heard in by_name.items() if "/backing" in name]
    _row("With the singer and without: same style", [one.style == other.style for one, other in pairs])
    beats = [[heard.pulse.beats for heard in pair] for pair in pairs]
    downbeats = [[heard.pulse.beats[heard.pulse.positions == 1] for heard in pair] for pair in pairs]
    _row("With the singer and without: beat F", [f_measure(*pair) for pair in beats])
    _row("With the singer and without: downbeat F", [f_measure(*pair) for pair in downbeats])


def _report_live(recorded: Recorded, model: bytes) -> None:
    """The live network's answers are decoded after the event, so this measures the network and not a forecast."""

    def live(heard: Heard) -> Heard:
        answers = LiveRhythm(model).hear(bands_of(heard.clip))
        music = pool(answers[:, MUSIC], FPS // COARSE_FPS)
        hearing = replace(heard.hearing, beat=answers[:, BEAT], downbeat=answers[:, DOWNBEAT], music=music)
        return Heard(heard.clip, hearing, track(hearing))

    _beat_rows("Live network: GTZAN, pop-like", list(map(live, _pop_like(recorded))))


def _report_renders(places: Places, models: Models) -> None:
    ballads, triple, beatless = (
        {name: Heard.of(clip, models) for name, clip in load_clips(places.clips(f"{kind} test")).items()}
        for kind in ("ballads", "triple", "beatless")
    )
    _beat_rows("Rendered ballads without drums", list(ballads.values()))
    _row("Rendered ballads called soft", [heard.style in SOFT_STYLES for heard in ballads.values()])
    meters = [heard.pulse.meter == ("3/4" if name.startswith("waltz") else "3/8") for name, heard in triple.items()]
    _row("Rendered 3/4 and 6/8: meter right", meters)
    _row("Talk, applause and free time: share of time with a beat", map(_share_with_a_beat, beatless.values()))


def _within(recorded: Recorded, collection: str) -> list[Heard]:
    return [heard for recording, heard in recorded.items() if recording.collection == collection]


def _pop_like(recorded: Recorded) -> list[Heard]:
    return [heard for one, heard in recorded.items() if one.collection == "gtzan" and one.genres[0] in POP_LIKE]


def _share_with_a_beat(heard: Heard) -> float:
    return sum(end - start for start, end in heard.pulse.steady) / heard.hearing.duration


def _beat_rows(name: str, clips: Sequence[Heard]) -> None:
    measures: dict[str, Callable[[Clip, Pulse], float]] = {"beat F": beat_f, "downbeat F": downbeat_f}
    for title, measure in measures.items():
        _row(f"{name}: {title}", [measure(heard.clip, heard.pulse) for heard in clips])


def _row(title: str, values: Iterable[float]) -> None:
    """The mean of the values that are known."""
    known = [value for value in values if not np.isnan(value)]
    print(f"| {title} | {len(known)} | {np.mean(known):.3f} |", flush=True)
