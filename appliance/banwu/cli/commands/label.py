import io
import sys
from pathlib import Path

import click

from banwu.cli.options.box import config_option, state_option
from banwu.errors import BanwuError, FileError


@click.command()
@click.argument("songs", metavar="[SONG]...", nargs=-1, type=Path)
@click.option("--style", help="lyrical 抒情, energetic 劲歌, tender 柔情, rock 摇滚 or rap 说唱.")
@click.option("--tempo", metavar="half|double|BPM", help="Half or double of the tempo that is heard, or a number.")
@click.option("--meter", metavar="4/4|3/4|3/8")
@click.option("--downbeat", metavar="TIME", help="Any one moment at which a bar starts: 12.5 or 0:12.5.")
@click.option("--sections", metavar="TEXT", help="Where each starts: '0:00 intro; 0:12 verse; 0:45 chorus'.")
@click.option("--clear", is_flag=True, help="Forget the songs' labels first.")
@click.option("--csv", "sheets", metavar="FILE", type=Path, multiple=True, help="Read a spreadsheet of labels.")
@click.option("--songs", "library", metavar="DIR", type=Path, help="The folder in which the CSV's paths start.")
@click.option("--list", "listing", is_flag=True, help="Print every label, as CSV that --csv reads.")
@state_option
@config_option
def label(
    songs: tuple[Path, ...],
    clear: bool,
    sheets: tuple[Path, ...],
    library: Path | None,
    listing: bool,
    state: Path,
    config: Path | None,
    **options: str | None,
) -> None:
    """Correct a song's style, tempo, meter, downbeat or sections.

    Labels outrank the models, and follow a song that is renamed, moved or retagged. The value "auto" takes one label
    away. With no option, a song's labels are shown. SONG is a file, or the player's number or path for it.
    """
    from banwu.box.decisions.songs import labelled_songs
    from banwu.box.decisions.store import Store
    from banwu.box.songs.label_sheet import export_labels, import_labels

    sheets += tuple(song for song in songs if song.suffix.lower() in (".csv", ".tsv", ".xlsx"))
    songs = tuple(song for song in songs if song not in sheets)
    written = {field: text for field, text in options.items() if text is not None}
    if not songs and (written or clear or not (sheets or listing)):
        raise click.UsageError("Name a song to label, or give --csv or --list alone.")
    if clear:
        written = dict.fromkeys(options, "auto") | written
    store, problems = Store(state), []
    for sheet in sheets:
        count, wrong = import_labels(sheet, store, library, config)
        click.echo(f"{click.format_filename(sheet)}: labelled {count} {'song' if count == 1 else 'songs'}", err=listing)
        problems += wrong
    for song in songs:
        try:
            click.echo(f"{click.format_filename(song)}: {_label(song, written, state, config)}", err=listing)
        except BanwuError as error:
            problems.append(str(error) if isinstance(error, FileError) else f"{song}: {error}")
    if listing:
        table = io.StringIO()
        export_labels(labelled_songs(store), table)
        # Excel reads UTF-8 only after a byte order mark.
        click.echo(table.getvalue().encode("utf-8" if sys.stdout.isatty() else "utf-8-sig"), nl=False)
    for problem in problems:
        click.echo(f"Error: {click.format_filename(problem)}", err=True)
    if problems:
        raise SystemExit(1)


def _label(song: Path, written: dict[str, str], state: Path, config: Path | None) -> str:
    from banwu.box.decisions.store import Store
    from banwu.box.songs.label_sheet import decided_for_named, label_named, named_song
    from banwu.music.label_words import write_labels

    named = named_song(song, state, config)
    labels = label_named(named, written, state) if written else decided_for_named(named, Store(state)).labels
    return ", ".join(f"{field} {text}" for field, text in write_labels(labels).items() if text) or "no labels"
