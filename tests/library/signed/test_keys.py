import pytest

from banwu.errors import BanwuError, FileError
from banwu.library.signed.keys import generate_key, read_private_key, read_public_key
from banwu.library.signed.manifest import LARGEST_SERIAL
from banwu.library.signed.refusal import PackRefusal
from tests.signing import Studio, moves

PACK = moves("wave")


def test_a_private_key_is_its_owners_alone_and_is_never_overwritten(tmp_path):
    key = generate_key(tmp_path / "总部.key")
    assert (tmp_path / "总部.key").stat().st_mode & 0o077 == 0
    with pytest.raises(FileError, match="never overwritten"):
        generate_key(tmp_path / "总部.key")
    assert read_public_key(tmp_path / "总部.pub") == key


def test_a_locked_key_needs_its_passphrase(tmp_path):
    key = generate_key(tmp_path / "a.key", "芝麻")
    assert read_private_key(tmp_path / "a.key", lambda: "芝麻").public_key().public_bytes_raw() == key.public
    with pytest.raises(FileError, match="passphrase"):
        read_private_key(tmp_path / "a.key", lambda: "sesame")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_key_that_was_mailed_and_saved_again_is_the_same_key(studio, encoding):
    text = "公钥如下，请查收：\n" + studio.pub.read_text()
    studio.pub.write_bytes(text.replace("\n", " \r\n\r\n  ").encode(encoding))
    assert read_public_key(studio.pub) == studio.key


def test_the_wrong_half_of_a_key_is_named(studio):
    with pytest.raises(FileError, match="is a private key"):
        read_public_key(studio.pub.with_suffix(".key"))
    with pytest.raises(FileError, match="not an Ed25519 private key"):
        read_private_key(studio.pub)


def test_a_retired_key_is_out_for_good_and_takes_its_serials_with_it(shelf, studio, tmp_path):
    shelf.trust((heir := Studio(tmp_path, "heir")).key)
    shelf.install(stolen := studio.sign(LARGEST_SERIAL, PACK))
    with pytest.raises(PackRefusal, match="older"):
        shelf.install(heir.sign(1, PACK))
    shelf.retire("studio")
    shelf.install(heir.sign(1, PACK))
    for attempt in (lambda: shelf.install(stolen), shelf.rollback, lambda: shelf.trust(studio.key)):
        with pytest.raises(BanwuError, match="retired"):
            attempt()


def test_packs_hand_a_box_over_to_a_new_key(shelf, studio, tmp_path):
    heir = Studio(tmp_path, "heir")
    with pytest.raises(BanwuError, match="cannot retire the key that signs it"):
        studio.sign(1, PACK, retire=(studio.key,))
    shelf.install(studio.sign(1, PACK, trust=(heir.key,)))
    shelf.install(heir.sign(2, PACK, retire=(studio.key,)))
    assert (shelf.record().trusted, shelf.record().retired) == ((heir.key,), (studio.key,))


def test_a_name_that_two_keys_share_retires_neither(shelf, tmp_path):
    shelf.trust(twin := Studio(tmp_path / "elsewhere").key)
    with pytest.raises(BanwuError, match="more than one"):
        shelf.retire("studio")
    assert shelf.retire(twin.id.upper()) == twin
