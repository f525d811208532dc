"""Options that the box's commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from banwu.box.decisions.live_settings import LiveSettings


def settings_of(state: Path, config: Path | None) -> "LiveSettings":
    """Those of the box that `--state` and `--config` name, whether or not it is running."""
    from banwu.box.decisions.live_settings import LiveSettings
    from banwu.box.state.settings_file import settings_in_use

    return LiveSettings(settings_in_use(state, config), state)


def _state(_context: click.Context, _option: click.Parameter, given: Path | None) -> Path:
    from banwu.box.state.folder import default_state_dir

    return (given or default_state_dir()).absolute()


state_option = click.option(
    "--state",
    type=Path,
    metavar="DIR",
    callback=_state,
    help="Where the catalogue, labels and settings are kept.  [default: $BANWU_STATE, or your state folder]",
)
config_option = click.option(
    "--config",
    type=Path,
    metavar="FILE",
    envvar="BANWU_CONFIG",
    help="The settings file.  [default: $BANWU_CONFIG, or banwu.toml in the state folder]",
)
zmq_option = click.option("--zmq", metavar="ENDPOINT", help="For frames.  [default: tcp://127.0.0.1:8771]")
