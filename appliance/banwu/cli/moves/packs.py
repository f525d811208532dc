"""The `banwu moves` commands that sign packs and put them on a box."""

from pathlib import Path

import click

from banwu.cli.options.box import config_option, state_option
from banwu.cli.options.keys import ask_passphrase, make_key_pair, passphrase_option


@click.command()
@click.argument("key", type=click.Path(dir_okay=False, path_type=Path), default="banwu.key")
@passphrase_option
def keygen(key: Path, passphrase: bool) -> None:
    """Make a signing KEY (banwu.key), and beside it the .pub file that boxes are given."""
    make_key_pair(key, passphrase, "banwu moves keys add")


@click.command()
@click.argument("pack", type=Path)
@click.option("--key", required=True, type=Path, metavar="FILE", help="The private key.")
@click.option("--serial", required=True, type=click.IntRange(1, 2**53), metavar="N", help="Higher than any before.")
@click.option("--name", help="As screens show it.  [default: the folder's]")
@click.option("--replace", "replaces", is_flag=True, help="Dance from it alone, without the starter moves.")
@click.option("--trust", multiple=True, type=Path, metavar="PUB", help="Boxes that install it add this key.")
@click.option("--retire", multiple=True, type=Path, metavar="PUB", help="Boxes that install it retire this key.")
@click.option(
    "-o",
    "--output",
    type=Path,
    metavar="OUT",
    help="A .banwupack or .zip for sticks, or a folder for a web server.  [default: ./PACK-SERIAL.banwupack]",
)
def sign(
    pack: Path,
    key: Path,
    serial: int,
    name: str | None,
    replaces: bool,
    trust: tuple[Path, ...],
    retire: tuple[Path, ...],
    output: Path | None,
) -> None:
    """Try the folder of moves PACK, and write it out signed."""
    from banwu.box.packs.current import load_moves
    from banwu.box.packs.install import try_moves
    from banwu.library.signed.keys import as_name, read_private_key, read_public_key
    from banwu.library.signed.manifest import Manifest
    from banwu.library.signed.publish import publish

    private, folder_name = read_private_key(key, ask_passphrase), pack.resolve().name
    heading = Manifest(
        name=as_name(name or folder_name),
        serial=serial,
        replaces=replaces,
        trust=tuple(map(read_public_key, trust)),
        retire=tuple(map(read_public_key, retire)),
    )
    try_moves(load_moves(pack, replaces))
    output = output or Path(f"{folder_name}-{serial}.banwupack")
    files = publish(pack, heading, private, output).files
    size = sum(entry.size for entry in files) / 1e6
    click.echo(f"{click.format_filename(output)}: {heading.name} #{serial}, {len(files):,} files, {size:.1f} MB")


@click.command()
@click.argument("source")
@state_option
def install(source: str, state: Path) -> None:
    """Install a signed pack from a folder, an archive or an HTTP(S) address. Run it again to resume."""
    from rich.console import Console
    from rich.progress import Progress

    from banwu.box.packs.install import install_pack, outcome_of

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("reading", total=1)
        installed = install_pack(
            state, source, lambda _, phase, done: bar.update(task, description=phase, completed=done)
        )
    click.echo(outcome_of(installed))


@click.command()
@state_option
def rollback(state: Path) -> None:
    """Go back to the moves that the box had before its last install."""
    from banwu.box.packs.install import own_store

    click.echo(f"Back to {own_store(state).rollback().title}, from the next song")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@state_option
@config_option
def stick(folder: Path, state: Path, config: Path | None) -> None:
    """Install from the stick mounted at FOLDER, show progress on the box's screens, and leave a report on the stick."""
    from banwu.box.packs.stick.update import update_from_stick

    update = update_from_stick(folder, state, config)
    if update is None:
        click.echo("There is no pack or release on this stick")
        return
    for line in update.details:
        click.echo(click.format_filename(line))
    if not update.succeeded:
        raise SystemExit(1)


@click.group()
def keys() -> None:
    """The keys whose packs this box installs."""


@keys.command("add")
@click.argument("files", nargs=-1, required=True, type=Path, metavar="PUB...")
@state_option
def add_keys(files: tuple[Path, ...], state: Path) -> None:
    """Trust the public keys in these files. Each goes by its file's name."""
    from banwu.box.packs.install import own_store
    from banwu.library.signed.keys import read_public_key

    for key in list(map(read_public_key, files)):
        own_store(state).trust(key)
        click.echo(f"{key.id}  trusted  {key.name}")


@keys.command("list")
@state_option
def list_keys(state: Path) -> None:
    """List the keys, trusted and retired."""
    from banwu.box.packs.current import store_in

    record = store_in(state).record()
    for standing, group in (("trusted", record.trusted), ("retired", record.retired)):
        for key in group:
            line = f"{key.id}  {standing}  {key.name}"
            if key.id == record.current.key:
                line += f"  (signed the installed pack, {record.current.title})"
            click.echo(line)
    if not record.trusted:
        click.echo("No key is trusted, so no pack can be installed: `banwu moves keys add FILE.pub`", err=True)


@keys.command("retire")
@click.argument("key")
@state_option
def retire_key(key: str, state: Path) -> None:
    """Refuse the packs of KEY, a name or an id, for good. A pack that is installed stays."""
    from banwu.box.packs.install import own_store

    retired = own_store(state).retire(key)
    click.echo(f"{retired.id}  retired  {retired.name}")


COMMANDS = (keygen, sign, install, rollback, stick, keys)
