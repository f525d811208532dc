"""Every message between boxes, as release 0.2 sends it, and as a later release may."""

import httpx
import msgspec
import pytest
from msgspec import Struct, inspect

from banwu.box.decisions.exchange import Answer, Offer
from banwu.box.hub.admission.messages import Application, Verdict
from banwu.box.hub.files.messages import Piece, ShelfList
from banwu.box.hub.files.shelf import Shelf
from banwu.box.hub.holdings import Holdings
from banwu.box.hub.learnt.messages import LearntUpload, Played
from banwu.box.hub.link import call
from banwu.box.hub.messages import Page, Versioned, decode
from banwu.box.hub.songs.messages import ChangePage, FoundSong, NumberEntry, SongEntry
from banwu.box.rollout import messages as rollout
from banwu.box.songs.locator import Name
from banwu.box.venue import orders
from banwu.box.venue.messages import Call, News
from banwu.errors import BanwuError
from tests.box.hub.light_hub import light_hub
from tests.stored.samples import STORED_0_2

KINDS = {
    "offer": Offer,
    "answer": Answer,
    "page": Page,
    "holdings": Holdings,
    "changes": ChangePage,
    "song": SongEntry,
    "number": NumberEntry,
    "song name": Name,
    "found song": FoundSong,
    "learnt song": LearntUpload,
    "played": Played,
    "shelf": ShelfList,
    "piece": Piece,
    "application": Application,
    "verdict": Verdict,
    "call": Call,
    "news": News,
}
TOPICS = {
    "settings order": orders.ORDER,
    "room state": orders.STATE,
    "requests": orders.REQUESTS,
    "replies": orders.REPLIES,
    "rollout order": rollout.ORDER,
    "rollout progress": rollout.PROGRESS,
}
SAMPLES = msgspec.msgpack.decode((STORED_0_2 / "messages.msgpack").read_bytes())


def read(name, content):
    if name in TOPICS:
        return TOPICS[name].read({TOPICS[name].name: content, "a later topic": b"\xc1"})
    return decode(content, KINDS[name])


def as_known_to(sample, sent):
    """What a release that knows only the sample's fields takes from `sent`. It refuses an array of another length."""
    if isinstance(sample, dict):
        return {key: sample[key] if key == "format" else as_known_to(sample[key], sent[key]) for key in sample}
    if isinstance(sample, list):
        return [as_known_to(*pair) for pair in zip(sample, sent, strict=True)]
    return sent


def with_later_fields(value):
    if isinstance(value, Struct) and not value.__struct_config__.array_like:
        fields = {name: with_later_fields(each) for name, each in msgspec.structs.asdict(value).items()}
        return fields | {"added": {"later": [1.5, b"\xff", None]}}
    return [with_later_fields(each) for each in value] if isinstance(value, list | tuple) else value


def types_within(kind):
    yield kind
    for value in msgspec.structs.astuple(kind):
        for inner in value if isinstance(value, tuple) else [value]:
            if isinstance(inner, inspect.Type | inspect.Field):
                yield from types_within(inner)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_message_of_release_0_2_is_read_whole_and_is_still_sent_so_that_it_can_read_it(name):
    sample = msgspec.msgpack.decode(SAMPLES[name])
    sent = msgspec.msgpack.decode(msgspec.msgpack.encode(read(name, SAMPLES[name])))
    assert as_known_to(sample, sent) == sample


@pytest.mark.parametrize("name", SAMPLES)
def test_a_later_releases_fields_and_format_change_nothing_that_this_one_reads(name):
    message = read(name, SAMPLES[name])
    later = with_later_fields(message)
    if hasattr(message, "format"):
        later["format"], message = 3, msgspec.structs.replace(message, format=3)
    assert read(name, msgspec.msgpack.encode(later)) == message


@pytest.mark.parametrize("kind", [*KINDS.values(), *(topic.kind for topic in TOPICS.values())], ids=str)
def test_no_message_has_a_closed_list_of_words_so_a_later_code_or_stage_gets_through(kind):
    found = list(types_within(inspect.type_info(kind)))
    assert len(found) > 2
    assert not [each for each in found if isinstance(each, inspect.LiteralType | inspect.EnumType)]


def test_a_later_message_that_cannot_be_read_asks_for_an_upgrade():
    with pytest.raises(BanwuError, match="from a newer banwu: upgrade this one"):
        decode(msgspec.msgpack.encode({"format": 3, "last": "a cursor"}), Page)


def test_a_hub_passes_over_a_later_rooms_parameters_and_kinds_and_names_a_route_that_it_lacks():
    with light_hub(shelf=Shelf()) as hub, hub.link.client() as client:
        assert call(client, "GET", "shelf/backdrops", ShelfList, params={"since": 4}).files == []
        with pytest.raises(BanwuError, match="another release"):
            call(client, "GET", "weather", Versioned)
        assert call(client, "GET", "house", Versioned).format > 1  # which a room of release 0.1 understands


def test_a_hub_of_release_0_1_is_named_as_another_release():
    refusal = httpx.Response(422, json={"error": "kind: Input should be 'hearings' or 'sightings'", "code": "invalid"})
    old_hub = httpx.Client(base_url="http://hub.invalid", transport=httpx.MockTransport(lambda _: refusal))
    with pytest.raises(BanwuError, match="another release"):
        call(old_hub, "GET", "holdings", Holdings)
