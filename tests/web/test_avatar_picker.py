from playwright.sync_api import expect

from banwu.stage.avatar.looks import LOOKS
from tests.other_avatar import other_avatar
from tests.running_box import running_box, until
from tests.web.browser import PHONE, visit, wait_for


def test_any_added_avatar_is_deleted_by_name_whichever_leads_by_then(browser, tmp_path):
    (tmp_path / "songs").mkdir()
    with running_box(tmp_path) as box:
        ann, bob = (
            box.http.post(f"/api/avatars?name={name}", content=other_avatar(textured=textured).to_bytes()).json()
            for name, textured in (("Ann", True), ("Bob", False))
        )
        questions = []

        def accept_after_another_phone_changes_the_lead(question):
            questions.append(question.message)
            box.patch("/api/settings", avatar=bob["id"])
            question.accept()

        with visit(browser, f"{box.url}/console?lang=en", PHONE) as page:
            drawn = "[...document.querySelectorAll('.avatars img')].filter((image) => image.naturalWidth).length"
            wait_for(page, f"{drawn} === {len(LOOKS) + 2}")
            page.once("dialog", accept_after_another_phone_changes_the_lead)
            page.get_by_role("button", name="Delete Ann").click()
            until(lambda: ann not in box.get("/api/avatars"))
            expect(page.get_by_role("radio", name="Bob")).to_be_checked()
        assert "Ann" in questions[0]
        assert box.get("/api/avatars") == [bob]
