"""What happens when a stick is mounted: install its pack, take its release in, show the result and write the report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path

from banwu.box.packs.install import install_pack, outcome_of, own_store
from banwu.box.packs.stick import words
from banwu.box.packs.stick.notices import ScreenNotices
from banwu.box.packs.stick.releases import TakenReleases, find_releases, has_rooms, take_in_newest
from banwu.box.packs.stick.report import write_report
from banwu.errors import BanwuError, FileError
from banwu.library.signed.finding import find_packs
from banwu.library.signed.install import AdmittedPack, InstallPhase, InstallResult, Progress, admit
from banwu.library.signed.refusal import PackRefusal, Reason
from banwu.library.signed.sources import open_source
from banwu.library.signed.store import Release


@dataclass
class StickUpdate:
    """What came of one stick."""

    installs: list[InstallResult] = field(default_factory=list)
    passed_over: list[BanwuError] = field(default_factory=list)
    failure: BanwuError | None = None  # of its pack
    releases: TakenReleases = field(default_factory=TakenReleases)

    @property
    def succeeded(self) -> bool:
        return not self.failure and not self.releases.refusals

    @property
    def details(self) -> list[str]:
        errors = [self.failure, *self.passed_over] if self.failure else self.passed_over
        return [*map(outcome_of, self.installs), *map(str, errors), *self.releases.details]

    @property
    def verdict(self) -> words.Words:
        of_pack = [self._pack_verdict] if self.failure or self.installs else []
        return reduce(words.Words.then, [*of_pack, *self.releases.verdicts])

    @property
    def _pack_verdict(self) -> words.Words:
        if self.failure:
            reason = words.REASONS[self.failure.reason] if isinstance(self.failure, PackRefusal) else words.OTHER_REASON
            return words.REFUSED.of(**reason._asdict())
        return (words.INSTALLED if self.changed else words.ALREADY).of(pack=self.installs[-1].release.title)

    @property
    def changed(self) -> bool:
        return any(each.release != each.before or each.fetched for each in self.installs)


def update_from_stick(stick: Path, state: Path, config: Path | None) -> StickUpdate | None:
    """A stick with no pack and no release is a guest's: nothing is shown, and nothing is written to it."""
    packs, releases = find_packs(stick), find_releases(stick)
    if not packs and not releases:
        return None
    update = StickUpdate()
    with ScreenNotices(state, words.READING) as notices:

        def progress(release: Release, phase: InstallPhase, done: float) -> None:
            notices.working(words.PHASES[phase].of(pack=release.title), None if phase == "trying" else done)

        try:
            if packs:
                _install_newest(packs, state, progress, update)
        except BanwuError as error:
            update.failure = error
        if releases:
            notices.working(words.TAKING_RELEASE)
            update.releases = take_in_newest(releases, state, has_rooms(state, config))
        notices.working(words.REPORTING)
        verdict = update.verdict
        try:
            write_report(stick, state, config, [*verdict, *update.details])
        except FileError as error:
            verdict = verdict.then(words.NO_REPORT)
            update.passed_over.append(error)
    already_pulled_out = _is_refusal(update.failure, "interrupted")
    last_words = update.verdict if already_pulled_out else verdict.then(words.PULL_OUT)
    notices.result(last_words, succeeded=update.succeeded)
    return update


def _install_newest(packs: Sequence[Path], state: Path, progress: Progress, update: StickUpdate) -> None:
    installed_serial = 0
    while True:
        admitted, update.passed_over = _admit_all(packs, state)  # each install may change which keys are trusted
        pack = _next_to_install(admitted, installed_serial)
        if pack is None:
            break
        update.installs.append(install_pack(state, pack, progress))
        installed_serial = admitted[pack].release.serial
    if update.changed:
        return
    # "Already has it" must not hide that the pack which the technician came with was refused.
    faults = [error for error in update.passed_over if not _is_refusal(error, "older")]
    if not faults and not update.installs:  # the stick holds only older packs
        faults = list(update.passed_over)
    if faults:
        update.passed_over.remove(faults[0])
        raise faults[0]


def _next_to_install(admitted: dict[Path, AdmittedPack], installed_serial: int) -> Path | None:
    """Packs that change keys go first, in order, since the newest may be signed by a key that one of them brings."""
    newer = [path for path, pack in admitted.items() if pack.release.serial > installed_serial]
    newer.sort(key=lambda path: admitted[path].release.serial)
    for path in newer:
        manifest = admitted[path].manifest
        if manifest.trust or manifest.retire:
            return path
    return newer[-1] if newer else None


def _is_refusal(error: BanwuError | None, reason: Reason) -> bool:
    return isinstance(error, PackRefusal) and error.reason == reason


def _admit_all(packs: Sequence[Path], state: Path) -> tuple[dict[Path, AdmittedPack], list[BanwuError]]:
    record = own_store(state).record()
    admitted = {}
    refusals: list[BanwuError] = []
    for pack in packs:
        try:
            with open_source(pack, state) as source:
                admitted[pack] = admit(source, record)
        except PackRefusal as refusal:
            refusals.append(refusal)
    return admitted, refusals
