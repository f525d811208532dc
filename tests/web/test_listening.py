"""The console of a box that listens."""

from playwright.sync_api import expect

from tests.box.ear.learnt import learn_from
from tests.box.ear.virtual_card import VirtualCard
from tests.running_box import running_box, until
from tests.songs import song_samples, write_audio
from tests.web.browser import TELEVISION, visit


def test_an_operator_sees_the_input_and_names_bars_and_forgets_a_learnt_song(program, browser, tmp_path):
    program("aplay")  # with ALSA, a sound card can be a pipe
    learn_from(tmp_path / "state", ("live", song_samples(seconds=48)))
    with (
        VirtualCard(tmp_path) as card,
        running_box(tmp_path, settings="[player]\nlisten = 'line'", env=card.environment) as box,
        visit(browser, f"{box.url}/console", TELEVISION, locale="en-GB") as page,
    ):
        expect(page.get_by_role("region", name="Sound input")).to_contain_text("line · not connected")
        card.plug_in()
        until(lambda: box.get("/api/status")["listening"]["silent"])
        expect(page.get_by_role("region", name="Sound input")).to_contain_text("dB · silent")

        (song,) = until(lambda: box.get("/api/songs")["songs"])
        assert box.http.get(f"/api/songs/{song['id']}/audio").content.startswith(b"RIFF")
        page.get_by_role("button", name="Learnt").click()
        page.get_by_role("textbox", name="Artist - Title").fill("Band - Anthem")
        page.get_by_role("switch", name="Never dance this song").click()
        until(lambda: box.get(f"/api/songs/{song['id']}")["never_dance"])
        expect(page.locator("#sheet-title")).to_have_text("AnthemBand")

        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Forget this song").click()
        expect(page.get_by_role("button", name="Anthem")).to_have_count(0)
        assert (box.get("/api/songs")["total"], box.problems().keys() - {"frames"}) == (0, set())


def test_a_learnt_copy_of_a_song_that_is_barred_by_its_title_shows_as_barred(browser, tmp_path, songs):
    write_audio(songs / "Anthem.flac", song_samples(seconds=48))
    learn_from(tmp_path / "state", ("live", song_samples(seconds=48, key=2)))
    with (
        VirtualCard(tmp_path) as card,
        running_box(tmp_path, settings="[player]\nlisten = 'line'", env=card.environment) as box,
        visit(browser, f"{box.url}/console", TELEVISION, locale="en-GB") as page,
    ):
        page.get_by_role("button", name="Learnt").click()
        switch = page.get_by_role("switch", name="Never dance this song")
        expect(switch).not_to_be_checked()
        box.patch("/api/settings", never_dance=["Anthem"])
        expect(switch).to_be_checked()
        expect(page.get_by_role("dialog")).to_contain_text("It sounds like another recording")
        box.patch("/api/settings", never_dance=[])
        expect(switch).not_to_be_checked()
