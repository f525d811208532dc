"""What the notices and the console show of a pack."""

from playwright.sync_api import expect

from banwu.box.packs.install import own_store
from banwu.box.packs.stick import words
from banwu.box.packs.stick.notices import ScreenNotices
from banwu.library.signed.install import install
from banwu.library.signed.sources import FolderSource
from tests.running_box import running_box
from tests.signing import Studio, moves
from tests.web.browser import PHONE, STOPPED, visit


def test_the_television_follows_an_install_and_the_console_names_its_pack(browser, tmp_path):
    (tmp_path / "songs").mkdir()
    (store := own_store(tmp_path / "state")).trust((studio := Studio(tmp_path)).key)
    with (
        running_box(tmp_path) as box,
        visit(browser, box.url, pace=STOPPED) as stage,
        visit(browser, box.url + "/console", PHONE, STOPPED) as console,
    ):
        bulletin = stage.locator(".bulletin")
        expect(console.get_by_text("starter ·")).to_be_attached()
        with ScreenNotices(box.state, words.READING) as notices:
            notices.working(words.PHASES["copying"].of(pack="<b>春"), 0.25)
            expect(bulletin).to_contain_text("正在复制动作包 <b>春")
            expect(bulletin.locator("progress")).to_have_js_property("value", 0.25)
        notices.result(words.PULL_OUT, succeeded=True)
        expect(bulletin).to_contain_text("Pull the stick out now")
        expect(bulletin).to_be_visible()
        install(FolderSource(studio.sign(3, moves("wave"), replaces=True)), store, lambda release: None)
        expect(console.get_by_text("spring #3 · 1")).to_be_attached()
