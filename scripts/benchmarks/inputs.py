"""The songs that are timed. They are made from the demo song, once, and kept in build/bench."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from banwu.files import replacing
from scripts.benchmarks.timing import scratch

FOLDER = Path(__file__).parents[2] / "build" / "bench"
CLIP, SONG, MEDLEY = 30, 240, 2400  # seconds
SOUND = "-ar 44100 -b:a 192k"
PICTURE = "-f lavfi -i testsrc2=1280x720:25,noise=alls=20:allf=t -t 4 -c:v libx264 -preset ultrafast -b:v 4M"
CLIPS = 8_653  # in a real chain's library of moves


class Input(NamedTuple):
    title: str
    path: Path
    seconds: float

    @property
    def runs(self) -> int:
        """Of which the best counts."""
        return 3 if self.seconds <= CLIP else 2 if self.seconds < MEDLEY / 2 else 1


def timed_songs() -> list[Input]:
    """Those that were named to scripts/bench, or else a clip, an MP3, a video and a medley."""
    if named := os.environ.get("BENCH_SONGS", "").splitlines():
        return [_named(number, Path(path)) for number, path in enumerate(named, 1)]
    return [
        Input("30 s clip", mp3(CLIP), CLIP),
        Input("4 min MP3", mp3(SONG), SONG),
        Input("4 min video", video(), SONG),
        Input("40 min medley", mp3(MEDLEY), MEDLEY),
    ]


def mp3(seconds: int) -> Path:
    """The demo song's first minute, over and over."""
    return _made(f"{seconds}s.mp3", "-stream_loop -1 -i", _minute(".mp3"), f"-t {seconds} -c copy")


def video() -> Path:
    """H.264 at 720p, with two AAC tracks as venues have them."""
    loop, picture, sound = "-stream_loop -1 -i", _made("picture.mp4", PICTURE), _minute(".m4a")
    return _made("video.mp4", loop, picture, loop, sound, f"-map 0 -map 1 -map 1 -t {SONG} -c copy")


def copies(song: Path, folder: Path, count: int) -> list[Path]:
    """Each differs at its end, and so is another song to a box."""
    folder.mkdir(parents=True, exist_ok=True)
    content, paths = song.read_bytes(), [folder / f"{song.stem}-{number}{song.suffix}" for number in range(count)]
    for number, path in enumerate(paths, 1):
        path.write_bytes(content + bytes(number))
    return paths


def _named(number: int, path: Path) -> Input:
    from banwu.music.hearing.decode import open_audio

    with open_audio(path) as audio:
        return Input(f"{number}: {path.name}", path, audio.stated_duration)


def _minute(suffix: str) -> Path:
    from banwu.music.synth.demo_song import write_demo_song

    if (path := FOLDER / f"minute{suffix}").exists():
        return path
    with scratch() as folder:
        return _made(path.name, "-i", write_demo_song(folder), f"-t 60 {SOUND}")


def _made(name: str, *arguments: str | Path) -> Path:
    if not (path := FOLDER / name).exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        words = [word for each in arguments for word in (each.split() if isinstance(each, str) else [str(each)])]
        with replacing(path) as part:
            subprocess.run(["ffmpeg", "-nostdin", "-y", "-v", "error", *words, part], check=True)
    return path
