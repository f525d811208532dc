"""The shipped models on the test split, beside float32, librosa and BeatNet."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import librosa
import numpy as np

from banwu.music.hearing import networks
from banwu.music.hearing.hear import Hearing, hear_bands
from banwu.music.pulse.tracking import Pulse, track
from banwu.music.style import style_scores
from banwu.terms import Style

from .clips import Clip, bands_of, load_clips, read_sound
from .places import Places
from .scoring import beat_f, downbeat_f, f_measure, is_triple, tempo_right
from .ship import load_models
from .style_labels import GTZAN, RWC
from .teachers import beatnet

GENRES = ("pop", "rock", "disco", "hiphop", "country")  # what karaoke is made of
LIVELY: tuple[Style, ...] = ("energetic", "rock", "rap")


class Heard:
    """A test set, as one pair of networks hears it."""

    def __init__(self, places: Places, name: str, models: networks.Models) -> None:
        self.clips = load_clips(places.clips(f"{name} test"))
        self.hearings = {title: hear_bands(bands_of(clip), models=models) for title, clip in self.clips.items()}
        self.pulses = {title: track(hearing) for title, hearing in self.hearings.items()}

    def titles(self, genres: Iterable[str]) -> list[str]:
        return [title for title in self.clips if title.split("_")[0] in genres]

    def mean(self, measure: Callable[[Clip, Pulse], float], titles: Iterable[str]) -> float:
        return float(np.nanmean([measure(self.clips[title], self.pulses[title]) for title in titles]))

    def style(self, title: str) -> Style:
        pulse = self.pulses[title]
        return next(iter(style_scores(self.hearings[title], pulse.tempo, pulse.meter)))


def report(places: Places) -> None:
    gtzan, ballads, rwc, triple, waltzes = (
        Heard(places, name, networks.shipped()) for name in ("gtzan", "ballads", "rwc", "triple", "waltzes")
    )
    _report_beats(places, gtzan)
    rows = [["set", "clips", "beat F", "downbeat F", "tempo right"]]
    for name, heard in (("drumless ballads", ballads), ("RWC", rwc), ("3/4 and 6/8 arrangements", triple)):
        means = [heard.mean(measure, heard.clips) for measure in (beat_f, downbeat_f, tempo_right)]
        rows.append([name, str(len(heard.clips)), *(f"{mean:.3f}" for mean in means)])
    _print("Renders", rows)
    _report_meter(gtzan, waltzes, triple, ballads)
    _report_style(gtzan, rwc, ballads)
    _report_spans(gtzan, Heard(places, "beatless", networks.shipped()))


def _report_beats(places: Places, gtzan: Heard) -> None:
    paths = {title: places.data / f"music/gtzan/{title}.opus" for title in gtzan.clips}
    trackers = {"int8": gtzan.pulses}
    if places.float_models.is_dir():  # only training leaves them
        trackers["float32"] = Heard(places, "gtzan", load_models(places.float_models)).pulses
    trackers["BeatNet"] = {title: _beatnet(path, gtzan.hearings[title]) for title, path in paths.items()}
    librosa_f = {title: f_measure(gtzan.clips[title].beats, _librosa(path)) for title, path in paths.items()}
    others = sorted({title.split("_")[0] for title in gtzan.clips} - set(GENRES))
    rows = [["genre", "clips", *trackers, "librosa"]]
    for name, genres in [*((genre, [genre]) for genre in GENRES), ("these five", GENRES), ("the other five", others)]:
        titles, cells = gtzan.titles(genres), []
        for pulses in trackers.values():
            scores = [[f(gtzan.clips[title], pulses[title]) for f in (beat_f, downbeat_f)] for title in titles]
            cells.append("{:.3f} / {:.3f}".format(*np.mean(scores, axis=0)))
        rows.append([name, str(len(titles)), *cells, f"{np.mean([librosa_f[title] for title in titles]):.3f}"])
    _print("GTZAN: beat F / downbeat F", rows)


def _librosa(path: Path) -> np.ndarray:
    return librosa.beat.beat_track(y=read_sound(path, 22_050), sr=22_050, trim=False, units="time")[1]


def _beatnet(path: Path, ours: Hearing) -> Pulse:
    """BeatNet's own offline decoder is madmom's, so its likelihoods go through ours."""
    beat, downbeat = beatnet.likelihoods(read_sound(path, beatnet.RATE), beatnet.UNSEEN_GTZAN).T
    return track(
        replace(ours, beat=beat, downbeat=downbeat, music=np.ones_like(ours.music), compound=0 * ours.compound)
    )


def _report_meter(gtzan: Heard, waltzes: Heard, triple: Heard, ballads: Heard) -> None:
    """Triple and duple count equally, as in a set that is half of each."""
    recorded = [
        (is_triple(clip), one.pulses[title].meter) for one in (gtzan, waltzes) for title, clip in one.clips.items()
    ]
    threes = [meter != "4/4" for three, meter in recorded if three]
    fours = [meter == "4/4" for three, meter in recorded if not three]
    exact = [pulse.meter == ("3/4" if title.startswith("waltz") else "3/8") for title, pulse in triple.pulses.items()]
    slow = [pulse.meter == "4/4" for title, pulse in ballads.pulses.items() if len(ballads.clips[title].positions)]
    rows = [["set", "triple", "duple", "balanced"]]
    for name, right in (("recordings", (threes, fours)), ("renders, 3/4 told from 3/8", (exact, slow))):
        rows.append([name, *map(_count, right), f"{np.mean([np.mean(half) for half in right]):.0%}"])
    _print("Meter right", rows)


def _report_style(gtzan: Heard, rwc: Heard, ballads: Heard) -> None:
    named = {genre: styles[0] for genre, styles in GTZAN.items() if len(styles) == 1 and styles[0] in LIVELY}
    rows = [["set", "right"]]
    for name, heard, styles in (("GTZAN", gtzan, named), ("RWC", rwc, RWC)):
        right = {title: heard.style(title) == styles[title.split("_")[0]] for title in heard.titles(styles)}
        rows += [[f"{name} {genre}", _count([right[title] for title in heard.titles([genre])])] for genre in styles]
        rows.append([f"{name}, all of these", _count(list(right.values()))])
    rows.append(["ballads not called lively", _count([ballads.style(title) not in LIVELY for title in ballads.clips])])
    _print("Style", rows)


def _report_spans(gtzan: Heard, beatless: Heard) -> None:
    free = [title for title, clip in beatless.clips.items() if clip.music]
    rows = [["set", "clips", "with a beat", "heard as music"]]
    for name, heard, titles in (
        ("GTZAN, five genres", gtzan, gtzan.titles(GENRES)),
        ("chords in free time", beatless, free),
        ("talk, applause and noise", beatless, [title for title in beatless.clips if title not in free]),
    ):
        beat = np.mean(
            [np.diff(heard.pulses[title].steady or [(0, 0)]).sum() / heard.hearings[title].duration for title in titles]
        )
        music = np.mean([(heard.hearings[title].music > 0.5).mean() for title in titles])
        rows.append([name, str(len(titles)), f"{beat:.0%}", f"{music:.0%}"])
    _print("Share of time", rows)


def _count(right: list[bool]) -> str:
    return f"{sum(right)} of {len(right)}"


def _print(title: str, rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(f"\n{title}\n")
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |")
