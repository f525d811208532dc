"""Each parser with its samples. A target reads a file and hands the result to the step that comes next."""

import csv
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from banwu import Brief, analyze, choreograph, export, load_dance
from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.decisions.live_settings import LiveSettings
from banwu.box.decisions.songs import decided_for, labelled_songs
from banwu.box.decisions.store import Store as Decisions
from banwu.box.decisions.store import merge_file
from banwu.box.ear.learning.learnt_file import load_learnt
from banwu.box.hub.admission.identity import restore_identity
from banwu.box.hub.bundle import import_bundle
from banwu.box.songs.label_sheet import import_labels
from banwu.box.songs.song_numbers import load_numbers
from banwu.box.state.avatars import Avatars
from banwu.box.state.config import PlayerConfig
from banwu.box.state.folder import song_folders
from banwu.box.state.settings_file import SettingsFile
from banwu.box.system.provisioning.answers import read_answers
from banwu.box.system.provisioning.changes import work_out
from banwu.box.system.provisioning.checking import check_anywhere
from banwu.box.system.provisioning.room_files import write_room_files
from banwu.errors import BanwuError, FileError
from banwu.importing.tags import read_bone_map, read_sheet, read_tags
from banwu.library.capture.importer import import_capture
from banwu.library.capture.request import Request
from banwu.library.clip_file import load_clip, save_clip
from banwu.library.generated import LibraryWithPhrases
from banwu.library.move import Pin
from banwu.library.pack import compile_file
from banwu.library.pin_file import decode_pin, save_pin
from banwu.library.signed.install import install
from banwu.library.signed.keys import PublicKey, generate_key, read_private_key, read_public_key
from banwu.library.signed.manifest import MANIFEST, SIGNED_AS, Sealed
from banwu.library.signed.sources import open_source
from banwu.library.signed.store import PackStore
from banwu.motion.formats.reading import read_captures
from banwu.motion.kinematics import forward
from banwu.music.album import tracks_of
from banwu.music.hearing.hear import Hearing
from banwu.music.karaoke.band import play
from banwu.music.karaoke.enclosed import enclosed_in
from banwu.music.karaoke.midi import read_score
from banwu.music.karaoke.score_pulse import score_pulse
from banwu.music.labels import Labels
from banwu.music.prints.songprint import Print
from banwu.stage import wire
from banwu.stage.timeline import timeline_of
from tests.box.made_up import image
from tests.fuzz.mutation import masked, pickled
from tests.importing.capture_files import UNREAL, smpl_fields
from tests.made_up import song
from tests.scores import write_score
from tests.songs import write_song
from tests.stored.samples import HEARD_BY, MOVES, SONG, STATE, STORED, STORED_0_2
from tests.workbooks import write_workbook

SAMPLES = Path(__file__).with_name("samples")
SIGNER = Ed25519PrivateKey.from_private_bytes(bytes(32))
SHORT = song("intro:1 verse:2 chorus:2")


@cache
def hearing():
    with closing(sqlite3.connect(f"{(STATE / 'catalogue.sqlite').as_uri()}?immutable=1", uri=True)) as catalogue:
        return catalogue.execute("SELECT data FROM hearings WHERE song = ?", [SONG]).fetchone()[0]


