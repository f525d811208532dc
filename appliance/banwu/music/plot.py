"""Drawing a song's analysis as one picture, so that a person can check it."""

import os
import warnings
from pathlib import Path

import numpy as np
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from banwu.files import replacing
from banwu.music.analysis import Analysis
from banwu.music.hearing.hear import Hearing
from banwu.music.hearing.spectrogram import FPS
from banwu.music.timestamps import clock
from banwu.terms import Label

COLOURS: dict[Label, str] = {
    "intro": "#9fb4c7",
    "verse": "#7fc8a9",
    "chorus": "#f4845f",
    "bridge": "#b79ced",
    "interlude": "#f2d06b",
    "outro": "#c4b7a6",
}
COLUMNS = 3000  # of the waveform; about two a pixel
CJK_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei", "WenQuanYi Micro Hei", "PingFang SC")


def draw(analysis: Analysis, hearing: Hearing, name: str, path: Path) -> None:
    """Sections on top; the waveform's envelope with bar lines, free time and sung lines; energy and breaks below."""
    figure = Figure(figsize=(16, 5.5))
    top, middle, bottom = figure.subplots(3, sharex=True, height_ratios=(1, 4, 2))
    figure.subplots_adjust(left=0.04, right=0.99, top=0.92, bottom=0.06, hspace=0.06)
    installed = font_manager.get_font_names()
    beat = f"{analysis.tempo:.1f} BPM   {analysis.meter}" if analysis.tempo else "no steady beat"
    title = f"{os.fsencode(name).decode(errors='replace')}   {beat}   {analysis.style}"
    top.set_title(title, parse_math=False, family=["DejaVu Sans", *(font for font in CJK_FONTS if font in installed)])

    for section in analysis.sections:
        top.axvspan(section.start, section.end, facecolor=COLOURS[section.label], edgecolor="white")
        middle.axvspan(section.start, section.end, facecolor=COLOURS[section.label], alpha=0.2)
        narrow = section.end - section.start < analysis.duration / 22
        text = section.label if narrow else f"{section.label}\ntheme {section.theme}"
        rotation, size = (90, 7) if narrow else (0, 9)
        middle_time = (section.start + section.end) / 2
        top.text(middle_time, 0.5, text, ha="center", va="center", rotation=rotation, size=size)

    frames = np.arange(0, len(hearing.loudness), max(1, len(hearing.loudness) // COLUMNS))
    envelope = 10 ** (np.maximum.reduceat(hearing.loudness, frames) / 20)
    envelope /= envelope.max()
    middle.fill_between(frames / FPS, -envelope, envelope, color="#33475b", linewidth=0, zorder=2)
    middle.vlines(analysis.downbeats, -1.05, 1.05, color="0.55", linewidth=0.5, zorder=1)
    free = [(bar.start, bar.end - bar.start) for bar in analysis.bars if not bar.steady]
    middle.broken_barh(free, (1.07, 0.08), color="0.5", label="free time")
    sung = [(line.start, line.end - line.start) for line in analysis.lyrics]
    middle.broken_barh(sung, (-1.15, 0.08), color="#2a7de1", label="sung")

    for bar in analysis.bars:
        if bar.break_at is not None:
            bottom.axvspan(bar.beats[bar.break_at], bar.end, color="#d62839", label="break", zorder=3)
    edges = [edge for bar in analysis.bars for edge in (bar.start, bar.end)]
    bottom.stairs([level for bar in analysis.bars for level in (bar.energy, 0)][:-1], edges, fill=True, color="#5c8fb8")

    top.set(yticks=[])
    middle.set(yticks=[], ylim=(-1.2, 1.2), ylabel="waveform and bars")
    bottom.set(xlim=(0, analysis.duration), ylim=(0, 1), yticks=[0, 1], ylabel="energy")
    bottom.xaxis.set_major_locator(MaxNLocator(16, steps=[1, 1.5, 3, 6, 10], integer=True))
    bottom.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: clock(seconds)))
    keys = {text: key for axes in (middle, bottom) for key, text in zip(*axes.get_legend_handles_labels(), strict=True)}
    figure.legend(keys.values(), keys.keys(), loc="upper right", ncols=3, frameon=False)
    with replacing(path) as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # no font here has the title's script
        figure.savefig(scratch, dpi=100)
