"""Rooms and hubs on loopback, over real TLS."""

import shutil
import socket
import ssl
import time
from contextlib import ExitStack

import httpx
import msgspec
import pytest
from click.testing import CliRunner

from banwu.box.api import rooms_port
from banwu.box.hub.admission import identity, register
from banwu.box.hub.admission.asking import Candidate, ask
from banwu.box.hub.admission.checks import admission_findings
from banwu.box.hub.admission.codes import hub_id
from banwu.box.hub.admission.membership import membership_file
from banwu.box.hub.admission.messages import ADMITTED, ROUTE, Application, Verdict
from banwu.box.hub.link import call, pinned_link
from banwu.box.state.config import HubConfig
from banwu.cli import main
from banwu.errors import BanwuError
from tests.box.hub.admission.sides import Room, admit, pattern, tls_hub, waiting_at
from tests.command_line import invoke
from tests.programs import free_port
from tests.running_box import PATIENCE, running_box, until
from tests.stored.samples import STORED_0_2


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def rooms(tmp_path, port):
    return [Room(tmp_path, name, f"127.0.0.1:{port}") for name in ("208", "贵宾厅")]


@pytest.fixture
def hub(tmp_path, port):
    with tls_hub(tmp_path / "hub", port) as running:
        yield running


@pytest.fixture
def orphans(tmp_path, port, rooms):
    """Rooms whose hub has been wiped, after a backup of its identity."""
    with tls_hub(tmp_path / "hub", port) as hub:
        admit(hub, *rooms)
    assert invoke("hub", "backup", tmp_path / "backup.pem", "--state", tmp_path / "hub").exit_code == 0
    shutil.rmtree(tmp_path / "hub")
    return rooms


def shut_out(hub, room):
    hub.devices.revoke(next(device.id for device in hub.devices.all() if device.name == room.name))


def test_a_room_waits_with_the_code_that_the_hub_shows_and_has_no_link_until_it_is_admitted(hub, rooms):
    room, other = rooms
    assert (room.join(), other.join()) == ("room_waiting", "room_waiting")
    code = room.code
    assert room.join() == "room_waiting"
    assert room.code == code == waiting_at(hub)["208"].code != other.code
    assert code in room.notices[-1].zh
    with pytest.raises(BanwuError, match="has not admitted"):
        room.link()
    hub.side.register.admit([code])
    assert (room.join(), other.join()) == (None, "room_waiting")
    assert room.get().content == pattern(100_001)
    with room.link().client() as client:
        assert client.post("/api/hub/echo", content=pattern(200_000)).content == pattern(200_000)
    assert [(device.name, device.role) for device in hub.devices.all()[1:]] == [("208", "room")]
    assert list(waiting_at(hub)) == ["贵宾厅"]


def test_a_code_that_no_room_shows_admits_nobody(hub, rooms):
    rooms[0].join()
    with pytest.raises(BanwuError, match="No waiting room has the code x"):
        hub.side.register.admit([rooms[0].code, "x"])
    assert rooms[0].join() == "room_waiting"


def test_the_tls_port_serves_only_the_rooms_routes_and_only_with_a_credential(hub, rooms):
    room = rooms[0]
    admit(hub, room)
    assert [room.get(route).status_code for route in ("/api/status", "/console", "/", "/openapi.json")] == [404] * 4
    address, certificate = room.membership.address, room.membership.certificate
    for secret, expected in (("", 401), ("wrong", 401), (hub.devices.add("phone", "operator")[1], 403)):
        with pinned_link(address, certificate, secret).client() as client:
            assert client.get("/api/hub/large").status_code == expected
    with pinned_link(address, certificate, "stranger").client() as client:
        assert client.post(ROUTE, content=bytes(5000)).status_code == 413


def test_a_room_that_is_shut_out_says_so_and_the_recovery_code_changes(hub, rooms):
    room, other = rooms
    admit(hub, *rooms)
    assert room.membership.recovery_code == other.membership.recovery_code
    shut_out(hub, room)
    assert room.get().status_code == 401
    assert (room.join(), other.join()) == ("room_revoked", None)
    assert room.membership.recovery_code != other.membership.recovery_code
    assert waiting_at(hub)["208"].kind == "revoked"
    assert list(hub.side.problems()) == []
    admit(hub, room)
    assert room.get().is_success


def test_another_hub_at_the_same_address_is_told_nothing_and_is_not_believed(tmp_path, port, orphans, monkeypatch):
    room = orphans[0]
    before, credential = room.membership, room.link().token

    def admit_anybody(_self, application, *_):
        return Verdict(state=ADMITTED, recovery_proof=application.recovery_proof)

    monkeypatch.setattr(register.Register, "answer", admit_anybody)
    with tls_hub(tmp_path / "other", port) as other:
        with room.link().client() as client, pytest.raises(BanwuError, match="does not answer"):
            call(client, "POST", "records", Verdict, content=b"labels")
        assert other.requests == []
        assert room.join() == "hub_identity_changed"
    assert room.membership == before
    ((path, headers, body),) = other.requests
    application = msgspec.msgpack.decode(body, type=Application)
    assert (path, application) == (ROUTE, Application(recovery_proof=application.recovery_proof))
    assert credential.encode() not in headers[b"authorization"]
    assert before.recovery_code.encode() not in body


