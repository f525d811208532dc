"""A room and its hub merge each other's records, a page at a time, and send only what the other has not had."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from banwu.box.decisions.fields import ROOMS_OWN, check_forms
from banwu.box.decisions.records import SETTING, Record, StoredRecord, Word, encoded
from banwu.box.decisions.store import Store
from banwu.box.decisions.table import FORMAT, PAGE_RECORDS, RecordTable

Serial = Annotated[int, Meta(ge=0, lt=1 << 62)]
Records = Annotated[list[Record], Meta(max_length=PAGE_RECORDS)]
PROGRESS = "hub"  # the note in which a room keeps its `ExchangeProgress`


class Offer(Struct, frozen=True, kw_only=True):
    """From a room to its hub."""

    format: int = FORMAT
    records: Records = []
    after: Serial = 0  # the last of the hub's rows that the room has had
    receipt: Word = ""  # from the hub's last answer


class Answer(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    start_again: bool = False  # the hub has lost rows since its receipt, so both sides send everything once more
    records: Records = []
    last: Serial = 0  # the next offer's `after`
    more: bool = False
    receipt: Word = ""


class ExchangeProgress(Struct, frozen=True):
    sent: int = 0  # the last of the room's rows that the hub has had
    fetched: int = 0
    receipt: str = ""


class _Unsent(NamedTuple):
    progress: ExchangeProgress
    page: list[StoredRecord]
    own_receipt: str


def shared(records: Iterable[Record]) -> list[Record]:
    """The records that a hub or an export hands on."""
    return [record.bare() for record in records if not (record.kind == SETTING and record.subject in ROOMS_OWN)]


def answer(store: Store, offer: Offer) -> Answer:
    """The hub's side."""
    check_forms(offer.records)
    records = shared(offer.records)

    def work(table: RecordTable) -> Answer:
        if not table.honours(offer.receipt):
            return Answer(start_again=True)
        table.add(records)
        page = table.page_after(offer.after)
        last = page[-1].serial if page else offer.after
        return Answer(records=shared(page), last=last, more=last < table.revision(), receipt=table.receipt())

    return store.write(work) if records else store.read(work, Answer(start_again=bool(offer.receipt)))


def exchange(store: Store, ask_hub: Callable[[Offer], Answer]) -> None:
    """The room's side. It may be cut off anywhere, and carries on from there the next time."""
    more = True
    while more:
        unsent = store.write(_unsent)
        progress = unsent.progress
        for_venue = shared(row for row in unsent.page if not (row.kind == SETTING and row.own))
        reply = ask_hub(Offer(records=for_venue, after=progress.fetched, receipt=progress.receipt))
        check_forms(reply.records)
        more = store.write(partial(_take_in, unsent=unsent, reply=reply))


def has_unsent(store: Store) -> bool:
    """Whether a room has stored anything since its last exchange."""
    return store.read(lambda table: _progress(table).sent < table.revision(), False)


def _progress(table: RecordTable) -> ExchangeProgress:
    try:
        return msgspec.json.decode(table.note(PROGRESS), type=ExchangeProgress)
    except msgspec.DecodeError:  # there is none yet
        return ExchangeProgress()


def _unsent(table: RecordTable) -> _Unsent:
    progress = _progress(table)
    return _Unsent(progress, table.page_after(progress.sent), table.receipt())


def _take_in(table: RecordTable, unsent: _Unsent, reply: Answer) -> bool:
    """Return whether either side has more to send."""
    rebuilt_meanwhile = not table.honours(unsent.own_receipt) or _progress(table) != unsent.progress
    if reply.start_again or rebuilt_meanwhile:
        table.keep_note(PROGRESS, "")
        return True
    sent = unsent.page[-1].serial if unsent.page else unsent.progress.sent
    all_sent = sent == table.revision()
    table.add(reply.records)
    if all_sent:  # what has just come from the hub need not go back to it
        sent = table.revision()
    table.keep_note(PROGRESS, encoded(ExchangeProgress(sent, reply.last, reply.receipt)))
    return reply.more or not all_sent
