"""Which releases a box takes in."""

import random
import zipfile

import msgspec
import pytest

from banwu.box.packs.install import own_store
from banwu.box.software import held
from banwu.box.software.held import held_release, held_releases, take_in
from banwu.box.software.keys import retire_key, trust_key
from banwu.box.software.refusal import SoftwareRefusal
from banwu.box.software.release import SEAL, open_release
from banwu.errors import BanwuError
from banwu.library.signed.keys import read_public_key
from tests.box.software.releases import HeadOffice, build_deb
from tests.stored.samples import STORED_0_2


def refusal_of(state, source, **options):
    with pytest.raises(SoftwareRefusal) as refused:
        take_in(state, source, **options)
    assert held_releases(state) == []
    assert refused.value.message.fix("zh")
    return refused.value.code


def rewritten(source, name, change):
    with zipfile.ZipFile(source) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    with zipfile.ZipFile(source, "w") as archive:
        for each, content in members.items():
            archive.writestr(each, change(content) if each == name else content)
    return source


def test_a_signed_release_is_kept_whole_with_the_packages_that_it_needs(office, state):
    source = office.release("9.0.0", build_deb(office.folder, "1:2.3-1", "libneeded", "all"))
    taken = take_in(state, source)
    assert held_release(state, "9.0.0") == taken
    assert taken.path.read_bytes() == source.read_bytes()
    with open_release(taken.path) as file:
        assert [package.name for package in file.release.packages] == ["banwu", "libneeded"]


def test_a_release_that_0_2_has_signed_is_taken(office, state):
    trust_key(read_public_key(STORED_0_2 / "software/office.pub"))
    assert take_in(state, STORED_0_2 / "software/banwu_0.2.1_arm64.banwurelease", for_rooms=True).version == "0.2.1"


def test_a_download_is_moved(office, state):
    source = office.release("9.0.0")
    assert take_in(state, source, move=True).path.exists()
    assert not source.exists()


def test_a_key_that_is_trusted_for_packs_signs_no_software(office, state, tmp_path):
    studio = HeadOffice(tmp_path, "studio")
    own_store(state).trust(studio.key)
    assert refusal_of(state, studio.release("9.0.0")) == "software_untrusted"


def test_a_retired_key_signs_no_software(office, state):
    retire_key("office")
    assert refusal_of(state, office.release("9.0.0")) == "software_untrusted"


@pytest.mark.parametrize("move", [False, True])
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("banwu.deb", lambda content: content[:-1] + b"x"),
        ("banwu.deb", lambda content: content + b"x"),
        (SEAL, lambda content: content.replace(b"9.0.0", b"9.0.1")),
    ],
)
def test_an_altered_release_is_refused(office, state, name, change, move):
    assert refusal_of(state, rewritten(office.release("9.0.0"), name, change), move=move) == "software_damaged"


def test_a_release_of_a_later_format_says_so(office, state):
    source = rewritten(office.release("9.0.0"), SEAL, lambda _: msgspec.json.encode({"format": 2}))
    assert refusal_of(state, source) == "software_newer_format"


def test_no_damage_gets_another_package_in(office, state):
    source, chance = office.release("9.0.0"), random.Random(1)
    whole, deb = source.read_bytes(), next(office.folder.glob("*.deb")).read_bytes()
    for _ in range(200):
        damaged = bytearray(whole[: chance.choice([len(whole), chance.randrange(300, len(whole))])])
        damaged[chance.randrange(-300, 300)] = chance.randrange(256)
        source.write_bytes(damaged)
        try:
            taken = take_in(state, source, move=True)
        except BanwuError:
            continue
        with open_release(taken.path) as file:
            assert b"".join(file.chunks(file.release.packages[0])) == deb


def test_only_a_hub_keeps_a_release_for_another_processor(office, state):
    source = office.release("9.0.0", architecture="riscv64")
    assert refusal_of(state, source) == "software_architecture"
    assert take_in(state, source, for_rooms=True) == held_release(state, "9.0.0", "riscv64")
    assert held_release(state, "9.0.0") is None


def test_a_release_does_not_take_the_last_of_the_disk(office, state, monkeypatch):
    monkeypatch.setattr(held, "RESERVE", 1e18)
    assert refusal_of(state, office.release("9.0.0")) == "software_disk"


def test_the_newest_releases_are_kept_and_so_is_the_one_just_taken(office, state):
    for version in ("9.9.0", "9.10.0", "9.2.0", "9.1.0"):
        take_in(state, office.release(version))
    assert [each.version for each in held_releases(state)] == ["9.10.0", "9.9.0", "9.1.0"]


def test_a_copy_that_has_gone_bad_is_replaced(office, state):
    source = office.release("9.0.0")
    rewritten(take_in(state, source).path, "banwu.deb", lambda _: b"rotten")
    assert take_in(state, source).path.read_bytes() == source.read_bytes()
