"""Guests' choices on a real box that listens to a virtual sound card."""

from banwu.music.synth.instruments import RATE
from tests.box.ear.virtual_card import VirtualCard
from tests.guests import WITH_GUESTS, scanned
from tests.running_box import running_box, until
from tests.songs import song_samples, write_audio

LISTENING = WITH_GUESTS.replace("precompute = false", "learnt_mb = 0") + "[player]\nlisten = 'line'"


def test_choices_are_danced_live_and_go_on_into_the_song_once_it_is_known(program, tmp_path, songs):
    program("aplay")  # with ALSA, a sound card can be a pipe
    known = song_samples(seconds=60)
    write_audio(songs / "晴天.flac", known)
    with (
        VirtualCard(tmp_path) as card,
        running_box(tmp_path, settings=LISTENING, env=card.environment) as box,
        box.subscribe() as stage,
        scanned(box) as phone,
    ):
        card.plug_in()
        until(lambda: box.get("/api/status")["listening"]["silent"] and box.get("/api/status")["library"]["heard"])
        card.play(song_samples(bpm=97, seconds=90, meter="3/4", key=5), RATE)
        own = stage.next("state", mode="dancing", by_ear="live")["style"]
        style = "rap" if own != "rap" else "rock"
        assert phone.tap("style", song="live", style=style)["style"] == style
        phone.tap("dancers", dancers=3)
        assert phone.refusal("take", song="live") == "not_now"
        stage.next("state", by_ear="live", style=style)
        stage.next("frame", lambda frame: len(frame["dancers"]) == 3 and frame["song"] is None)
        phone.tap("cheer")
        stage.next("state", by_ear="live", celebration="cheer")
        phone.tap("dancing", on=False)
        stage.next("state", by_ear="live", mode="resting")
        phone.tap("dancing", on=True)
        stage.next("state", by_ear="live", mode="dancing")

        card.play(known, RATE)
        song = stage.next("state", by_ear="known", mode="dancing", style=style)["song"]["id"]
        assert len(stage.next("frame", song=song)["dancers"]) == 3
        moves = until(box.timeline)["moves"]
        phone.tap("take", song=song)
        until(lambda: (timeline := box.timeline()) and timeline["moves"] != moves)
        box.post("/api/party/end")
        stage.next("frame", lambda frame: len(frame["dancers"]) == 1, song=song)
