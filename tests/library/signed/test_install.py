import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from banwu.errors import BanwuError, FileError
from banwu.library.signed import manifest
from banwu.library.signed.manifest import MANIFEST, PackFile, Sealed
from banwu.library.signed.refusal import PackRefusal
from tests.signing import Studio, moves, read_files, write_files

OLD, NEW = moves("wave", "clap", "摇摆"), moves("wave", "摇摆", "hits/spin")


@pytest.fixture
def refused(shelf, studio):
    """A box with serial 5, which must be left as it was to the byte."""
    shelf.install(studio.sign(5, OLD))

    def refused(address, reason, cause, **options):
        before = read_files(shelf.folder), sorted(shelf.folder.rglob("*"))
        with pytest.raises(PackRefusal, match=cause) as caught:
            shelf.install(address, **options)
        assert caught.value.reason == reason
        assert (read_files(shelf.folder), sorted(shelf.folder.rglob("*"))) == before

    return refused


def resealed(pack, **changes):
    fields = msgspec.msgpack.decode((pack / MANIFEST).read_bytes()) | changes
    kept = {name: value for name, value in fields.items() if value is not None}
    return write_files(pack, {MANIFEST: msgspec.msgpack.encode(kept)})


@pytest.mark.parametrize("suffix", ["", ".banwupack", ".ZIP"])
def test_only_what_changed_is_fetched_and_the_pack_before_is_kept(shelf, studio, suffix):
    assert shelf.install(studio.sign(1, OLD, suffix=suffix)).fetched == 3
    assert shelf.install(studio.sign(2, NEW, suffix=suffix)).fetched == 1
    assert shelf.installed() == NEW
    assert shelf.rollback().title == "spring #1"
    assert shelf.installed() == OLD
    with pytest.raises(BanwuError, match="no earlier pack"):
        shelf.rollback()


def test_the_first_pack_rolls_back_to_the_starter_moves(shelf, studio):
    shelf.install(studio.sign(1, OLD))
    assert shelf.rollback().title == "starter"


def test_a_renamed_file_is_not_fetched_and_only_two_packs_stay(shelf, studio):
    for serial in (1, 2, 3):
        installed = shelf.install(studio.sign(serial, {f"{serial}.toml": b"# same", f"b/{serial}.toml": b"# same"}))
    assert installed.fetched == 0
    assert len([path for path in shelf.folder.iterdir() if path.is_dir()]) == 2


def test_installing_again_keeps_the_way_back_and_repairs_damage(shelf, studio):
    shelf.install(studio.sign(1, OLD))
    release = shelf.install(pack := studio.sign(2, NEW)).release
    (shelf.moves(release) / "hits/spin.toml").write_bytes(b"rot")
    with pytest.raises(FileError, match=r"spin\.toml: is damaged"):
        shelf.verify(release)
    assert shelf.install(pack).fetched == 1
    assert shelf.installed() == NEW
    assert shelf.record().previous.serial == 1


def test_a_damaged_file_is_neither_reused_nor_rolled_back_to(shelf, studio):
    old = shelf.install(studio.sign(1, OLD)).release
    (shelf.moves(old) / "wave.toml").write_bytes(b"rot")
    shelf.install(studio.sign(2, NEW))
    with pytest.raises(FileError, match="is damaged"):
        shelf.rollback()
    assert shelf.installed() == NEW


