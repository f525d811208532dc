"""Importing captures: speed, fidelity, the dances that a pack of them gives, and a very large pack."""

import shutil
import tracemalloc
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path

import msgspec
import numpy as np

from banwu import BanwuError, Brief, analyze, choreograph, export
from banwu.importing.batch import Batch
from banwu.library.capture.importer import Imported, import_capture
from banwu.library.capture.request import Request
from banwu.library.clip_file import Clip, load_clip, save_clip
from banwu.library.move import MoveLibrary, Window
from banwu.library.pack import load_packs
from banwu.motion.formats.reading import READERS, read_captures
from banwu.music.analysis import Analysis
from banwu.music.synth.demo_song import write_demo_song
from banwu.terms import SELECTORS
from scripts.benchmarks.inputs import CLIPS
from scripts.benchmarks.timing import cpu_seconds, scratch
from tests.judging import SHARED, SONGS, verdict
from tests.likeness import joint_errors, limb_errors

MOCAP, FORMATS = SHARED / "data" / "mocap", SHARED / "data" / "formats"


def main() -> None:
    with scratch() as folder:
        round_trip(folder)
        if not MOCAP.is_dir():
            print("The rest needs ../shared.")
            return
        speed_and_limbs(folder)
        whole_songs(_pack(folder / "mocap", [MOCAP]), [analyze(song) for song in SONGS])
        tempi()
        own_kind(folder)
        large_pack(folder)


def round_trip(folder: Path) -> None:
    print("An export imported back: joints' distance from where they were, in cm")
    analysis = analyze(write_demo_song(folder))
    dance = choreograph(analysis)
    for suffix in (".bvh", ".vrma", ".glb", ".vmd"):
        export(dance, path := folder / f"dance{suffix}")
        errors = 100 * joint_errors(
            dance.dancers[0], import_capture(read_captures(path)[0], "", Request(tempo=analysis.tempo))
        )
        most = np.percentile(errors, 99)
        print(f"  {suffix:6} mean {errors.mean():.2f}   99th percentile {most:.2f}   worst {errors.max():.1f}")


def speed_and_limbs(folder: Path) -> None:
    print("Takes               seconds   × real time   limbs' error, mean and worst take")
    analyze(MOCAP / "paired" / "waltz_23.opus")  # loads the networks
    for group in [*sorted(MOCAP.iterdir()), *(FORMATS / kind for kind in ("bvh", "glb", "smpl", "vmd", "vrma"))]:
        spent = cpu_seconds(partial(list, Batch(folder / "timed", folder / "report").run([group])), 1)
        takes = list(_imported(group))
        seconds = sum(len(take.figure) / take.figure.fps for take in takes)
        errors = [limb_errors(take) for take in takes]
        mean, worst = np.concatenate(errors).mean(), max(each.mean() for each in errors)
        print(f"  {group.name:18}{seconds:7.0f}{seconds / spent:10.0f}{mean:28.1f}°{worst:6.1f}°")


def whole_songs(library: MoveLibrary, songs: list[Analysis]) -> None:
    print(f"Whole songs from the {len(library.moves)} moves of mocap/ alone, passing every body check")
    for selector in SELECTORS:
        failed = [verdict(choreograph(song, Brief(selector=selector), library), song)[1] for song in songs]
        failing = dict(Counter(name for each in failed for name in each))
        clean = sum("body" not in each.values() for each in failed)
        print(f"  {selector:12}{clean} of {len(songs)}   failing: {failing}")


def tempi() -> None:
    print("The paired takes' tempo from their movement alone")
    for file in sorted(MOCAP.glob("paired/*.npz")):
        (take,) = read_captures(file)
        print(
            f"  {file.stem:12}{take.tempo:6.1f}   {import_capture(replace(take, tempo=None), '', Request()).notes[-1]}"
        )


def own_kind(folder: Path) -> None:
    """Each rumba and cha-cha is danced in turn from all the other paired takes, with no style or section tags."""
    print("Counts of an unseen rumba or cha-cha that are danced with moves of its own kind, take by take")
    library = _pack(folder / "paired", [MOCAP / "paired"], style="any", section="any")
    songs = {song.stem: analyze(song) for song in sorted(MOCAP.glob("paired/[cr]*.opus"))}
    any_tempo = {"tempo": (30.0, 300.0), "own_tempo": 0}
    for title, changes in {
        "as imported": {},
        "by embedding alone": any_tempo,
        "by neither": any_tempo | {"embedding": ()},
    }.items():
        shares: dict[str, list[str]] = {}
        for name, song in songs.items():
            others = tuple(msgspec.structs.replace(m, **changes) for m in library.moves if m.family != name)
            plan = [c for c in choreograph(song, Brief(), replace(library, moves=others)).plan if c.reason != "idles"]
            kind = name.partition("_")[0]
            own = np.average([c.move.startswith(kind) for c in plan], weights=[len(c.counts) for c in plan])
            shares.setdefault(kind, []).append(f"{own:.0%}")
        print(f"  {title:20}" + "   ".join(f"{kind} {' '.join(each)}" for kind, each in shares.items()))


def large_pack(folder: Path) -> None:
    """Clips of two bars or so, each cut as a short take is."""
    pack, clips = folder / "large", [load_clip(path) for path in sorted((folder / "paired" / "clips").iterdir())]
    pack.mkdir()
    for number, clip in zip(range(CLIPS), cycle(clips), strict=False):
        moves = [m for m in clip.moves if m.counts <= 8][:3]
        moves = [msgspec.structs.replace(m, name=f"{number}{m.name}", window=Window(0, 0, 0, 0)) for m in moves]
        save_clip(Clip(clip.frames[: 9 * 16 + 1], tuple(moves)), pack / f"{number}.clip")
    print(f"A pack of {CLIPS} clips, {sum(path.stat().st_size for path in pack.iterdir()) >> 20} MB")
    for title in ("first load", "second load"):
        print(f"  {title:12}{cpu_seconds(partial(load_packs, [pack], folder / 'cache'), 1):5.2f} s")
    shutil.rmtree(folder / "cache")
    tracemalloc.start()
    load_packs([pack], folder / "cache")
    print(f"  the first allocates {tracemalloc.get_traced_memory()[1] >> 20} MB at most")
    tracemalloc.stop()


def _pack(folder: Path, files: list[Path], **written: str) -> MoveLibrary:
    list(Batch(folder, folder / "report", written).run(files))
    return load_packs([folder], folder / ".cache")


def _imported(group: Path) -> Iterator[Imported]:
    for file in (file for file in sorted(group.iterdir()) if file.suffix in READERS):
        with suppress(BanwuError):
            for take in read_captures(file):
                with suppress(BanwuError):
                    yield import_capture(take, "", Request())
