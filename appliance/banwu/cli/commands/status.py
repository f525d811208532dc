import json
from datetime import timedelta
from pathlib import Path
from typing import Any

import click

from banwu.cli.options.box import state_option

FAILURES_SHOWN = 5


@click.command()
@state_option
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="[default: where the box last listened]")
@click.option("--json", "as_json", is_flag=True, help="Print what GET /api/status gives.")
@click.option("--pair", is_flag=True, help="Print a QR code that lets one phone into the console.")
def status(state: Path, port: int | None, as_json: bool, pair: bool) -> None:
    """Show what the running box is doing. It exits 1 if the box is not running."""
    from banwu.box.system.client import NotRunning, ask_box

    try:
        answer = ask_box(state, port, "/api/pairing", "POST") if pair else ask_box(state, port, "/api/status")
    except NotRunning as error:
        raise click.ClickException(f"{error}: start it, or run `banwu doctor` to see why") from error
    if as_json:
        click.echo(json.dumps(answer, ensure_ascii=False))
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
            click.echo(f"{name:<11}" + "".join(sign if sign.isprintable() else " " for sign in text))


def _rows(status: dict[str, Any]) -> list[tuple[str, str]]:
    playback, library, work, health = (status[part] for part in ("playback", "library", "precompute", "health"))
    song = playback["song"] and f": {playback['song']['title']}, at {_span(playback['position'])}"
    return [
        *[("Room", status["room"])] * bool(status["room"]),
        ("Box", f"banwu {status['version']}, up for {_span(status['uptime'])}, {health['memory_mb']} MB"),
        ("Show", playback["mode"] + (song or "") + (f" ({playback['error']})" if playback["error"] else "")),
        (
            "Queue",
            ", ".join(f"{entry['song']['title']} ({entry['state']})" for entry in status["queue"][:10]) or "empty",
        ),
        ("Frames", f"{health['fps']:.0f} a second on {health['zmq']} and {health['websockets']} WebSockets"),
        (
            "Library",
            "{songs} song{s}: {heard} heard, {failed} failed".format(**library, s="s" * (library["songs"] != 1))
            + ", scanning" * library["scanning"],
        ),
        ("Moves", status["pack"]),
        ("Precompute", work["state"] + (f", {_span(work['seconds_left'])} left" if work["seconds_left"] else "")),
        ("Disk", f"{health['disk_free_mb']} MB free, {health['cache_mb']} MB in the cache"),
    ]


def _span(seconds: float) -> str:
    return str(timedelta(seconds=round(max(seconds, 0))))
