from playwright.sync_api import expect

from tests.running_box import running_box, until
from tests.songs import write_song
from tests.web.browser import TELEVISION, visit


def test_an_operator_bars_a_song_of_the_library_and_cannot_forget_it(browser, tmp_path, songs):
    write_song(songs / "Anthem.wav", seconds=4)
    with running_box(tmp_path) as box:
        (song,) = until(lambda: box.get("/api/songs")["songs"])
        with visit(browser, f"{box.url}/console", TELEVISION, locale="en-GB") as page:
            page.get_by_role("button", name="Anthem").click()
            page.get_by_role("switch", name="Never dance this song").click()
            assert until(lambda: box.get("/api/settings")["never_dance"]) == [song["id"]]
            expect(page.get_by_role("button", name="Forget this song")).to_have_count(0)
