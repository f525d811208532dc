"""A dance as a file for other tools. The suffix picks the format."""

from os import PathLike
from pathlib import Path

import numpy as np

from banwu.choreo.control_file import write_dance
from banwu.choreo.dance import Dance
from banwu.errors import FileError
from banwu.files import replacing
from banwu.motion.blend import sample
from banwu.motion.track import Track

SUFFIXES = (".dance", ".bvh", ".vrma", ".glb", ".vmd", ".mp4", ".png")


def check_suffix(path: Path) -> str:
    """So that a command can refuse a wrong name before it does the work."""
    if path.suffix.lower() not in SUFFIXES:
        raise FileError(path, f"cannot be written: its suffix must be one of {' '.join(SUFFIXES)}")
    return path.suffix.lower()


def export(dance: Dance, path: str | PathLike[str], fps: int = 30, song: str | PathLike[str] | None = None) -> None:
    """Write the whole file or, after an error, nothing. Formats for one dancer hold the lead."""
    path = Path(path)
    suffix = check_suffix(path)
    if song and path.exists() and Path(song).exists() and path.samefile(song):
        raise FileError(path, "is the song itself; name another output")
    with replacing(path) as scratch:
        # Each writer is imported when it is wanted: some bring libraries that take longer to load than a dance to make.
        match suffix:
            case ".dance":
                write_dance(dance, scratch)
            case ".bvh":
                from banwu.motion.formats.bvh import write_bvh

                write_bvh(_resampled(dance, fps)[0], fps, scratch)
            case ".vrma":
                from banwu.motion.formats.vrma import write_vrma

                write_vrma(_resampled(dance, fps)[0], fps, scratch)
            case ".glb":
                from banwu.motion.formats.glb import write_glb
                from banwu.stage.pages import default_avatar

                write_glb(_resampled(dance, fps, len(dance.dancers)), fps, scratch, default_avatar())
            case ".vmd":
                from banwu.motion.formats import vmd

                vmd.write_vmd(_resampled(dance, vmd.FPS)[0], scratch)
            case ".mp4":
                from banwu.stage.video import write_video

                write_video(dance, fps, scratch, Path(song) if song else None)
            case ".png":
                from banwu.stage.contact_sheet import write_contact_sheet

                write_contact_sheet(dance, scratch)


def _resampled(dance: Dance, fps: int, dancers: int = 1) -> list[Track]:
    """The first few dancers, at `fps`."""
    frames = np.arange((len(dance.dancers[0]) - 1) * fps // dance.fps + 1) * dance.fps / fps
    return [track if fps == dance.fps else sample(track, frames) for track in dance.dancers[:dancers]]