def test_a_new_room_that_has_an_id_asks_no_other_hub(tmp_path, hub, port):
    url, id = f"127.0.0.1:{port}", hub.side.register.identity.id
    assert Room(tmp_path, "208", url, "AAAA-BBBB-CCCC-DDDD").join() == "hub_has_other_id"
    assert hub.requests == []
    admit(hub, Room(tmp_path, "208", url, id.lower().replace("-", "")))
    with pytest.raises(BanwuError, match="has not admitted"):
        Room(tmp_path, "208", url, "AAAA-BBBB-CCCC-DDDD").link()


def test_a_wiped_hub_with_its_identity_restored_tells_its_own_rooms_from_new_ones(tmp_path, port, orphans):
    with tls_hub(tmp_path / "hub", port) as hub:
        assert orphans[0].join() == "hub_identity_changed"
        assert invoke("hub", "restore", tmp_path / "backup.pem", "--state", tmp_path / "hub").exit_code == 0
        hub.side.follow_identity()
        notices = len(orphans[0].notices)
        assert {room.join() for room in [*orphans, Room(tmp_path, "guest", f"127.0.0.1:{port}")]} == {"room_waiting"}
        kinds = {name: room.kind for name, room in waiting_at(hub).items()}
        assert kinds == {"208": "returning", "贵宾厅": "returning", "guest": "new"}
        admit(hub, *orphans)
        assert orphans[0].get().is_success
        assert len(orphans[0].notices) == notices  # its guests have seen nothing


def test_one_rooms_recovery_code_brings_all_rooms_to_a_hub_with_a_new_identity(tmp_path, port, orphans):
    code = invoke("hub", "recovery-code", "--state", orphans[0].state).output
    with tls_hub(tmp_path / "hub", port) as hub:
        guest = Room(tmp_path, "guest", f"127.0.0.1:{port}")
        assert [room.join() for room in [*orphans, guest]] == ["hub_identity_changed"] * 2 + ["room_waiting"]
        for wrong in ("", "AAAA-BBBB-CCCC-DDDD"):
            with pytest.raises(BanwuError, match="knows this recovery code"):
                hub.side.register.recover(wrong)
        assert hub.side.register.recover(code.lower().replace("-", " ")) == 2
        assert [room.join() for room in [*orphans, guest]] == [None, None, "room_waiting"]
        assert all(room.get().is_success for room in orphans)
        assert orphans[0].membership.recovery_code != code.strip()


@pytest.mark.parametrize(("shuts_out", "expected"), [(False, "room_waiting"), (True, "hub_identity_changed")])
def test_a_room_that_was_off_during_a_recovery_needs_a_tap_or_after_a_revocation_the_code(
    tmp_path, port, orphans, shuts_out, expected
):
    early, late = orphans
    with tls_hub(tmp_path / "hub", port) as hub:
        early.join()
        hub.side.register.recover(early.membership.recovery_code)
        assert early.join() is None
        if shuts_out:
            shut_out(hub, early)
    with tls_hub(tmp_path / "hub", port) as hub:
        assert late.join() == expected
        assert [room.kind for room in waiting_at(hub).values()] == ([] if shuts_out else ["returning"])


def test_a_room_follows_its_hub_to_another_given_address(tmp_path, port, rooms):
    with tls_hub(tmp_path / "hub", port) as hub:
        admit(hub, rooms[0])
    assert rooms[0].join() == "hub_not_found"
    with tls_hub(tmp_path / "hub") as hub:
        room = Room(tmp_path, "208", f"localhost:{hub.port}")
        assert room.join() is None
        assert room.get().is_success


def test_a_room_that_has_left_is_a_new_one(hub, rooms):
    admit(hub, rooms[0])
    assert invoke("hub", "leave", "--state", rooms[0].state).exit_code == 0
    assert rooms[0].join() == "room_waiting"
    assert waiting_at(hub)["208"].kind == "new"


def test_a_room_shows_the_hubs_new_code_after_the_hub_has_restarted(tmp_path, port, rooms):
    room = rooms[0]
    with tls_hub(tmp_path / "hub", port):
        room.join()
    with tls_hub(tmp_path / "hub", port) as hub:
        assert room.join() == "room_waiting"
        assert room.code == waiting_at(hub)["208"].code


