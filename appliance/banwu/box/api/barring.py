"""Why a song is not danced, for the routes that show or change that."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import Depends

from banwu.box.api.dependencies import CatalogueDep, DanceRequestsDep, JobsDep, SettingsDep, StateFolder
from banwu.box.ear.learning.learnt_file import is_learnt
from banwu.box.live.never_dance import entries_in_names
from banwu.box.songs.titles import Song
from banwu.box.workers.process import TasksOf

if TYPE_CHECKING:
    from banwu.box.ear.barred import copies
else:
    copies = TasksOf("banwu.box.ear.barred.copies")

BarredBy = Literal["name", "sound", "id"]


@dataclass(frozen=True)
class Bars:
    settings: SettingsDep
    catalogue: CatalogueDep
    requests: DanceRequestsDep
    jobs: JobsDep
    state: StateFolder

    def own_ids(self, song: Song) -> frozenset[str]:
        return frozenset({song.id, *self.requests.decided(song.id).aliases})

    def reason(self, song: Song) -> BarredBy | None:
        """The song's own id comes last, since taking that off `never_dance` would not lift the others."""
        entries = self.settings.in_force.never_dance
        if not entries:
            return None
        if entries_in_names(song, entries, self.catalogue.tags_of(song.id)):
            return "name"
        own_ids = self.own_ids(song)
        may_be_a_copy = is_learnt(song.path) and not own_ids.issuperset(entries)
        if may_be_a_copy and self.jobs.ask(copies.is_barred_copy, self.state, song.path, own_ids).result():
            return "sound"
        return "id" if self.requests.is_barred(song) else None


BarsDep = Annotated[Bars, Depends()]
