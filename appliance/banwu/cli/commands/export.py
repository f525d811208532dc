from pathlib import Path
from typing import Any

import click

from banwu.cli.options.export import export_options, fps_option


@click.command()
@click.argument("dance", type=Path)
@click.option("-o", "--output", metavar="OUT", type=Path, required=True, help="Its suffix picks the format.")
@fps_option
@click.option("--song", type=Path, help="The song whose audio goes into a video; without it the video is silent.")
@export_options
def export(dance: Path, output: Path, fps: int, song: Path | None, **choices: Any) -> None:
    """Write a control file in another format."""
    from banwu.choreo.control_file import load_dance
    from banwu.stage import export as writer
    from banwu.stage.export_options import VIDEOS, ExportOptions

    if ExportOptions(**choices).check(output) in VIDEOS and not song:
        click.echo("Note: the video will be silent; --song gives it sound.", err=True)
    writer.export(load_dance(dance), output, fps, song, **choices)
