import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from banwu.cli.options.box import settings_of, state_option
from banwu.errors import BanwuError

if TYPE_CHECKING:
    from banwu.ear.moments import Moment


@click.command()
@click.argument("recording", type=Path, required=False)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each 0.1 s.")
@click.option("-o", "--output", metavar="OUT", type=Path, help="Write the dance that the room would have seen.")
@state_option
def listen(recording: Path | None, as_json: bool, output: Path | None, state: Path) -> None:
    """Listen to a recording as the box listens to a room, never looking ahead.

    With no recording, it listens to the sound input that the settings name, until Ctrl+C.
    """
    from banwu.box.ear.barred.keeper import gather_once
    from banwu.box.ear.known_songs import KnownSongs
    from banwu.box.ear.room_view import RoomView
    from banwu.box.ear.sources import from_input, from_recording
    from banwu.stage.export import check_suffix, export

    if output:
        check_suffix(output)
    settings = settings_of(state, None)
    brief, input_name = settings.in_force.brief(seed=0), settings.file.config.player.listen
    if not recording and not input_name:
        raise BanwuError(f"name a recording, or put a sound input into player.listen in {settings.file.path}")
    for problem in gather_once(settings):
        click.echo(f"Warning: {problem.what}", err=True)
    songs = KnownSongs(state, settings)
    view = RoomView(brief.dancers, songs.dance_of) if output else None

    before, path = None, None
    for moment in from_recording(state, brief, recording) if recording else from_input(state, brief, input_name):
        has_changed = (moment.mode, moment.song, moment.barred) != before
        before = moment.mode, moment.song, moment.barred
        if has_changed:
            path = songs.path_of(moment.song) if moment.song else None
        if as_json:
            click.echo(_as_json(moment, path))
        elif has_changed:
            mode = f"{moment.mode}, barred" if moment.barred else moment.mode
            click.echo(f"{moment.time:8.1f} s  {mode}  {click.format_filename(path or '')}".rstrip())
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
            "barred": moment.barred,
        }
    )
