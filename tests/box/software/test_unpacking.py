"""Root trusts nothing that lies in the box's folder."""

import os

import pytest

from banwu.box.software import held
from banwu.box.software.held import take_in
from banwu.box.software.refusal import SoftwareRefusal
from banwu.box.software.unpacking import unpack_release
from tests.box.software.releases import HeadOffice, build_deb


@pytest.fixture
def place(office, state):
    return take_in(state, office.release("9.0.0")).path


def refusal_of(state, version="9.0.0"):
    with pytest.raises(SoftwareRefusal) as refused:
        unpack_release(state, version, False, state.parent / "work")
    return refused.value.code


def test_the_packages_come_out_as_they_were_signed(office, state, tmp_path):
    needed = build_deb(office.folder, "1.0", "libneeded")
    take_in(state, office.release("9.0.0", needed))
    unpack_release(state, "9.0.0", False, tmp_path / "work")
    assert sorted(path.name for path in (tmp_path / "work").iterdir()) == ["banwu.deb", "libneeded.deb"]
    assert (tmp_path / "work/libneeded.deb").read_bytes() == needed.read_bytes()


def test_a_release_that_was_swapped_after_it_was_taken_in_is_refused(office, state, place, tmp_path):
    HeadOffice(tmp_path, "stranger").release("9.0.0").replace(place)
    assert refusal_of(state) == "software_untrusted"
    office.release("0.2.0").replace(place)
    assert refusal_of(state) == "software_damaged"
    office.release("9.0.0", architecture="riscv64").replace(place)
    assert refusal_of(state) == "software_architecture"
    place.unlink()
    os.mkfifo(place)
    assert refusal_of(state) == "software_damaged"


def test_root_too_goes_backwards_only_when_asked(state, place):
    assert refusal_of(state, "0.0.1") == "software_older"


def test_too_little_disk_is_refused_before_anything_is_written(state, place, monkeypatch):
    monkeypatch.setattr(held, "RESERVE", 1e18)
    assert refusal_of(state) == "software_disk"
    assert not (state.parent / "work").exists()
