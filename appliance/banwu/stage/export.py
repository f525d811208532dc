"""A dance as a file for other tools. The suffix picks the format."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from banwu.choreo.control_file import write_dance
from banwu.choreo.dance import Dance
from banwu.errors import BanwuError, FileError
from banwu.files import replacing
from banwu.motion.blend import sample
from banwu.motion.track import Track
from banwu.stage.export_options import ExportOptions
from banwu.stage.pages import built, default_avatar


def check_suffix(path: Path) -> str:
    """So that a command can refuse a wrong name before it does the work."""
    return ExportOptions().check(path)


def export(
    dance: Dance, path: str | PathLike[str], fps: int = 30, song: str | PathLike[str] | None = None, **choices: Any
) -> None:
    """Write the whole file or, after an error, nothing. Formats for one dancer hold the lead.

    `choices` are the fields of `ExportOptions`: `dancer`, `start`, `end`, `avatar`, `portrait` and `transparent`.
    """
    path, options = Path(path), ExportOptions(**choices)
    suffix = options.check(path)
    if song and path.exists() and Path(song).exists() and path.samefile(song):
        raise FileError(path, "is the song itself; name another output")
    if options.start and options.start >= dance.duration:
        raise BanwuError(f"the range starts at {options.start:g} s, and the dance ends at {dance.duration:.1f} s")
    if options.dancer is not None:
        dance = _solo(dance, options.dancer)
    with replacing(path) as scratch:
        # Each writer is imported when it is wanted: some bring libraries that take longer to load than a dance to make.
        match suffix:
            case ".dance":
                write_dance(dance, scratch)
            case ".bvh":
                from banwu.motion.formats.bvh import write_bvh

                write_bvh(_resampled(dance, fps, options)[0], fps, scratch)
            case ".vrma":
                from banwu.motion.formats.vrma import write_vrma

                write_vrma(_resampled(dance, fps, options)[0], fps, scratch)
            case ".glb":
                from banwu.motion.formats.glb import write_glb

                avatar = built(f"avatars/{options.avatar}.vrm").read_bytes() if options.avatar else default_avatar()
                write_glb(_resampled(dance, fps, options, len(dance.dancers)), fps, scratch, avatar)
            case ".vmd":
                from banwu.motion.formats import vmd

                vmd.write_vmd(_resampled(dance, vmd.FPS, options)[0], scratch)
            case ".png":
                from banwu.stage.contact_sheet import write_contact_sheet

                write_contact_sheet(_with_sections_in_range(dance, options), scratch)
            case _:
                _write_video(dance, fps, scratch, Path(song) if song else None, options)


def _write_video(dance: Dance, fps: int, path: Path, song: Path | None, options: ExportOptions) -> None:
    from banwu.stage.camera import BadAvatar, Setup
    from banwu.stage.video import LANDSCAPE, PORTRAIT, write_video

    if options.dancer is not None:
        dance = _at_centre_stage(dance)
    setup = Setup(PORTRAIT if options.portrait else LANDSCAPE, options.lead_avatar(), options.transparent)
    try:
        write_video(dance, fps, path, song, setup, options.start, _end(dance, options))
    except BadAvatar as error:
        raise FileError(Path(options.avatar or ""), str(error)) from error


def _solo(dance: Dance, number: int) -> Dance:
    """One dancer, who keeps her place in the formation, so that files of several line up."""
    if not 1 <= number <= len(dance.dancers):
        raise BanwuError(f"there is no dancer {number}: this dance has {len(dance.dancers)}")
    plan = [msgspec.structs.replace(choice, dancer=0) for choice in dance.plan if choice.dancer == number - 1]
    return replace(dance, dancers=(dance.dancers[number - 1],), plan=plan)


def _at_centre_stage(solo: Dance) -> Dance:
    (track,) = solo.dancers
    middle = track.hips.mean(axis=0) * np.array([1, 0, 1], np.float32)
    return replace(solo, dancers=(Track(track.rotations, track.hips - middle, track.channels),))


def _end(dance: Dance, options: ExportOptions) -> float:
    return dance.duration if options.end is None else min(options.end, dance.duration)


def _with_sections_in_range(dance: Dance, options: ExportOptions) -> Dance:
    end = _end(dance, options)
    cut = (
        msgspec.structs.replace(section, start=max(section.start, options.start), end=min(section.end, end))
        for section in dance.sections
    )
    return replace(dance, sections=tuple(section for section in cut if section.start < section.end))


def _resampled(dance: Dance, fps: int, options: ExportOptions, dancers: int = 1) -> list[Track]:
    """The first few dancers, at `fps`, from the start of the range to its end."""
    last = len(dance.dancers[0]) - 1
    if fps == dance.fps and options.start == 0 and options.end is None:
        if dancers == 1:
            return [dance.dancers[0][:]]  # a long track is decompressed once, and not for each bone that is read
        return list(dance.dancers[:dancers])
    first = min(options.start * dance.fps, last)
    if options.end is not None:
        last = min(last, round(options.end * dance.fps))
    steps = int(round(max(last - first, 0) * fps / dance.fps, 6))
    frames = first + np.arange(steps + 1) * dance.fps / fps
    return [sample(track, frames) for track in dance.dancers[:dancers]]