def test_a_folder_zipped_by_finder_installs_and_its_stray_members_go_nowhere(shelf, studio, tmp_path):
    with zipfile.ZipFile(tmp_path / "pack.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"__MACOSX/春/._{MANIFEST}", b"\0\5\x16\7")
        archive.writestr("../stray.toml", b"")
        for name, content in read_files(studio.sign(1, NEW)).items():
            archive.writestr(f"春/{name}", content)
    shelf.install(tmp_path / "pack.zip")
    assert shelf.installed() == NEW
    assert not list(tmp_path.rglob("stray.toml"))


def test_two_installs_at_once_take_turns(shelf, studio):
    pack = studio.sign(1, OLD)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(installed.fetched for installed in pool.map(shelf.install, [pack, pack])) == [0, 3]


def test_a_missing_signature_is_refused(refused, studio, tmp_path):
    refused(write_files(tmp_path / "plain", NEW), "unsigned", "no signature")
    refused(resealed(studio.sign(6, NEW), signature=None), "unsigned", "no signature")


def test_a_stranger_is_refused_even_under_a_trusted_name(refused, studio, tmp_path):
    stranger = Studio(tmp_path, "stranger")
    refused(stranger.sign(6, NEW), "untrusted", stranger.key.id)
    refused(resealed(stranger.sign(6, NEW), key=studio.key.public), "altered", "after it was signed")


@pytest.mark.parametrize("change", [bytes.upper, lambda text: text[:-1], lambda text: text + b"\n", None])
def test_an_altered_or_missing_file_is_refused_by_name(refused, studio, change):
    file = (pack := studio.sign(6, NEW)) / PackFile.of("", NEW["hits/spin.toml"]).address
    file.write_bytes(change(file.read_bytes())) if change else file.unlink()
    refused(pack, "altered", r"hits/spin\.toml")


def test_a_half_copied_archive_is_refused(refused, studio):
    pack = studio.sign(6, NEW, suffix=".banwupack")
    pack.write_bytes(pack.read_bytes()[:-100])
    refused(pack, "altered", "not copied to the end")


def test_an_older_or_reused_serial_is_refused_even_after_a_rollback(refused, shelf, studio):
    refused(studio.sign(4, NEW), "older", "spring #4 is older than spring #5")
    refused(studio.sign(5, NEW), "older", "another pack with the serial")
    shelf.install(seventh := studio.sign(7, NEW))
    shelf.rollback()
    refused(studio.sign(6, NEW), "older", "#7")
    assert shelf.install(seventh).fetched == 0


def test_a_newer_format_is_refused_whatever_its_fields(refused, studio):
    refused(resealed(studio.sign(6, NEW), format=2, body=None, signature=[1]), "newer", "format 2")


@pytest.mark.parametrize("path", ["../a.toml", "/a.toml", "a/../../a.toml", "..\\a.toml", "", "a//b", "a\0", "a" * 256])
def test_a_path_that_escapes_is_refused_whoever_signed_it(refused, studio, path):
    refused(studio.sign_unchecked(6, PackFile.of(path, b"")), "path", "leaves the pack")


def test_a_path_cannot_be_two_things(refused, studio):
    for second in ("a", "a/b.toml"):
        refused(studio.sign_unchecked(6, PackFile.of("a", b""), PackFile.of(second, b"")), "path", "twice")


@pytest.mark.parametrize(
    ("files", "size"), [(1, manifest.LARGEST_FILE + 1), (65, manifest.LARGEST_FILE), (manifest.MOST_FILES + 1, 0)]
)
def test_a_size_past_a_limit_is_refused_from_the_manifest_alone(refused, studio, files, size):
    entries = (PackFile(f"{number}.clip", size, bytes(32)) for number in range(files))
    refused(studio.sign_unchecked(6, *entries), "size", "limit")


def test_too_little_disk_is_refused(refused, studio, tmp_path):
    refused(studio.sign(6, NEW), "disk", "too little disk", reserve=shutil.disk_usage(tmp_path).total)


def test_a_pack_that_fails_its_trial_is_refused(refused, studio):
    refused(studio.sign(6, NEW), "trial", "does not dance: division", trial=lambda release: 1 / 0)


def test_no_change_to_a_manifest_or_an_archive_gives_another_pack(shelf, studio, tmp_path):
    archive = studio.sign(1, NEW, suffix=".zip").read_bytes()
    sealed = (studio.sign(1, NEW) / MANIFEST).read_bytes()

    @given(st.data(), st.integers(1, 255))
    def check(data, flip):
        def flipped(content):
            at = data.draw(st.integers(0, len(content) - 1))
            return content[:at] + bytes([content[at] ^ flip]) + content[at + 1 :]

        with pytest.raises(PackRefusal):
            Sealed.from_bytes(flipped(sealed), "").verify([studio.key], "")
        try:
            shelf.install(write_files(tmp_path, {"bent.zip": flipped(archive)}) / "bent.zip")
        except PackRefusal:
            return
        assert shelf.installed() == NEW

    check()


@pytest.mark.parametrize(("content", "cause"), [(b'{"format": 2}', "newer banwu"), (b"\0\0", "is damaged")])
def test_a_record_that_cannot_be_understood_is_left_alone(shelf, studio, content, cause):
    shelf.record_file.write_bytes(content)
    with pytest.raises(FileError, match=cause):
        shelf.install(studio.sign(1, OLD))
    assert shelf.record_file.read_bytes() == content
