"""The `banwu` command."""

import importlib
import os
import pkgutil

import click

from banwu.cli import commands
from banwu.errors import BanwuError

# Before numpy loads: BLAS's threads only spin on work as small as ours, and a box has other uses for its cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


class _Banwu(click.Group):
    """Each module in `commands` holds the command of its own name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(importlib.import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BanwuError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:  # even asking whether a path exists can fail: a name too long, a closed folder
            if error.filename is None:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}") from error


@click.group(cls=_Banwu, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="banwu")
def main() -> None:
    """A backing dancer for karaoke boxes."""
