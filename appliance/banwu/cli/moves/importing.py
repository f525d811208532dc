"""`banwu moves import`."""

from pathlib import Path

import click


@click.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--pack", metavar="DIR", required=True, type=Path, help="The pack's folder, new or not.")
@click.option("--music", metavar="SONG", help="The captures' music, or none.  [default: audio of the same name]")
@click.option("--start", metavar="SECONDS", help="The time in the music of a capture's first frame.")
@click.option("--tempo", metavar="BPM", help="[default: heard in the music, or estimated from the movement]")
@click.option("--meter", metavar="METER", help="4/4, 3/4 or 3/8.  [default: heard, or 4/4]")
@click.option("--fps", metavar="N", help="The true frame rate, where a file's is wrong or missing.")
@click.option("--style", metavar="STYLES", help="Such as rock,energetic, or any.  [default: estimated]")
@click.option("--section", metavar="SECTIONS", help="Such as verse,bridge, or any.  [default: the music's]")
@click.option("--artistry", metavar="0..1", help="[default: estimated]")
@click.option("--pin", metavar="SONG", help="Always dance this capture to that song.")
@click.option("--pin-chorus", metavar="SONG", help="Always dance this capture in that song's choruses.")
@click.option("--tags", "sheet", metavar="CSV", type=Path, help="A spreadsheet with the above for each file.")
@click.option("--map", "bone_map", metavar="FILE", type=Path, help="Which joint is which bone, in TOML or JSON.")
@click.option("--take", "only", metavar="TEXT", default="", help="Of a file's animations, those with this in the name.")
@click.option("--report", metavar="DIR", type=Path, help="[default: report, in the pack]")
def import_moves(
    files: tuple[Path, ...],
    pack: Path,
    sheet: Path | None,
    bone_map: Path | None,
    only: str,
    report: Path | None,
    **written: str,
) -> None:
    """Add captures to a pack: BVH, VMD, VRMA, GLB, SMPL (.pkl, .npz), joint positions (.npz), or folders of them."""
    from banwu.importing.batch import Batch
    from banwu.importing.report import Failure, ReportEntry, summary, thin_cells, write_report
    from banwu.library.cells import count_cells
    from banwu.library.pack import load_pack

    batch = Batch(pack, report or pack / "report", {k: v for k, v in written.items() if v}, sheet, bone_map, only)
    results = []
    for result in batch.run(files):
        results.append(result)
        if isinstance(result, ReportEntry):
            click.echo("\n  ".join([f"{result.name}: {result.facts}", *result.notes]))
        else:
            click.echo(click.format_filename(f"{result.source}: {result.cause}"), err=True)
    unused = batch.unused_rows()
    if unused:
        click.echo(f"Warning: {sheet}: no capture was imported for line {', '.join(map(str, unused[:20]))}", err=True)
    imported_any = any(isinstance(result, ReportEntry) for result in results)
    cells = count_cells(load_pack(pack).moves if any((pack / "clips").iterdir()) else ())
    thin = thin_cells(cells)
    if imported_any and thin:
        click.echo(thin)
    click.echo(f"{summary(results)} Report: {click.format_filename(write_report(results, cells, batch.report))}")
    if not imported_any or any(isinstance(result, Failure) and result.alone for result in results):
        raise SystemExit(1)
