"""Every command as a new process, on each song, beside other programs that do part of the same work."""

from pathlib import Path

from banwu.library.starter import starter_moves
from banwu.terms import MOST_DANCERS, SELECTORS
from scripts.benchmarks import peers
from scripts.benchmarks.calls import QUICK_SUFFIXES
from scripts.benchmarks.inputs import SONG, Input, mp3, timed_songs
from scripts.benchmarks.timing import BANWU, command, heading, row, scratch, table
from tests.running_box import running_box

PLAY = "--device default --port 0 --zmq tcp://127.0.0.1:*"


def main() -> None:
    with scratch() as folder:
        table("A new process: wall time and peak memory", {song.title: _column(song, folder) for song in timed_songs()})
        _others(folder)


def _column(song: Input, folder: Path) -> dict[str, object]:
    def banwu(*words: object, runs: int = song.runs) -> object:
        return command(BANWU, *words, runs=runs, cwd=folder, BANWU_STATE=str(state), ALSA_CONFIG_PATH=str(alsa))

    state, alsa = folder / song.title, folder / "alsa.conf"
    alsa.write_text("pcm.default { type null }")
    path = song.path
    cells = {
        "peer: `ffmpeg`, decoding alone": peers.ffmpeg_process(path, song.runs),
        "peer: `aubiotrack`, beats alone": peers.aubio_process(path, song.runs),
        "`analyze`": banwu("analyze", path),
        "`analyze --plot`": banwu("analyze", path, "--plot", "plot.png"),
        f"`dance --dancers {MOST_DANCERS}`": banwu("dance", path, "--dancers", MOST_DANCERS),
    }
    for selector in SELECTORS:
        cells[f"`dance --selector {selector}`"] = banwu(
            "dance", path, "--selector", selector, "-o", f"{selector}.dance"
        )
    for suffix in QUICK_SUFFIXES[1:]:
        cells[f"`export` to `{suffix}`"] = banwu("export", f"{SELECTORS[0]}.dance", "-o", f"out{suffix}")
    return cells | {
        "peer: `assimp`, that `.bvh` to `.glb`": peers.assimp_process(
            folder / "out.bvh", folder / "peer.glb", song.runs
        ),
        "`play`, to a sound card that takes no time": banwu("play", path, *PLAY.split(), runs=1),
        "`label`": banwu("label", path, "--style", "rock"),
    }


def _others(folder: Path) -> None:
    def banwu(line: str, *more: object) -> None:
        row(f"`{line}`", command(BANWU, *line.split(), *more, runs=2, cwd=folder, BANWU_STATE=str(folder / "state")))

    command(BANWU, "dance", mp3(SONG), "-o", folder / "4-minutes.bvh")
    command(BANWU, "precompute", mp3(SONG), "--state", folder / "state")
    heading("Commands that take no song", "wall, peak")
    banwu("moves list")
    banwu("moves preview", starter_moves().moves[0].name, "-o", "move.png")
    banwu("moves import 4-minutes.bvh", "--pack", "pack")
    banwu("hub export", "hub.file")
    banwu("hub import", "hub.file")
    with running_box(folder, "--songs", mp3(SONG)):
        banwu("doctor")
