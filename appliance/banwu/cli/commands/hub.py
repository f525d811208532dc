import json
from pathlib import Path
from typing import Any

import click

from banwu.cli.options.box import config_option, settings_of, state_option

ADMISSION = "/api/admission"


@click.group()
def hub() -> None:
    """Admit rooms to a hub, keep its identity safe, and carry its data to other boxes in a file."""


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


@hub.command()
@state_option
@click.option("--json", "as_json", is_flag=True, help="Print what GET /api/admission gives.")
def waiting(state: Path, as_json: bool) -> None:
    """Show the running hub's id, and the code, kind, address and name of each room that waits to be admitted."""
    report = _waiting(state)
    if as_json:
        click.echo(json.dumps(report, ensure_ascii=False))
        return
    click.echo(f"This hub's id is {report['hub_id']}")
    for room in report["rooms"]:
        click.echo(f"{room['code']}  {room['kind']:<11}{room['address']:<16} {room['name']}")
    if report["lost"]:
        click.echo(f"Rooms that look for a hub with another identity: {report['lost']}. See `banwu hub recover --help`")
    elif not report["rooms"]:
        click.echo("No room is waiting")


@hub.command()
@click.argument("codes", metavar="[CODE]...", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="Admit all returning rooms or, if none waits, all new ones.")
@state_option
def admit(codes: tuple[str, ...], everyone: bool, state: Path) -> None:
    """Admit the waiting rooms that show these codes on their televisions, or in `banwu status`."""
    from banwu.box.system.client import ask_box

    if bool(codes) == everyone:
        raise click.UsageError("give either codes or --all")
    rooms = {room["code"]: room for room in _waiting(state)["rooms"]}
    if everyone:
        kind = "returning" if any(room["kind"] == "returning" for room in rooms.values()) else "new"
        codes = tuple(code for code, room in rooms.items() if room["kind"] == kind)
    if not codes:
        raise click.ClickException("no new or returning room is waiting")
    left = ask_box(state, None, ADMISSION, "POST", {"codes": codes})["rooms"]
    for code in codes:
        click.echo(f"Admitted {rooms[code]['name'] if code in rooms else 'a room'} ({code})")
    for room in left:
        click.echo(f"Still waiting: {room['name']} ({room['code']}, {room['kind']})")


@hub.command()
@click.argument("file", type=Path)
@state_option
def backup(file: Path, state: Path) -> None:
    """Copy this hub's identity into FILE. Keep it secret: whoever has it can pose as the hub."""
    from banwu.box.hub.admission.identity import back_up_identity

    click.echo(f"Saved the identity {back_up_identity(state, file).id}. Keep the file secret")


@hub.command()
@click.argument("file", type=Path)
@state_option
def restore(file: Path, state: Path) -> None:
    """Give this hub the identity in the backup FILE. The box may be running."""
    from banwu.box.hub.admission.identity import restore_identity
    from banwu.box.state.folder import make_state_dir

    make_state_dir(state)
    identity = restore_identity(state, file)
    click.echo(f"This hub's id is now {identity.id}. If its rooms wait, run `banwu hub admit --all`")


@hub.command("recovery-code")
@state_option
def recovery_code(state: Path) -> None:
    """In a room, print the secret code that `banwu hub recover` asks for."""
    from banwu.box.hub.admission.membership import membership_file

    code = membership_file(state).load().recovery_code
    if not code:
        raise click.ClickException("no hub has admitted this box: run the command in one of the rooms")
    click.echo(code)


@hub.command()
@state_option
def recover(state: Path) -> None:
    """On a hub whose identity is lost, admit all its rooms again.

    It asks for the code that `banwu hub recovery-code` prints in any one of them.
    """
    from banwu.box.system.client import ask_box

    _waiting(state)
    code = click.prompt("Recovery code", err=True)  # an argument would be kept in the shell's history and sudo's log
    count = ask_box(state, None, f"{ADMISSION}/recovery", "POST", {"code": code})["rooms"]
    click.echo(f"Rooms that know the code, and are being admitted: {count}")


@hub.command()
@state_option
def leave(state: Path) -> None:
    """Make this room forget its hub, so that it asks to be admitted as a new room. The box may be running."""
    from banwu.box.hub.admission.membership import forget_hub

    forget_hub(state)
    click.echo("This box has forgotten its hub")


def _waiting(state: Path) -> Any:
    from banwu.box.system.client import ask_box
    from banwu.errors import BanwuError
    from banwu.messages import Message

    report = ask_box(state, None, ADMISSION)
    if report is None:
        refusal = Message("not_a_hub")
        raise BanwuError(f"{refusal}. {refusal.fix('en')}")
    return report
