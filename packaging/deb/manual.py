"""Writes a man page for each command into the folder that is named, from the commands' own help."""

import sys
from importlib.metadata import version
from pathlib import Path

import click
from click_man.core import write_man_pages

from banwu.cli import main


def fill_in(command: click.Command) -> None:
    """click-man does not look for commands that load late, and cuts a summary at 45 characters."""
    command.short_help = command.get_short_help_str(limit=200)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            if found := command.get_command(context, name):
                fill_in(found)
                command.add_command(found)


if __name__ == "__main__":
    Path(folder := sys.argv[1]).mkdir(exist_ok=True)
    fill_in(main)
    write_man_pages("banwu", main, version=version("banwu"), target_dir=folder)
