import os
from pathlib import Path

import click

from banwu.cli.options.box import config_option, state_option


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@state_option
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Songs at once.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on Dask, whose workers see the songs at the same paths.")
@click.option("--retry-failed", is_flag=True, help="Try again the songs that have failed before.")
@config_option
def precompute(
    folders: tuple[Path, ...],
    state: Path,
    jobs: int | None,
    scheduler: str | None,
    retry_failed: bool,
    config: Path | None,
) -> None:
    """Hear every song ahead of time. It carries on where it was stopped, and exits 1 if a song fails."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from banwu.box.catalogue.catalogue import Catalogue
    from banwu.box.decisions.store import Store
    from banwu.box.songs.scan import scan
    from banwu.box.songs.titles import readable
    from banwu.box.state.folder import make_state_dir, song_folders
    from banwu.box.state.settings_file import SettingsFile
    from banwu.box.upkeep.twins import label_all_twins
    from banwu.box.workers.cluster import workers_for
    from banwu.box.workers.pool import Priority
    from banwu.box.workers.precompute import Precompute
    from banwu.box.workers.song_jobs import START_SECONDS
    from banwu.box.workers.task_names import tasks

    library = SettingsFile(state, config).config.library
    make_state_dir(state)
    catalogue, failed = Catalogue(state, song_folders(folders)), 0
    bar = Progress(
        *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), speed_estimate_period=300
    )
    with workers_for(jobs, scheduler) as (pool, submit, at_once), bar:
        # A worker starts while the folders are scanned, and then stays for the songs.
        version = pool.submit(Priority.PRECOMPUTE, lambda worker: worker.call(START_SECONDS, tasks.version))
        task = bar.add_task("Looking for songs", total=None)
        copying = sum(scan(catalogue, folder, library.read_mb_per_second) for folder in catalogue.folders)
        catalogue.keep_note("hearing", version.result())
        if retry_failed:
            catalogue.forget_failures()
        bar.update(task, description="Hearing", total=catalogue.count_unheard() + catalogue.count_unidentified())
        work = Precompute(catalogue, version.result(), library.patience_seconds, library.read_mb_per_second)
        for song, error in work.run(submit, at_once):
            bar.advance(task)
            if error:
                failed += 1
            warnings = [each for found in catalogue.find("path", os.fsencode(song.path)) for each in found.warnings]
            for cause in [error] if error else warnings:
                line = f"{readable(song.path)}: {cause}"
                bar.console.print(line, markup=False, highlight=False, emoji=False, soft_wrap=True)
    label_all_twins(catalogue, Store(state))
    census = catalogue.census()
    if not census.songs and not copying:
        raise click.ClickException(f"{', '.join(map(readable, folders))}: holds no songs")
    summary = f"{census.songs} songs: {census.heard} heard, {census.failed} failed"
    if copying:
        summary += f", {copying} still being copied"
    click.echo(summary)
    raise SystemExit(1 if failed else 0)
