"""The running box: its parts, put together."""

import sys
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Self

from banwu.box.catalogue.catalogue import Catalogue, Census
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.songs import Decided, decided_for
from banwu.box.live.frame_loop import FrameLoop
from banwu.box.live.show import Show
from banwu.box.packs.current import Pack, installed_pack
from banwu.box.songs.locator import Locator, Name
from banwu.box.songs.scan import SETTLE
from banwu.box.songs.titles import Song
from banwu.box.state.avatars import Avatars
from banwu.box.state.config import Config
from banwu.box.state.disk import clear_abandoned
from banwu.box.state.folder import make_state_dir, song_folders
from banwu.box.state.settings_file import SettingsFile
from banwu.box.system.ports import open_zeromq
from banwu.box.workers.background import LOOK, Background
from banwu.box.workers.cache import Cache
from banwu.box.workers.pool import WorkerPool
from banwu.box.workers.process import Task, once
from banwu.box.workers.requests import DanceRequest
from banwu.errors import BanwuError, FileError
from banwu.motion.track import Track
from banwu.stage.vmc import VMCPublisher

SWITCH = 0.001  # seconds for which another thread may keep the frame loop from the interpreter
CENSUS_SHARE = 0.02  # of the time that counting the library may take, however often it is asked for


class Box:
    """Within `with`, it publishes frames and prepares songs. `start_background_work` adds all the rest."""

    def __init__(self, state: Path, settings: SettingsFile, config: Config, demo: bool, move_on: bool) -> None:
        """`move_on` takes a free port in place of a busy one."""
        make_state_dir(state)
        self.state, self.settings_file, self.config, self.demo = state, settings, config, demo
        self.live = LiveSettings(settings, state)
        self.live.refresh()
        self.store, self.avatars = self.live.store, Avatars(state)
        self.cache = Cache(state / "cache", config.library.cache_mb * 1e6)
        self.pool = WorkerPool(Catalogue(state), config.library.patience_seconds)
        self.show = Show(self.pool, lambda: self.live.settings, self.request_for)
        self._move_on = move_on
        self._named: tuple[object, Song | None] = None, None
        self._followed: object = None
        self._counted: object = ()
        self._census, self._count_after = Census(), 0.0

    def __enter__(self) -> Self:
        sys.setswitchinterval(SWITCH)
        with ExitStack() as stack:
            vmc = VMCPublisher(self.config.network.vmc)
            stack.callback(vmc.close)
            zeromq = open_zeromq(self.config.network, self.state, self._move_on)
            stack.callback(zeromq.close)
            idle = once(None, Task[[], Track]("banwu.choreo.previews", "idle"))  # compiling it takes 40 MB
            self.frame_loop = FrameLoop(idle, lambda: self.show.now_playing, lambda: self.live.settings, zeromq, vmc)
            for part in (self.frame_loop, self.pool):
                part.start()
                stack.callback(part.close)
            # Only now is a song folder touched: a dead share can make even that wait.
            self.catalogue = Catalogue(self.state, song_folders(self.config.folders))
            self.catalogue.file.refuse_newer()
            self.locator = Locator(self.catalogue, self.config.player.prefixes)
            self.background = Background(self.state, self.config, self.live, self.catalogue, self.pool)
            stack.callback(self.background.close)
            self.background.repeat("show", "", self._keep_up, LOOK)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def start_background_work(self) -> None:
        self.settings_file.lay_out()
        for folder in (self.state, self.state / "avatars"):
            clear_abandoned(folder)
        self.background.start(settle=0 if self.demo else SETTLE)
        player = self.config.player
        if player.mpv:
            from banwu.box.players.mpv import follow_mpv

            self.background.repeat("player", player.mpv, partial(follow_mpv, self, player.mpv), LOOK)
        if player.pikaraoke:
            from banwu.box.players.pikaraoke import follow_pikaraoke

            self.background.repeat("player", player.pikaraoke, partial(follow_pikaraoke, self, player.pikaraoke), LOOK)

    def decided(self, song: str) -> Decided:
        aliases: list[str] = []
        with suppress(FileError):
            if recording := self.catalogue.recording_of(song):
                aliases = [recording, *self.catalogue.songs_of(recording)]
        return decided_for(self.store, song, aliases)

    def request_for(self, song: Song) -> DanceRequest:
        decided = Decided(song.id)
        with suppress(FileError):  # the song still dances, and `_keep_up` reports the trouble
            decided = self.decided(song.id)
        settings, pack = self.live.settings, self.pack()
        # Aliases come to light when a song is heard. Where none can matter, that is no reason for another dance.
        aliases = decided.aliases if pack else tuple(id for id in decided.aliases if id in settings.never_dance)
        return DanceRequest(
            song, settings.brief(decided.take, song.id, aliases), decided.labels, pack, self.state, self.cache
        )

    def pack(self) -> Pack | None:
        """The installed moves. Where their record cannot be read, the starter moves dance."""
        with suppress(FileError):
            return installed_pack(self.state)
        return None

    def playing(self, name: Name) -> Song:
        """The song that a player says is on. Its file is looked at once, not at every report."""
        given, song = self._named
        now_on = self.show.playback()
        if given != name.given or not (song and now_on.song) or song.id != now_on.song.id or now_on.mode == "idle":
            try:
                song = self.locator.locate(name)
            except BanwuError:
                self.show.stop()  # whatever the player has moved on to, it is not the last song
                raise
            self._named = name.given, song
        return song

    def census(self) -> Census:
        if (started := time.monotonic()) >= self._count_after and (
            stamp := self.catalogue.file.stamp()
        ) != self._counted:
            self._census, self._counted = self.catalogue.census(), stamp
            self._count_after = started + (time.monotonic() - started) / CENSUS_SHARE
        return self._census

    def _keep_up(self) -> None:
        """Follow what people and other programs have changed on the disk."""
        self.live.refresh()
        self.show.tick()
        decided = None
        try:
            decided = self.store.receipt()
        finally:
            if (followed := (self.live.settings, self.pack(), decided)) != self._followed:
                self._followed = followed
                self.show.refresh()
        if self.pool.version or self.pool.trouble:
            self.catalogue.keep_note("hearing", self.pool.wait_for_version())
