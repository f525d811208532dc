from pathlib import Path

import click

from banwu.cli.options.box import config_option, settings_of, state_option


@click.group()
def hub() -> None:
    """Carry hearings, labels and settings from one box to others, in one file."""


@hub.command("export")
@click.argument("file", type=Path)
@state_option
@config_option
def export(file: Path, state: Path, config: Path | None) -> None:
    """Write what this box has heard, and what people have decided on it."""
    from banwu.box.hub.bundle import export_bundle

    contents = export_bundle(file, settings_of(state, config))
    click.echo(f"Exported {contents.hearings} hearings, {contents.labels} labelled songs and the settings")


@hub.command("import")
@click.argument("file", type=Path)
@state_option
@config_option
def import_(file: Path, state: Path, config: Path | None) -> None:
    """Merge an export with what this box has. The box may be running."""
    from banwu.box.hub.bundle import import_bundle

    contents = import_bundle(file, settings_of(state, config))
    click.echo(f"Imported {contents.hearings} hearings, {contents.labels} labelled songs and the settings")
    if contents.foreign:
        raise click.ClickException(
            f"{file}: {contents.foreign} hearings are by other models: use one release on both boxes"
        )
