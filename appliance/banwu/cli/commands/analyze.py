import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from banwu.cli.options.box import state_option
from banwu.errors import BanwuError, FileError

if TYPE_CHECKING:
    from banwu.music.analysis import Analysis


@click.command()
@click.argument("songs", metavar="SONG...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a song, a line each.")
@click.option("--plot", metavar="OUT.png", type=Path, help="Draw waveform, bars, sections and energy.")
@state_option
def analyze(songs: tuple[str, ...], as_json: bool, plot: Path | None, state: Path) -> None:
    """Find the beats, bars, sections and style of songs.

    Lyrics or a score beside a song are used, and so are its labels. With several songs, the plots are numbered:
    OUT-1.png, OUT-2.png. A song that fails does not stop the rest, and makes the exit status 1.
    """
    from banwu.box.labelling import analyze_labelled
    from banwu.music.song import listen

    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise click.BadParameter("must end in .png, .svg or .pdf", param_hint="--plot")
    failed = False
    for number, song in enumerate(songs, 1):
        path, name = Path(song), click.format_filename(song)
        try:
            hearing = listen(path)
            analysis = analyze_labelled(path, state, hearing=hearing)
            if plot:
                from banwu.music.plot import draw

                draw(analysis, hearing, path.name, plot.with_stem(f"{plot.stem}-{number}") if songs[1:] else plot)
        except BanwuError as error:
            failed = True
            cause = error.cause if isinstance(error, FileError) and Path(error.path) == path else str(error)
            if as_json:
                click.echo(json.dumps({"path": song, "error": f"{song}: {cause}"}))
            else:
                click.echo(f"Error: {name}: {click.format_filename(cause)}", err=True)
            continue
        click.echo(json.dumps({"path": song, **analysis.summary()}) if as_json else _describe(name, analysis))
        for warning in analysis.warnings:
            click.echo(f"Warning: {name} {warning}", err=True)
    if failed:
        raise SystemExit(1)


def _describe(name: str, analysis: "Analysis") -> str:
    from banwu.music.timestamps import clock

    beat = f"{analysis.tempo:.1f} BPM, {analysis.meter}" if analysis.tempo else "no steady beat"
    facts = [clock(analysis.duration), beat, analysis.style, f"{len(analysis.bars)} bars"]
    if analysis.lyrics:
        facts.append(f"{len(analysis.lyrics)} lines of lyrics")
    rows = [f"  {clock(section.start, 1):>7}  {section.label}" for section in analysis.sections]
    return "\n".join([f"{name}: {', '.join(facts)}", *rows])