def make_samples(folder):
    """Gather every target's samples in one folder, with the files that they name."""
    for source in (SAMPLES, MOVES, MOVES / "clips", STORED, STATE, STATE / "packs", STATE / "avatars"):
        for file in filter(Path.is_file, source.iterdir()):
            shutil.copy(file, folder / f"{'exported-' * (folder / file.name).exists()}{file.name}")
    for file in (STORED_0_2 / "house.bundle", STORED_0_2 / "song.heard", STORED_0_2 / "state/labels.sqlite"):
        shutil.copy(file, folder / f"0.2-{file.name}")
    next(folder.glob("*.vrm")).rename(folder / "avatar.vrm")
    save_pin(Pin(song=SONG, move="a", sequence=("a",), choruses=False, tempo=120, counts=(1, 2)), folder / "hit.pin")
    (folder / "song.hearing").write_bytes(hearing())
    (folder / "song.krc").write_bytes(masked("[offset:5]\n[2000,900]<0,400,0>伴<400,500,0>舞\n".encode()))
    write_score(folder / "song.kar", bpm=120, bars=6, words="/你来唱歌/我来伴舞/今晚的灯亮起来")
    with zipfile.ZipFile(folder / "song.zip", "w") as archive:
        archive.write(write_song(folder / "song.mp3", seconds=1), "song.mp3")
        archive.write(folder / "song.lrc", "song.lrc")
    (folder / "伴舞.mp3").write_text("another song")
    dance = load_dance(STORED / "song.dance")
    for suffix in (".bvh", ".vrma", ".vmd"):
        export(dance, folder / f"take{suffix}")
    np.savez(folder / "take.npz", positions=forward(dance.dancers[0])[0], joints=np.array(UNREAL), fps=30, bpm=120)
    fields = {name: array[:240] for name, array in smpl_fields().items()}
    (folder / "take.pkl").write_bytes(pickled(fields | {"fps": 60, "names": UNREAL}))
    generate_key(folder / "own.key")
    shutil.copy(STORED_0_2 / "admission/hub/hub-identity.pem", folder)
    write_workbook(folder / "rooms.xlsx", rooms=csv.reader((folder / "rooms.csv").read_text("utf-8").splitlines()))
    with zipfile.ZipFile(STORED / "spring.banwupack") as archive:
        archive.extractall(folder / "signed")
        (folder / "manifest.body").write_bytes(Sealed.from_bytes(archive.read(MANIFEST), "").body)


def finite(*arrays):
    assert all(np.isfinite(array).all() for array in arrays)


def playable(dance):
    for track in dance.dancers:
        finite(track.rotations, track.hips, track.channels)
        assert np.allclose(np.linalg.norm(track.rotations, axis=-1), 1, atol=0.01)
    for time in (0, dance.duration / 2, dance.duration):
        wire.encode([wire.frame_at(dance, time), wire.state_at(dance, time, wire.State(mode="dancing"))])
    finite([line.end for line in timeline_of(dance, 0).lyrics])


def danced(library):
    """A pack that loads may still lack what a song needs, and says so."""
    for selector in ("bars", "fill"):
        with suppress(BanwuError):
            playable(choreograph(SHORT, Brief(selector=selector, song=SONG), library))


def control_file(path, state):
    playable(dance := load_dance(path))
    export(dance, state / "out.bvh", fps=24)


def generated(path, state):
    """As `banwu moves keep` does."""
    for _, phrase in LibraryWithPhrases.alone(load_dance(path).phrases).phrases.values():
        save_clip(phrase, state / "phrase.clip")
        clip(state / "phrase.clip", state)


def analysed(path, heard):
    analysis = analyze(path.with_name("unheard.mp3"), hearing=heard)
    assert all(0 <= each.start <= each.end <= heard.duration + 3 for line in analysis.lyrics for each in line.syllables)
    playable(choreograph(analysis))


def learnt_song(path, state):
    learnt = load_learnt(path)
    try:
        finite([Hearing.from_bytes(learnt.hearing).duration, Print.from_stored(learnt.printed).duration])
    except BanwuError as error:  # by then they are rows of the catalogue, with no file
        raise FileError(path, str(error)) from error


def stored_hearing(path, state):
    try:
        heard = Hearing.from_bytes(path.read_bytes())
    except BanwuError as error:  # it has no file: the song is heard again
        raise FileError(path, str(error)) from error
    analysed(path, heard)


def lyrics(path, state):
    shutil.copy(path, state / f"unheard{path.suffix}")
    analysed(state / path.name, Hearing.from_bytes(hearing()))


def score(path, state):
    lyrics(path, state)
    read = read_score(path)
    finite(read.beats, sound := play(read))
    score_pulse(read, 0, len(sound) / 16_000, Labels())


def zipped_song(path, state):
    enclosed_in(path)


def moves(path, state):
    finite((library := compile_file(path)).frames)
    danced(library)


def clip(path, state):
    danced(load_clip(path).library())


def capture(path, state):
    for take in read_captures(path):
        with suppress(BanwuError):  # the batch puts the file's name before it
            save_clip(import_capture(take, "take", Request()).clip, state / "take.clip")
        if (state / "take.clip").exists():
            clip(state / "take.clip", state)


def bundle(path, state):
    with patch("banwu.music.hearing.hear.hearing_version", lambda: HEARD_BY):
        import_bundle(path, LiveSettings(SettingsFile(state), state))
    labelled_songs(Decisions(state))
    playable(choreograph(SHORT, SettingsFile(state).settings.brief(decided_for(Decisions(state), SONG).take)))