def test_an_answer_that_is_too_long_counts_as_none(hub, monkeypatch):
    class Wordy(Verdict, frozen=True):
        more: bytes = b""

    candidate = Candidate(("127.0.0.1", hub.port), hub.side.register.identity.certificate)
    for size, expected in ((100, Verdict()), (10_000, None)):
        monkeypatch.setattr(register.Register, "answer", lambda *_, size=size: Wordy(more=bytes(size)))
        assert ask(candidate, "x" * 32, Application()) == expected


def test_silent_connections_end_each_other_and_not_a_rooms(hub, rooms, monkeypatch):
    admit(hub, rooms[0])
    monkeypatch.setattr(rooms_port, "MOST_STRANGERS", 4)
    with rooms[0].link().client() as client, ExitStack() as stack:
        stream = client.get("/api/hub/large").extensions["network_stream"]
        silent = [stack.enter_context(socket.create_connection(("127.0.0.1", hub.port), PATIENCE)) for _ in range(7)]
        began = time.monotonic()
        assert [each.recv(1) for each in silent[:3]] == [b""] * 3
        assert time.monotonic() - began < rooms_port.HANDSHAKE_SECONDS - 1  # so it was no time-out that ended them
        assert client.get("/api/hub/large").extensions["network_stream"] is stream
        assert rooms[1].join() == "room_waiting"


def test_plain_http_and_old_tls_get_no_answer(hub):
    with pytest.raises(httpx.TransportError):
        httpx.post(f"http://127.0.0.1:{hub.port}{ROUTE}", trust_env=False)
    old = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    old.check_hostname, old.maximum_version = False, ssl.TLSVersion.TLSv1_2
    old.load_verify_locations(cadata=hub.side.register.identity.certificate)
    with pytest.raises(httpx.TransportError):
        httpx.post(f"https://127.0.0.1:{hub.port}{ROUTE}", verify=old, trust_env=False)


def test_secrets_are_their_owners_alone(tmp_path, orphans, hub):
    files = [tmp_path / "backup.pem", *orphans[0].state.iterdir(), *(tmp_path / "hub").glob("hub-*")]
    assert {path.name: path.stat().st_mode & 0o777 for path in files} == dict.fromkeys(
        ["backup.pem", "hub-membership.json", "hub-recovery.json", identity.FILE_NAME], 0o600
    )
    assert orphans[0].link().token not in repr(orphans[0].link())


def test_the_doctor_names_the_hub_and_says_what_is_missing(tmp_path, hub, rooms):
    room, other = rooms
    admit(hub, room)
    id, serving = hub.side.register.identity.id, HubConfig(url="", token="", poll_seconds=60, serve=True)
    assert list(admission_findings(tmp_path / "hub", serving)) == [(f"this hub's identity: {id}", [])]
    assert list(admission_findings(room.state, room.config)) == [(f"admission: by the hub {id}, last at 127.0.0.1", [])]
    (tmp_path / "hub" / identity.FILE_NAME).write_text("")
    findings = [*admission_findings(other.state, other.config), *admission_findings(tmp_path / "hub", serving)]
    assert [problem.explanation.code for _, (problem,) in findings] == ["room_not_admitted", "hub_identity_failing"]


def test_a_stored_hub_knows_a_stored_room_by_its_credential_and_without_it(tmp_path):
    shutil.copytree(STORED_0_2 / "admission", tmp_path, dirs_exist_ok=True)
    with tls_hub(tmp_path / "hub") as hub:
        room = Room(tmp_path, "208", f"127.0.0.1:{hub.port}")
        stored = room.membership
        membership_file(room.state).save(msgspec.structs.replace(stored, address=("127.0.0.1", hub.port)))
        assert room.get().is_success
        assert room.join() is None
        assert room.membership.recovery_code == stored.recovery_code
        hub.devices.file.path.unlink()
        assert room.join() == "room_waiting"
        assert waiting_at(hub)["208"].kind == "returning"


def test_commands_recover_a_running_hub_and_admit_all_takes_no_stranger_with_returning_rooms(tmp_path, port, orphans):
    (tmp_path / "songs").mkdir()
    (early, late), guest = orphans, Room(tmp_path, "guest", f"127.0.0.1:{port}")
    with running_box(tmp_path, settings=f"[hub]\nserve = true\nhost = '127.0.0.1'\nport = {port}") as hub:
        until(lambda: early.join() == "hub_identity_changed")
        assert "another identity: 1" in invoke("hub", "waiting", "--state", hub.state).output
        typed = early.membership.recovery_code
        assert CliRunner().invoke(main, ["hub", "recover", "--state", str(hub.state)], input=typed).exit_code == 0
        assert early.join() is None
        invoke("hub", "restore", tmp_path / "backup.pem", "--state", hub.state)
        until(lambda: hub.get("/api/admission")["hub_id"] == hub_id(late.membership.certificate))
        assert late.join() == guest.join() == "room_waiting"
        assert "Still waiting: guest" in invoke("hub", "admit", "--all", "--state", hub.state).output
        assert (late.join(), guest.join()) == (None, "room_waiting")
