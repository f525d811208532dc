"""Who has the stage: a player while its song can be read, and otherwise the ear."""

import math
from dataclasses import replace
from typing import Protocol

from banwu.box.live.scene import Scene, scene_of
from banwu.box.live.show import Playback, Show

HANDOVER = 2.0  # seconds after a player's song for which the ear waits, since it takes a while to notice a silence


class ShowByEar(Protocol):
    show: Show

    def scene_at(self, clock: float) -> Scene: ...


class OnStage:
    def __init__(self, players: Show, ear: ShowByEar) -> None:
        self._players, self._ear = players, ear
        self._ear_waits_until = -math.inf
        self._shown_by_ear: object = None
        self._changes_by_ear = 0

    def next_scene(self, clock: float) -> Scene:
        """For the frame loop alone. The revision rises with every change of song or dance, whoever made it."""
        players_scene = scene_of(self._players.now_playing, clock)
        if self._player_holds(players_scene):
            self._ear_waits_until = clock + HANDOVER
        scene = self._chosen(players_scene, clock)
        shown_by_ear = (scene.by_ear, scene.revision) if scene.by_ear else None
        if shown_by_ear != self._shown_by_ear:
            self._shown_by_ear = shown_by_ear
            self._changes_by_ear += 1
        return replace(scene, revision=players_scene.revision + self._changes_by_ear)

    def scene_at(self, clock: float) -> Scene:
        return self._chosen(scene_of(self._players.now_playing, clock), clock)

    def playback(self, clock: float) -> Playback:
        scene = self.scene_at(clock)
        if scene.by_ear == "known":
            return self._ear.show.playback()
        if scene.by_ear == "live":
            return Playback(song=None, mode=scene.mode, position=0.0, playing=True, rate=1.0, error=None)
        return self._players.playback()

    def is_preparing(self) -> bool:
        return self._players.is_preparing() or self._ear.show.is_preparing()

    def refresh(self) -> None:
        """Follow a change of settings, labels or takes."""
        self._players.refresh()
        self._ear.show.refresh()

    def tick(self) -> None:
        self._players.tick()
        self._ear.show.tick()

    def _chosen(self, players_scene: Scene, clock: float) -> Scene:
        if self._player_holds(players_scene) or clock < self._ear_waits_until:
            return players_scene
        heard = self._ear.scene_at(clock)
        return heard if heard.by_ear else players_scene

    def _player_holds(self, scene: Scene) -> bool:
        """A song that cannot be read is left to the ear, unless its name forbids dancing."""
        cannot_be_read = scene.mode == "failed" or not scene.song
        return self._players.now_playing.resting if cannot_be_read else scene.mode != "idle"
