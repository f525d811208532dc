"""Signing and installing a pack of 8,653 clips, and what an update of 1% of them moves."""

from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from banwu.library.clip_file import Clip, save_clip
from banwu.library.move import Window
from banwu.library.signed.manifest import MANIFEST
from banwu.library.starter import starter_moves
from banwu.motion.placing import fixed_point
from banwu.terms import EMBEDDING_SIZE
from scripts.benchmarks.inputs import CLIPS
from scripts.benchmarks.timing import BANWU, against_limit, command, heading, row, scratch, span
from tests.web_server import web_server

CHANGED = 0.01
MOST_MOVED = 3  # per cent of the pack's bytes


class _Metered(SimpleHTTPRequestHandler):
    """Counts both ways, headers and all."""

    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True
    moved: list[int] = []  # noqa: RUF012

    def flush_headers(self) -> None:
        lines = [self.raw_requestline, bytes(self.headers), *self._headers_buffer]  # type: ignore[attr-defined]
        self.moved.append(len(b"".join(lines)))
        super().flush_headers()

    def copyfile(self, source: Any, outputfile: Any) -> None:
        self.moved.append(outputfile.write(source.read()))

    def log_message(self, *_: object) -> None:
        pass


def write_clips(folder: Path, numbers: np.ndarray, rng: np.random.Generator) -> None:
    """One bar each, and smooth: the smallest that clips get, and so the worst case for the manifest's share."""
    library = starter_moves()
    bars = [move for move in library.moves if move.role == "dance" and move.counts == 4 and move.every == 1]
    frames = [fixed_point(library.rig(move)) for move in bars]
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        bar, name = number % len(bars), f"4-4_energetic_chorus_2_{number:05}"
        embedding = tuple(rng.normal(size=EMBEDDING_SIZE).tolist())
        move = replace(bars[bar], name=name, embedding=embedding, window=Window(0, 0, 0, 0))
        save_clip(Clip(frames[bar], (move,)), folder / f"{name}.clip")


def main() -> None:
    with scratch() as folder:
        _measure(folder)


def _measure(folder: Path) -> None:
    def banwu(line: str, title: str = "") -> None:
        _Metered.moved.clear()
        cost = command(BANWU, "moves", *line.split(), cwd=folder, XDG_CACHE_HOME=str(folder), no_proxy="*")
        if title:
            row(title, span(cost.wall), span(cost.cpu), f"{cost.peak:.0f} MB")

    rng, clips = np.random.default_rng(0), folder / "chain/clips"
    write_clips(clips, np.arange(CLIPS), rng)
    size = sum(path.stat().st_size for path in clips.iterdir())
    heading(f"A pack of {CLIPS:,} clips, {size / 1e6:.1f} MB", "wall", "CPU", "peak")
    with web_server(folder / "site", _Metered) as server:
        banwu("keygen chain.key")
        for box in ("stick", "web"):
            banwu(f"keys add chain.pub --state {box}")
        for serial, title in ((1, "first install"), (2, "update of 1%")):
            if serial == 2:
                write_clips(clips, rng.choice(CLIPS, round(CHANGED * CLIPS), replace=False), rng)
            banwu(f"sign chain --key chain.key --serial {serial} -o chain.banwupack", "sign" if serial == 1 else "")
            banwu(f"sign chain --key chain.key --serial {serial} -o site")
            banwu("install chain.banwupack --state stick", f"{title}, from an archive")
            banwu(f"install {server.url} --state web", f"{title}, over HTTP")
        moved, manifest = sum(_Metered.moved), (folder / "site" / MANIFEST).stat().st_size
    banwu("rollback --state web", "rollback")
    print(f"\nThe update moved {moved / 1e6:.2f} MB, of which the manifest is {manifest / 1e6:.2f} MB:", end=" ")
    print(f"its share of the pack is {against_limit(100 * moved / size, MOST_MOVED, '%')}")
