import os
import stat
from pathlib import Path

import click


@click.command()
@click.argument("answers", type=Path)
@click.option("--check", is_flag=True, help="Say what would change, and change nothing.")
def setup(answers: Path, check: bool) -> None:
    """Set an installed box up from a file of ANSWERS: its room, songs, player, hub and keys."""
    from banwu.box.system.provisioning.answers import read_answers
    from banwu.box.system.provisioning.changes import apply, work_out
    from banwu.box.system.provisioning.machine import Machine

    given, machine = read_answers(answers), Machine()
    if os.geteuid() != 0:
        raise click.ClickException("the answers are well written; to set the box up, run this as root")
    changes = work_out(given, machine)
    troubles = [] if check else apply(changes, machine)
    lines = [f"{'To do' if check else 'Done'}: {line}" for line in changes.summary(machine)]
    click.echo(click.format_filename("\n".join(lines)) or "The box is already set up so")
    for folder in changes.absent:
        click.echo(f"Warning: {click.format_filename(folder)} is not there. Once it is, run this again", err=True)
    for warning in changes.warnings:
        click.echo(f"Warning: {warning}", err=True)
    if given.has_secrets and answers.stat().st_mode & stat.S_IROTH:
        click.echo(f"Warning: anyone can read the secrets in {click.format_filename(answers)}: take it away", err=True)
    if troubles:
        raise click.ClickException(f"the answers are kept, but {'; '.join(troubles)}")
