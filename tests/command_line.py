"""The `banwu` command, in this process."""

import click
from click.testing import CliRunner

from banwu.cli import main


def invoke(*words):
    """A crash is raised, and not turned into an exit code."""
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def commands(command=main, name="banwu"):
    yield name, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in command.list_commands(context):
            yield from commands(command.get_command(context, word), f"{name} {word}")
