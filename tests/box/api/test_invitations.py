from banwu.box.api.access import invitations
from banwu.box.api.access.invitations import Invitation, Invitations


def test_a_code_that_no_longer_works_is_known_as_used_or_as_expired(monkeypatch):
    codes = Invitations()
    used = codes.offer(Invitation(None))
    assert codes.state_of(used) == "open"
    assert codes.take(used)
    monkeypatch.setattr(invitations, "PAIRING_SECONDS", 0)
    old = codes.offer(Invitation(None))
    assert [codes.take(code) for code in (used, old, "wrong")] == [None] * 3
    assert [codes.state_of(code) for code in (used, old, "wrong")] == ["used", "expired", "unknown"]
