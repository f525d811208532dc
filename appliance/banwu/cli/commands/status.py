import json
from datetime import timedelta
from pathlib import Path
from typing import Any

import click

from banwu.cli.options.box import state_option
from banwu.cli.rollout_lines import summary
from banwu.cli.room_lines import printable, room_lines

FAILURES_SHOWN, QUEUED_SHOWN = 5, 10


@click.command()
@state_option
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="[default: where the box last listened]")
@click.option("--json", "as_json", is_flag=True, help="Print what GET /api/status gives, or GET /api/rooms.")
@click.option("--rooms", is_flag=True, help="List this hub's rooms, the worst first.")
@click.option("--pair", is_flag=True, help="Print a QR code that lets one phone into the console.")
def status(state: Path, port: int | None, as_json: bool, rooms: bool, pair: bool) -> None:
    """Show what the running box is doing. It exits 1 if the box is not running."""
    from banwu.box.system.client import NotRunning, ask_box

    if rooms and pair:
        raise click.UsageError("give only one of --rooms and --pair")
    route = "/api/rooms" if rooms else "/api/status"
    try:
        answer = ask_box(state, port, "/api/pairing", "POST") if pair else ask_box(state, port, route)
    except NotRunning as error:
        raise click.ClickException(f"{error}: start it, or run `banwu doctor` to see why") from error
    if as_json:
        click.echo(json.dumps(answer, ensure_ascii=False))
    elif rooms:
        click.echo("\n".join(room_lines(answer["rooms"])))
    elif pair:
        import segno

        segno.make_qr(answer["url"]).terminal(compact=True)
        click.echo(f"{answer['url']}\nIt works once, within {answer['seconds'] // 60} minutes.")
    else:
        rows = _rows(answer)
        if answer["library"]["failed"]:
            failures = ask_box(state, port, f"/api/songs?state=failed&limit={FAILURES_SHOWN}")["songs"]
            rows += [("Failed", f"{song['path']}: {song['error']}") for song in failures]
        rows += [row for problem in answer["problems"] for row in (("PROBLEM", problem["what"]), ("", problem["fix"]))]
        for name, text in rows:
            click.echo(f"{name:<11}{printable(text)}")


def _rows(status: dict[str, Any]) -> list[tuple[str, str]]:
    health = status["health"]
    queue = [f"{entry['song']['title']} ({entry['state']})" for entry in status["queue"][:QUEUED_SHOWN]]
    rows = [
        ("Room", status["room"]),
        ("Box", f"banwu {status['version']}, up for {_span(status['uptime'])}, {health['memory_mb']} MB"),
        ("Rollout", summary(status["rollout"]) if status.get("rollout") else ""),
        ("Show", _show(status["playback"])),
        ("Listening", _listening(status.get("listening"))),
        ("Queue", ", ".join(queue) or "empty"),
        ("Frames", f"{health['fps']:.0f} a second on {health['zmq']} and {health['websockets']} WebSockets"),
        ("Library", _library(status["library"])),
        ("Moves", status["pack"]),
        ("Precompute", _precompute(status["precompute"])),
        ("Disk", f"{health['disk_free_mb']} MB free, {health['cache_mb']} MB in the cache"),
    ]
    return [(name, text) for name, text in rows if text]


def _show(playback: dict[str, Any]) -> str:
    text = playback["mode"]
    if playback["song"]:
        text += f": {playback['song']['title']}, at {_span(playback['position'])}"
    if playback["error"]:
        text += f" ({playback['error']})"
    return text


def _listening(listening: dict[str, Any] | None) -> str:
    if not listening:
        return ""
    from banwu.box.ear.input_meter import InputStatus  # it loads NumPy, which takes a twentieth of a second

    return f"{listening['mode']}: {InputStatus(**listening).summary()}"


def _library(library: dict[str, Any]) -> str:
    songs = "1 song" if library["songs"] == 1 else f"{library['songs']} songs"
    text = f"{songs}: {library['heard']} heard, {library['failed']} failed"
    return f"{text}, scanning" if library["scanning"] else text


def _precompute(progress: dict[str, Any]) -> str:
    left = progress["seconds_left"]
    return f"{progress['state']}, {_span(left)} left" if left else progress["state"]


def _span(seconds: float) -> str:
    return str(timedelta(seconds=round(max(seconds, 0))))
