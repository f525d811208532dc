"""Reading and writing 4 minutes of motion, warm and in CPU time, beside libraries made for each format."""

from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np
import pybvh
import pygltflib
import pypmxvmd
from pymotion.io.bvh import BVH
from pymotion.ops.skeleton import fk

from banwu import analyze, choreograph, export
from banwu.choreo.dance import Dance
from banwu.library.capture.importer import import_capture
from banwu.library.capture.request import Request
from banwu.motion.formats.reading import read_captures
from scripts.benchmarks.inputs import SONG, mp3
from scripts.benchmarks.peers import assimp_process
from scripts.benchmarks.timing import cpu_seconds, heading, row, scratch, span


def main() -> None:
    dance = choreograph(analyze(mp3(SONG)))
    heading("4 minutes of motion, warm, CPU time", "banwu", "peer", "its time", "× the peer")
    with scratch() as folder:
        _bvh(dance, folder / "dance.bvh", folder / "peer.bvh")
        _vmd(dance, folder / "dance.vmd", folder / "peer.vmd")
        _glb(dance, folder / "dance.glb", folder / "dance.bvh", folder / "peer.glb")
        (take,) = read_captures(folder / "dance.bvh")
        row(
            "cleaning that take and cutting it into moves", span(_best(import_capture, take, "", Request())), "", "", ""
        )


def _bvh(dance: Dance, path: Path, theirs: Path) -> None:
    def pymotion_writes() -> None:
        motion.set_data(rotations, places)
        motion.save(str(theirs))

    writing = _best(export, dance, path)
    rotations, places, *_ = (motion := _pymotion(path)).get_data()
    _row("writing `.bvh`", writing, "PyMotion", _best(pymotion_writes))
    _row("writing `.bvh`", writing, "pybvh, given the angles", _best(pybvh.read_bvh_file(path).write, theirs))
    reading = _best(read_captures, path)
    _row("`.bvh` → joints' places", reading, "PyMotion", _best(_pymotion_places, path))
    _row("`.bvh` → joints' places", reading, "pybvh", _best(lambda: pybvh.read_bvh_file(path).node_positions()))


def _vmd(dance: Dance, path: Path, theirs: Path) -> None:
    writing = _best(export, dance, path)
    with redirect_stdout(None):  # it reports as it goes
        saving = _best(pypmxvmd.save_vmd, pypmxvmd.load_vmd(path), theirs)
    _row("writing `.vmd`", writing, "PyPMXVMD, given the keys", saving)
    _row("`.vmd` → joints' places", _best(read_captures, path), "PyPMXVMD, keys alone", _best(pypmxvmd.load_vmd, path))


def _glb(dance: Dance, path: Path, bvh: Path, theirs: Path) -> None:
    _row("writing `.glb`", _best(export, dance, path), "Assimp, from the `.bvh`", assimp_process(bvh, theirs, 2).cpu)
    _row(
        "`.glb` → joints' places",
        _best(read_captures, path),
        "pygltflib, JSON alone",
        _best(pygltflib.GLTF2.load, path),
    )


def _best(work: Callable[..., object], *arguments: object) -> float:
    return cpu_seconds(partial(work, *arguments))


def _row(title: str, ours: float, peer: str, theirs: float) -> None:
    row(title, span(ours), peer, span(theirs), f"{ours / theirs:.2f}")


def _pymotion(path: Path) -> BVH:
    (motion := BVH()).load(str(path))
    return motion


def _pymotion_places(path: Path) -> np.ndarray:
    rotations, places, parents, offsets, *_ = _pymotion(path).get_data()
    return fk(rotations, places[:, 0], offsets, parents)[0]
