"""A lone box upgrades from its console. The test plays root's unit."""

from playwright.sync_api import expect

from banwu.box.software.attempts import last_attempt
from banwu.box.software.held import take_in
from tests.box.software.releases import HeadOffice, answer_as_root, packaged_system
from tests.running_box import running_box, until
from tests.web.browser import visit

NARROW = (360, 740)


def test_an_operator_upgrades_a_lone_box_and_is_told_why_it_failed(browser, tmp_path, monkeypatch, program):
    program("dpkg-deb")
    office = HeadOffice(tmp_path, "office")
    packaged_system(tmp_path / "system", monkeypatch, office)
    (tmp_path / "songs").mkdir()
    with running_box(tmp_path) as box, visit(browser, f"{box.url}/console", NARROW, locale="zh-CN") as page:
        page.on("dialog", lambda question: question.accept())
        page.locator("nav").get_by_text("设备").click()
        card = page.get_by_role("region", name="软件升级")
        take_in(box.state, office.release("9.0.0"))
        card.get_by_role("button", name="升级到 9.0.0").click()
        card.get_by_text("等待空闲").first.wait_for()
        card.get_by_role("button", name="不等 15 分钟").click()
        until(lambda: last_attempt(box.state))
        answer_as_root(box.state, "returned", "software_unhealthy", "x" * 300)
        card.get_by_text("未全部成功").wait_for()
        expect(card.locator(".problem:visible")).to_contain_text("journalctl")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        card.get_by_role("button", name="重新开始").click()
        card.get_by_role("button", name="停止升级").click()
        card.get_by_text("已停止").wait_for()
        expect(card.get_by_role("button")).to_have_text(["重新开始"])
