"""From the moment that a stick is mounted to the moment that it may be pulled out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from banwu.box.packs.install import install_pack, outcome_of, own_store
from banwu.box.packs.stick import words
from banwu.box.packs.stick.notices import Television
from banwu.box.packs.stick.report import write_report
from banwu.errors import BanwuError, FileError
from banwu.library.signed.finding import find_packs
from banwu.library.signed.install import Installed, Offer, Progress, Step, admit
from banwu.library.signed.refusal import PackRefusal
from banwu.library.signed.sources import open_source
from banwu.library.signed.store import Release


@dataclass
class Errand:
    installs: list[Installed] = field(default_factory=list)
    passed_over: list[BanwuError] = field(default_factory=list)
    failure: BanwuError | None = None

    @property
    def details(self) -> list[str]:
        return [*map(outcome_of, self.installs), *map(str, filter(None, (self.failure, *self.passed_over)))]

    @property
    def verdict(self) -> words.Words:
        if self.failure:
            reason = words.REASONS[self.failure.reason] if isinstance(self.failure, PackRefusal) else words.OTHER_REASON
            return words.REFUSED.of(**reason._asdict())
        return (words.INSTALLED if self.changed else words.ALREADY).of(pack=self.installs[-1].release.title)

    @property
    def changed(self) -> bool:
        return any(each.release != each.before or each.fetched for each in self.installs)


def run_errand(stick: Path, state: Path, config: Path | None) -> Errand | None:
    """A stick with no pack is a guest's: nothing is shown, and nothing is written to it."""
    if not (packs := find_packs(stick)):
        return None
    errand = Errand()
    with Television(state, words.READING) as television:

        def progress(release: Release, step: Step, done: float) -> None:
            television.working(words.STEPS[step].of(pack=release.title), None if step == "trying" else done)

        try:
            _install_newest(packs, state, progress, errand)
        except BanwuError as error:
            errand.failure = error
        television.working(words.REPORTING)
        verdict = errand.verdict
        try:
            write_report(stick, state, config, [*verdict, *errand.details])
        except FileError as error:
            verdict = verdict.then(words.NO_REPORT)
            errand.passed_over.append(error)
    cut_short = (
        isinstance(errand.failure, PackRefusal) and errand.failure.reason == "interrupted"
    )  # so it is out already
    television.result(errand.verdict if cut_short else verdict.then(words.PULL_OUT), not errand.failure)
    return errand


def _install_newest(packs: Sequence[Path], state: Path, progress: Progress, errand: Errand) -> None:
    """Packs that change keys go first, in order, since the newest may be signed by a key that one of them brings."""
    done = 0
    while True:
        offers, errand.passed_over = _offers(packs, state)
        due = sorted(
            (pack for pack in offers if offers[pack].release.serial > done), key=lambda p: offers[p].release.serial
        )
        if not due:
            break
        pack = next((pack for pack in due if offers[pack].manifest.trust or offers[pack].manifest.retire), due[-1])
        errand.installs.append(install_pack(state, pack, progress))
        done = offers[pack].release.serial
    # "Already has it" must not hide that the pack which the technician came with was refused.
    faults = [error for error in errand.passed_over if not (isinstance(error, PackRefusal) and error.reason == "older")]
    if not errand.changed and (faults := faults or ([] if errand.installs else errand.passed_over)):
        errand.passed_over.remove(fault := faults[0])
        raise fault


def _offers(packs: Sequence[Path], state: Path) -> tuple[dict[Path, Offer], list[BanwuError]]:
    record, offers, refusals = own_store(state).record(), {}, list[BanwuError]()
    for pack in packs:
        try:
            with open_source(pack, state) as source:
                offers[pack] = admit(source, record)
        except PackRefusal as refusal:
            refusals.append(refusal)
    return offers, refusals
