from pathlib import Path

import click

from banwu.cli.options.box import config_option, state_option, zmq_option


@click.command()
@click.argument("song", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--songs", multiple=True, metavar="DIR", type=Path, help="A song folder; give it again for more.")
@state_option
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="For HTTP; 0 takes a free one.  [default: 8770]"
)
@zmq_option
@config_option
@click.option("--demo", is_flag=True, help="The stage page plays the songs: SONG, a folder's, or our own demo song.")
@click.option("--check", is_flag=True, help="Only read the settings, and exit 1 if they would not start a box.")
def serve(
    song: Path | None,
    songs: tuple[Path, ...],
    state: Path,
    port: int | None,
    zmq: str | None,
    config: Path | None,
    demo: bool,
    check: bool,
) -> None:
    """Run the box: follow a player, and publish the dance."""
    from banwu.box.serve import demo_songs, overridden, run_box
    from banwu.box.state.settings_file import SettingsFile
    from banwu.box.system.systemd import start_logging

    start_logging()
    settings, songs = SettingsFile(state, config), (*songs, song) if song else songs
    if demo:
        songs = songs or (demo_songs(state),)
        for path in songs:
            if not path.exists():
                raise click.ClickException(f"{path}: no such file or folder")
    chosen = overridden(settings.config, songs, port, zmq)
    if not (chosen.folders or chosen.player.listen or chosen.hub.url):
        raise click.ClickException(
            f"there is no song folder: give --songs DIR, or set library.folders in {settings.path}"
        )
    if not check:
        run_box(state, settings, chosen, demo, click.echo)
