"""The players that the settings name. An adapter follows its player until the connection is lost."""

from collections.abc import Callable, Iterator

from banwu.box.players.follower import Follower
from banwu.box.state.config import PlayerConfig

Adapter = Callable[[str, Follower], None]  # it is given the player's address


def configured_players(config: PlayerConfig) -> Iterator[tuple[str, Adapter]]:
    """Each one's address and adapter. Only those in use are imported, since the daemon's memory is limited."""
    if config.mpv:
        from banwu.box.players.mpv import follow_mpv

        yield config.mpv, follow_mpv
    if config.pikaraoke:
        from banwu.box.players.pikaraoke import follow_pikaraoke

        yield config.pikaraoke, follow_pikaraoke
