from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from banwu.cli.options.box import state_option

if TYPE_CHECKING:
    from banwu.box.state.devices import Role


@click.group()
def devices() -> None:
    """List, add and shut out the phones, screens, rooms and programs that may call the box.

    A running box follows each change at once.
    """


@devices.command("list")
@state_option
@click.option("--json", "as_json", is_flag=True, help="Print one object a line.")
def list_(state: Path, as_json: bool) -> None:
    """Show each device's id, role, last use and name."""
    import msgspec

    from banwu.box.state.devices import Devices, listed

    found = Devices(state).all()
    if not found and not as_json:
        click.echo("No device has a credential")
    for device in found:
        if as_json:
            click.echo(msgspec.json.encode(listed(device)).decode())
        else:
            used = f"{datetime.fromtimestamp(device.last_used):%Y-%m-%d %H:%M}" if device.last_used else "never used"
            click.echo(f"{device.id:<10}{device.role:<10}{used:<18}{device.name}")


@devices.command()
@click.argument("name")
@click.option(
    "--role",
    type=click.Choice(["operator", "screen", "room", "monitor"]),
    default="operator",
    show_default=True,
    help="operator for a player or another program, screen for a stage or a renderer, room for a box under this hub, "
    "monitor for a program that only reads /metrics.",
)
@state_option
def add(name: str, role: "Role", state: Path) -> None:
    """Make a credential for the device NAME, and print its secret. It is shown only this once."""
    from banwu.box.api.access.credentials import ticket_of
    from banwu.box.state.devices import Devices
    from banwu.box.state.folder import make_state_dir

    make_state_dir(state)
    device, secret = Devices(state).add(name, role)
    if role == "screen":
        click.echo(f"With network.stream on, it can play /api/stream?ticket={ticket_of(device)}", err=True)
    click.echo(f"Added {device.name} ({device.role}) with the id {device.id}. Its secret is shown only now:", err=True)
    click.echo(secret)


@devices.command()
@click.argument("id")
@state_option
def revoke(id: str, state: Path) -> None:
    """Shut out the device with that ID, and the screens that paired themselves with its secret."""
    from banwu.box.state.devices import Devices

    for device in Devices(state).revoke(id):
        click.echo(f"Shut out {device.name} ({device.id})")


@devices.command("replace-token")
@state_option
def replace_token(state: Path) -> None:
    """Write a new token into the state folder. Whatever relies on the old one is shut out."""
    from banwu.box.state.devices import Devices
    from banwu.box.state.folder import make_state_dir

    make_state_dir(state)
    known = Devices(state)
    known.replace_token()
    click.echo(f"The new token is in {click.format_filename(known.token_path)}, and the old one no longer works")