def backup(path, state):
    merge_file(path, store := Decisions(state))
    labelled_songs(store)


def signed_pack(path, state):
    (store := PackStore(state)).trust(read_public_key(STORED / "studio.pub"))
    store.trust(PublicKey("signer", SIGNER.public_key().public_bytes_raw()))
    with open_source(path, state) as source:
        store.verify(install(source, store, lambda release: None).release)
    store.record()


def manifest(path, state):
    """Signed again, as by a careless studio."""
    body = path.read_bytes()
    sealed = Sealed(1, body, SIGNER.public_key().public_bytes_raw(), SIGNER.sign(SIGNED_AS + body))
    (path.with_name("signed") / MANIFEST).write_bytes(sealed.to_bytes())
    signed_pack(path.with_name("signed"), state)


def pack_record(path, state):
    shutil.copy(path, state / "record.json")
    record = PackStore(state).record()
    assert record.newest().title is not None


def settings(path, state):
    live = LiveSettings(SettingsFile(state, path), state)
    song_folders(live.file.config.folders)
    live.change({"dancers": 2, "styles": {"rock": True}, "never_dance": ["国歌"]}).brief(0)
    assert (live.trouble, SettingsFile(state, path).settings) == (None, live.in_force)


def answers(path, state):
    list(work_out(read_answers(path), machine := image(state)).summary(machine))


def room_sheet(path, state):
    findings = check_anywhere([path])
    if findings.wrong:
        raise findings.wrong[0]
    write_room_files(findings.files, state)
    assert check_anywhere([state / name for name in findings.files.texts]).wrong == []


def label_sheet(path, state):
    import_labels(path, store := Decisions(state))
    labelled_songs(store)


def song_numbers(path, state):
    load_numbers(Catalogue(state, [path.parent]), PlayerConfig("", "", "", str(path), {"D:\\KTV": str(path.parent)}))


def import_sheet(path, state):
    for rows in read_sheet(path)[0].values():
        for _, cells in rows:
            with suppress(BanwuError):  # the batch puts the sheet's name and line before it
                Request(**read_tags(cells))


def avatar(path, state):
    with suppress(BanwuError), path.open("rb") as upload:  # an upload has no name
        added = Avatars(state).add(upload)
        assert msgspec.json.encode(Avatars(state).all()) == msgspec.json.encode([added])


def state_file(path, state):
    shutil.copy(path, state / path.name.removeprefix("damaged-"))
    Avatars(state).all()
    playable(choreograph(SHORT, Brief(seed=decided_for(Decisions(state), SONG).take)))


TARGETS = {
    "song.dance": control_file,
    "generated.dance": generated,
    "song.hearing": stored_hearing,
    "0.2-song.heard": learnt_song,
    **dict.fromkeys(("house.bundle", "0.2-house.bundle"), bundle),
    **dict.fromkeys(("labels.sqlite", "0.2-labels.sqlite"), backup),
    "moves.toml": moves,
    "take.clip": clip,
    "hit.pin": lambda path, state: decode_pin(path, path.read_bytes()),
    **dict.fromkeys(("song.lrc", "song.ksc", "song.krc", "song.txt", "song.srt", "song.ass"), lyrics),
    **dict.fromkeys(("song.yrc", "song.vtt", "song.ttml"), lyrics),
    "song.kar": score,
    "song.cue": lambda path, state: tracks_of(path.with_suffix(".flac")),
    "song.zip": zipped_song,
    **dict.fromkeys(("take.bvh", "take.vrma", "take.vmd", "take.npz", "take.pkl"), capture),
    "spring.banwupack": signed_pack,
    "manifest.body": manifest,
    "record.json": pack_record,
    "studio.pub": lambda path, state: read_public_key(path),
    "own.key": lambda path, state: read_private_key(path),
    "hub-identity.pem": lambda path, state: restore_identity(state, path),
    "banwu.toml": settings,
    **dict.fromkeys(("answers.txt", "room.txt"), answers),
    **dict.fromkeys(("rooms.csv", "rooms.xlsx"), room_sheet),
    "labels.csv": label_sheet,
    "numbers.csv": song_numbers,
    "takes.csv": import_sheet,
    "bones.toml": lambda path, state: read_bone_map(path),
    "avatar.vrm": avatar,
    **dict.fromkeys(("takes.json", "avatars.json"), state_file),
}
