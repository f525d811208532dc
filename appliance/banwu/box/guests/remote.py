"""What the guests' phones see of the room, and what each of their taps does."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from msgspec import Struct

from banwu.box.guests.choices import LIVE, Choices
from banwu.box.guests.parties import Parties
from banwu.box.live.frame_loop import FrameLoop
from banwu.box.live.on_stage import OnStage
from banwu.box.live.scene import Scene
from banwu.box.problems import Monitor
from banwu.box.state.avatars import Avatars
from banwu.box.upkeep.chores import Chore
from banwu.choreo.celebration import Occasion
from banwu.errors import BanwuError
from banwu.file_names import readable
from banwu.stage.pages import built_in_avatars
from banwu.stage.wire import Billing, Mode
from banwu.terms import STYLES, GuestControl, Style

FOLLOW_EVERY = 0.1  # seconds between looks at what the party wants


class NotOffered(BanwuError):
    """The venue does not let guests have this control, style or avatar."""


class NotNow(BanwuError):
    """The tap was meant for another song, or the dancers are resting."""


class AddedAvatar(Struct, frozen=True):
    id: str
    name: str


class Room(Struct, frozen=True):
    """All that a guest may know."""

    name: str
    controls: list[GuestControl]
    mode: Mode
    song: Billing | None  # music that is danced live has the id "live", and no title
    may_celebrate: bool
    dancing: bool
    dancers: int
    avatar: str
    added_avatars: list[AddedAvatar]
    style: Literal["auto", Style]
    styles: list[Style]


class Remote:
    """A tap only notes a choice. A chore passes the choices on, so no phone ever waits for the show or holds it up."""

    def __init__(
        self, room_name: str, parties: Parties, on_stage: OnStage, frame_loop: FrameLoop, avatars: Avatars
    ) -> None:
        self.parties, self.avatars = parties, avatars
        self._room_name, self._on_stage, self._frame_loop = room_name, on_stage, frame_loop
        self._built_in = built_in_avatars()
        self._added: list[AddedAvatar] = []
        self._followed = Choices()

    def room(self) -> Room:
        venue, wanted, scene = self.parties.venue(), self.parties.current().wanted, self._scene()
        settings, song = wanted.settings(venue), _song_in(scene)
        return Room(
            name=self._room_name,
            controls=[control for control, offered in venue.guest_controls.items() if offered],
            mode=scene.mode,
            song=song,
            may_celebrate=scene.is_festive(self.parties.settings().dancing),
            dancing=settings.dancing,
            dancers=settings.dancers,
            avatar=settings.avatar,
            added_avatars=self._added if venue.guest_controls["avatar"] else [],
            style=wanted.styles.get(song.id, "auto") if song else "auto",
            styles=[style for style in STYLES if venue.styles[style]],
        )

    def switch(self, code: str, on: bool) -> None:
        self._tap(code, "dancing", on, lambda choices: replace(choices, dancing=on))

    def choose_dancers(self, code: str, count: int) -> None:
        self._tap(code, "dancers", count, lambda choices: replace(choices, dancers=count))

    def choose_avatar(self, code: str, avatar: str) -> None:
        if not self.offers_avatar(avatar):
            raise NotOffered("there is no such avatar")
        self._tap(code, "avatar", avatar, lambda choices: replace(choices, avatar=avatar))

    def choose_style(self, code: str, song: str, style: Style | None) -> None:
        """None goes back to the style that the venue would dance."""
        self._check_is_on(song)

        def choose(choices: Choices) -> Choices:
            if style and not self.parties.venue().styles[style]:
                raise NotOffered("the venue has switched this style off")
            return choices.with_style(song, style)

        self._tap(code, "style", style or "auto", choose)

    def another_take(self, code: str, song: str) -> None:
        self._check_is_on(song)
        if song == LIVE:
            raise NotNow("music that is danced live has no takes")
        self._tap(code, "take", None, lambda choices: choices.with_another_take(song))

    def celebrate(self, code: str, occasion: Occasion) -> None:
        if not self._scene().is_festive(self.parties.settings().dancing):
            raise NotNow("the dancers are resting")
        self._tap(code, occasion, None, lambda choices: choices)
        self._frame_loop.celebrating.ask(occasion)

    def offers_avatar(self, avatar: str) -> bool:
        return avatar in self._built_in or any(added.id == avatar for added in self._added)

    def chores(self) -> list[Chore]:
        return [
            Chore("party", self._follow_party, Monitor("party_failing"), every=FOLLOW_EVERY),
            Chore("party's avatars", self._list_avatars, Monitor("party_failing")),
        ]

    def _tap(
        self, code: str, control: GuestControl, value: bool | int | str | None, choose: Callable[[Choices], Choices]
    ) -> None:
        def choose_if_offered(choices: Choices) -> Choices:
            if not self.parties.venue().guest_controls[control]:
                raise NotOffered("the venue does not offer this control")
            return choose(choices)

        self.parties.tap(code, choose_if_offered)
        if not self._scene().barred:
            self._frame_loop.show_tap(control, value)

    def _check_is_on(self, song: str) -> None:
        playing = _song_in(self._scene())
        if not playing or playing.id != song:
            raise NotNow("that song is not on")

    def _scene(self) -> Scene:
        return self._on_stage.scene_at(time.monotonic())

    def _follow_party(self) -> None:
        self._hand_on_live_style()
        # A dance that is being made is let finish. If each choice overtook the last, none would ever reach the stage.
        in_force = self.parties.take_up_choices(may_replan=not self._on_stage.is_preparing())
        if in_force != self._followed:
            self._on_stage.refresh()
            self._followed = in_force

    def _hand_on_live_style(self) -> None:
        """A style for live music ends with that music, or goes on with the song that it is recognised as."""
        scene, party = self._scene(), self.parties.current()
        if scene.by_ear == "live" or LIVE not in party.wanted.styles | party.in_force.styles:
            return
        recognised = scene.song if scene.by_ear == "known" else None

        def handed_on(choices: Choices) -> Choices:
            style, rest = choices.styles.get(LIVE), choices.with_style(LIVE, None)
            return rest.with_style(recognised.id, style) if recognised and style else rest

        self.parties.amend(handed_on)

    def _list_avatars(self) -> None:
        self._added = [AddedAvatar(avatar.id, avatar.name) for avatar in self.avatars.all()]

        def without_removed(choices: Choices) -> Choices:
            was_removed = choices.avatar and not self.offers_avatar(choices.avatar)
            return replace(choices, avatar=None) if was_removed else choices

        self.parties.amend(without_removed)


def _song_in(scene: Scene) -> Billing | None:
    if scene.by_ear == "live":
        return Billing(LIVE, "", "")
    if not scene.song or scene.mode in ("idle", "failed"):
        return None
    return Billing(scene.song.id, readable(scene.song.title), readable(scene.song.artist))
