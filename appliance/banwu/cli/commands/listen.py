import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from banwu.cli.options.box import settings_of, state_option

if TYPE_CHECKING:
    from banwu.ear.moments import Moment


@click.command()
@click.argument("recording", type=Path)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each 0.1 s.")
@click.option("-o", "--output", metavar="OUT", type=Path, help="Write the dance that the room would have seen.")
@state_option
def listen(recording: Path, as_json: bool, output: Path | None, state: Path) -> None:
    """Listen to a recording as the box listens to a room, never looking ahead."""
    from banwu.box.ear.listening import open_listener
    from banwu.box.ear.room_view import RoomView
    from banwu.box.songs.audio import sound_of
    from banwu.music.hearing.spectrogram import SAMPLE_RATE
    from banwu.stage.export import check_suffix, export

    if output:
        check_suffix(output)
    brief = settings_of(state, None).in_force.brief(seed=0)
    listener = open_listener(state, brief)
    view = RoomView(brief.dancers, lambda _: None) if output else None
    mode = None
    for block in sound_of(recording, SAMPLE_RATE):
        for moment in listener.feed(block, SAMPLE_RATE):
            if as_json:
                click.echo(_as_json(moment, None))
            elif moment.mode != mode:
                click.echo(f"{moment.time:8.1f} s  {moment.mode}")
            mode = moment.mode
            if view:
                view.follow(moment)
    if view and output:
        export(view.dance(), output, song=recording)


def _as_json(moment: "Moment", path: Path | None) -> str:
    return json.dumps(
        {
            "time": moment.time,
            "mode": moment.mode,
            "path": str(path) if path else None,
            "position": None if moment.position is None else round(moment.position, 3),
            "beats": [{"time": round(beat.time, 3), "count": beat.count} for beat in moment.beats],
        }
    )
