import json
from pathlib import Path
from typing import Any

import click

from banwu.cli.options.box import state_option
from banwu.cli.rollout_lines import box_lines, summary
from banwu.cli.room_lines import printable

now_option = click.option("--now", "hurried", is_flag=True, help="Also do what `banwu upgrade now` does.")


@click.group()
def upgrade() -> None:
    """Take a hub and its rooms, or a lone box, to a release that it holds. The box must be running."""


@upgrade.command()
@click.argument("version", required=False)
@now_option
@state_option
def start(version: str | None, hurried: bool, state: Path) -> None:
    """Roll out VERSION, or the newest release. Each box waits for 15 idle minutes, and one room goes first."""
    report = _post(state, "start", {"version": version})
    _show(_post(state, "now") if hurried else report)


@upgrade.command()
@click.argument("version")
@now_option
@state_option
def back(version: str, hurried: bool, state: Path) -> None:
    """Roll out an earlier release, in the same way."""
    report = _post(state, "back", {"version": version})
    _show(_post(state, "now") if hurried else report)


@upgrade.command()
@state_option
def now(state: Path) -> None:
    """Wait for 20 idle seconds, and not for 15 minutes. That lasts an hour, or until the hub restarts."""
    _show(_post(state, "now"))


@upgrade.command()
@state_option
def stop(state: Path) -> None:
    """Let no further box begin to install."""
    _show(_post(state, "stop"))


@upgrade.command()
@click.option("--json", "as_json", is_flag=True, help="Print what GET /api/upgrade gives.")
@state_option
def status(as_json: bool, state: Path) -> None:
    """Show the releases that the box holds, and how each box stands in the latest rollout."""
    from banwu.box.system.client import ask_box

    report = ask_box(state, None, "/api/upgrade")
    if as_json:
        click.echo(json.dumps(report, ensure_ascii=False))
    else:
        click.echo(f"Releases held: {', '.join(each['version'] for each in report['releases']) or 'none'}")
        _show(report)


def _post(state: Path, action: str, body: object = None) -> Any:
    from banwu.box.system.client import ask_box

    return ask_box(state, None, f"/api/upgrade/{action}", "POST", body)


def _show(report: dict[str, Any]) -> None:
    rollout = report["rollout"]
    if not rollout:
        click.echo("No rollout has been started")
        return
    lines = [f"Rollout {summary(rollout)}", *box_lines(rollout)]
    if rollout["problem"]:
        lines += [rollout["problem"]["what"], rollout["problem"]["fix"]]
    for line in lines:
        click.echo(printable(line))
