from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from banwu.cli.options.box import state_option
from banwu.cli.options.export import chosen_moves, export_options, fps_option, pack_option
from banwu.terms import MOST_DANCERS, SELECTORS, STYLES, Selector, Style


@click.command()
@click.argument("song", type=Path)
@click.option("-o", "--output", metavar="OUT", type=Path, help="Its suffix picks the format.  [default: ./SONG.dance]")
@click.option("--style", type=click.Choice(STYLES, case_sensitive=False), help="Dance this style, whatever is heard.")
@click.option("--dancers", type=click.IntRange(1, MOST_DANCERS), default=1, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed gives another dance.")
@pack_option
@click.option("--selector", type=click.Choice(SELECTORS), help="[default: bars, or fill where there is no beat]")
@click.option("--explain", is_flag=True, help="Print each choice with its costs.")
@fps_option
@export_options
@state_option
def dance(
    song: Path,
    output: Path | None,
    style: Style | None,
    dancers: int,
    seed: int,
    packs: tuple[Path, ...],
    selector: Selector | None,
    explain: bool,
    fps: int,
    state: Path,
    **choices: Any,
) -> None:
    """Make a song's dance, as a control file or an export."""
    from banwu.box.decisions.store import Store
    from banwu.box.labelling import decided_for_file
    from banwu.box.songs.song_file import SongFile
    from banwu.choreo.brief import Brief
    from banwu.choreo.choreographer import choreograph
    from banwu.choreo.explain import explain_plan
    from banwu.music.song import analyze
    from banwu.stage.export import export
    from banwu.stage.export_options import ExportOptions

    output = output or Path(f"{song.stem}.dance")
    ExportOptions(**choices).check(output)
    moves = chosen_moves(packs, state)
    file = SongFile(song)
    decided = decided_for_file(file, Store(state))
    analysis = analyze(song, labels=decided.labels)
    for warning in analysis.warnings:
        click.echo(f"Warning: {click.format_filename(song)} {warning}", err=True)
    aliases = decided.aliases
    if moves and moves.pins and file.recording:
        from banwu.choreo.planning.pinned_prints import pins_by_print
        from banwu.music.prints.song_files import print_song

        aliases += (file.recording.id,)
        moves = replace(moves, pins=(*moves.pins, *pins_by_print(moves, file.id, aliases, print_song(song))))
    brief = Brief(style=style, dancers=dancers, seed=seed, selector=selector, song=file.id, aliases=aliases)
    made = choreograph(analysis, brief, moves)
    export(made, output, fps, song, **choices)
    click.echo(explain_plan(made) if explain else click.format_filename(output))
