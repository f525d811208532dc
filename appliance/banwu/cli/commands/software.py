import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from banwu.cli.options.box import config_option, state_option
from banwu.cli.options.keys import ask_passphrase, make_key_pair, passphrase_option

if TYPE_CHECKING:
    from banwu.box.software.attempts import Attempt

PICK_UP_SECONDS = 60  # within which systemd starts on a request, if it is watching at all


@click.group()
def software() -> None:
    """Sign releases of banwu, and upgrade this box from them."""


@software.command()
@click.argument("key", type=click.Path(dir_okay=False, path_type=Path), default="software.key")
@passphrase_option
def keygen(key: Path, passphrase: bool) -> None:
    """Make a KEY for signing releases (software.key). Whoever has it is root on every box that trusts it."""
    make_key_pair(key, passphrase, "banwu software trust")


@software.command()
@click.argument("debs", nargs=-1, required=True, type=Path, metavar="DEB...")
@click.option("--key", required=True, type=Path, metavar="FILE", help="The private key.")
@click.option("-o", "--output", type=Path, default=".", metavar="DIR", help="Where the release goes.  [default: .]")
def sign(debs: tuple[Path, ...], key: Path, output: Path) -> None:
    """Sign banwu's package, and any Debian packages that it needs, into one release file."""
    from banwu.box.software.signing import sign_release
    from banwu.library.signed.keys import read_private_key

    click.echo(click.format_filename(sign_release(debs, read_private_key(key, ask_passphrase), output)))


@software.command()
@click.argument("files", nargs=-1, required=True, type=Path, metavar="PUB...")
def trust(files: tuple[Path, ...]) -> None:
    """Trust the public keys in these files for software. Only root can."""
    from banwu.box.software.keys import trust_key
    from banwu.library.signed.keys import read_public_key

    for key in list(map(read_public_key, files)):
        trust_key(key)
        click.echo(f"{key.id}  trusted for software  {key.name}")


@software.command()
@click.argument("key")
def retire(key: str) -> None:
    """Stop trusting KEY, a name or an id, for software. Only root can."""
    from banwu.box.software.keys import retire_key

    for retired in retire_key(key):
        click.echo(f"{retired.id}  retired  {retired.name}")


@software.command()
@click.argument("file", type=Path)
@state_option
@config_option
def add(file: Path, state: Path, config: Path | None) -> None:
    """Check the release FILE and keep it, as from a stick. It is not installed yet."""
    from banwu.box.packs.install import own_store
    from banwu.box.packs.stick.releases import has_rooms
    from banwu.box.software.held import take_in

    own_store(state)
    with _refusals_with_cures():
        held = take_in(state, file, for_rooms=has_rooms(state, config))
    click.echo(f"This box holds banwu {held.version} for {held.architecture}")


@software.command()
@click.argument("version")
@click.option("--backwards", is_flag=True, help="Even though it is older than the one that runs.")
@click.option("--again", is_flag=True, help="Even though it has failed on this box before.")
@state_option
def install(version: str, backwards: bool, again: bool, state: Path) -> None:
    """Install a release that this box holds, now. The box stops for a minute or two, and goes back if it fails."""
    from banwu.box.software.attempts import ask_install

    with _refusals_with_cures():
        attempt = ask_install(state, version, backwards=backwards, again=again)
    if _follow(state, attempt).stage != "installed":
        raise SystemExit(1)


@software.command()
@state_option
def status(state: Path) -> None:
    """Show the version that runs, the trusted keys, the releases that this box holds, and its last upgrade."""
    from banwu.box.software.summary import summary_lines

    for line in summary_lines(state):
        click.echo(line)


def _follow(state: Path, attempt: "Attempt") -> "Attempt":
    """Print each stage as it is reached. All that this needs is loaded first, since dpkg replaces banwu meanwhile."""
    from banwu.box.software.attempts import attempts
    from banwu.box.software.summary import attempt_lines
    from banwu.messages import TABLES, wordings

    for table in TABLES:
        wordings(table)
    asked_at = time.monotonic()
    while not attempt.finished:
        time.sleep(0.5)
        latest = next((each for each in attempts(state) if each.id == attempt.id), None)
        if not latest or (latest.stage == "asked" and time.monotonic() > asked_at + PICK_UP_SECONDS):
            raise click.ClickException("the install has not started: see `systemctl status 'banwu-upgrade.*'`")
        if latest.stage != attempt.stage:
            click.echo("\n".join(attempt_lines(latest)))
        attempt = latest
    return attempt


@contextmanager
def _refusals_with_cures() -> Iterator[None]:
    from banwu.box.software.refusal import SoftwareRefusal

    try:
        yield
    except SoftwareRefusal as refusal:
        raise click.ClickException(f"{refusal}. {refusal.message.fix('en')}".strip()) from refusal
