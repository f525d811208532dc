from pathlib import Path

import click

from banwu.cli.options.box import config_option, state_option, zmq_option


@click.command()
@click.argument("song", type=Path)
@click.option("--device", metavar="NAME", help="A sound card, by number or part of its name.")
@state_option
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="For the stage page.  [default: 8770, or a free one]"
)
@zmq_option
@config_option
def play(song: Path, device: str | None, state: Path, port: int | None, zmq: str | None, config: Path | None) -> None:
    """Play a song through the sound card, and publish its dance."""
    from banwu.box import serve
    from banwu.box.state.settings_file import SettingsFile

    settings = SettingsFile(state, config)
    chosen = serve.overridden(settings.config, [song], port, zmq)
    serve.play(song, device, state, settings, chosen, move_on=port is None and zmq is None, say=click.echo)
