import os
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from banwu.errors import FileError

if TYPE_CHECKING:
    from banwu.box.system.provisioning.checking import Findings

MOST_ERRORS_SHOWN = 50


@click.command()
@click.argument("files", metavar="ANSWERS...", nargs=-1, required=True, type=Path)
@click.option("--check", is_flag=True, help="Check files or spreadsheets on any machine, and change nothing.")
@click.option("--out", metavar="DIR", type=Path, help="Make every room's answers file from a spreadsheet.")
def setup(files: tuple[Path, ...], check: bool, out: Path | None) -> None:
    """Set an installed box up from a file of ANSWERS: its room, songs, player, hub and keys.

    As root on a box, --check also says what one file would change.
    """
    from banwu.box.system.provisioning.machine import Machine
    from banwu.box.system.provisioning.room_sheet import is_sheet

    is_one_box = len(files) == 1 and not is_sheet(files[0])
    if out and (len(files) > 1 or is_one_box):
        raise click.UsageError("--out takes one spreadsheet, as .csv or .xlsx.")
    if not (is_one_box or check or out):
        raise click.UsageError(
            "A box is set up from one answers file. To make those from a spreadsheet, add --out DIR."
        )
    is_root_on_a_box = os.geteuid() == 0 and Machine().settings.exists()
    if is_one_box and (is_root_on_a_box or not check):
        _set_up(files[0], check)
        return
    findings = _checked(files)
    if out and not check:
        _write(findings, out)
    for line in findings.unchecked:
        click.echo(f"Not checked here: {click.format_filename(line)}")


def _set_up(path: Path, check: bool) -> None:
    from banwu.box.system.provisioning.answers import read_answers
    from banwu.box.system.provisioning.changes import apply, work_out
    from banwu.box.system.provisioning.machine import Machine

    machine = Machine()
    try:
        answers = read_answers(path)
        if os.geteuid() != 0:
            raise click.ClickException("the answers are well written; to set the box up, run this as root")
        changes = work_out(answers, machine)
    except FileError as error:
        _fail([error])
    troubles = [] if check else apply(changes, machine)
    lines = [f"{'To do' if check else 'Done'}: {line}" for line in changes.summary(machine)]
    click.echo(click.format_filename("\n".join(lines)) or "The box is already set up so")
    for folder in changes.absent:
        _warn(f"{folder} is not there. Once it is, run this again")
    for warning in changes.warnings:
        _warn(warning)
    if answers.has_secrets and _anyone_can_read(path):
        _warn(f"anyone can read the secrets in {path}: take it away")
    if troubles:
        raise click.ClickException(f"the answers are kept, but {'; '.join(troubles)}")


def _checked(files: Sequence[Path]) -> "Findings":
    from banwu.box.system.provisioning.checking import check_anywhere

    findings = check_anywhere(files)
    if findings.wrong:
        _fail(findings.wrong)
    for warning in findings.warnings:
        _warn(warning)
    count = len(findings.boxes)
    click.echo(f"The answers for {count} {'box' if count == 1 else 'boxes'} are well written")
    return findings


def _write(findings: "Findings", folder: Path) -> None:
    from banwu.box.system.provisioning.room_files import write_room_files

    assert findings.files
    left_over = write_room_files(findings.files, folder)
    paths = [folder / name for name in findings.files.texts]
    for path in paths:
        click.echo(f"Wrote {click.format_filename(path)}")
    for path in left_over:
        _warn(f"{path} is for a room that the spreadsheet no longer has")
    if any(answers.has_secrets for answers in findings.boxes) and any(map(_anyone_can_read, paths)):
        _warn(f"the disk of {folder} cannot keep files private, and these hold passwords: look after it")


def _anyone_can_read(path: Path) -> bool:
    return bool(path.stat().st_mode & stat.S_IROTH)


def _warn(text: str) -> None:
    click.echo(f"Warning: {click.format_filename(text)}", err=True)


def _fail(errors: Sequence[FileError]) -> NoReturn:
    from banwu.box.system.provisioning.written import WrongAnswer

    for error in errors[:MOST_ERRORS_SHOWN]:
        text = error.explained() if isinstance(error, WrongAnswer) else str(error)
        click.echo(f"Error: {click.format_filename(text)}", err=True)
    if len(errors) > MOST_ERRORS_SHOWN:
        click.echo(f"Error: and {len(errors) - MOST_ERRORS_SHOWN} more", err=True)
    raise SystemExit(1)
