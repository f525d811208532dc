from pathlib import Path

import click

from banwu.cli.options.box import config_option, state_option


@click.command()
@state_option
@config_option
@click.option("--songs", multiple=True, metavar="DIR", type=Path, help="[default: the folders that the box last used]")
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="[default: where the box last listened]")
def doctor(state: Path, config: Path | None, songs: tuple[Path, ...], port: int | None) -> None:
    """Find what is wrong with this box, and say what to do. It exits 1 if anything is."""
    from banwu.box.system.doctor import examine

    told = set()
    for subject, problems in examine(state, config, songs, port):
        fresh = [problem for problem in problems if problem not in told]
        click.echo(f"{click.style('PROBLEM', 'red') if fresh else click.style('ok     ', 'green')}  {subject}")
        for problem in fresh:
            click.echo(f"         {problem.what}\n         → {problem.fix}")
        told.update(problems)
    raise SystemExit(1 if told else 0)
