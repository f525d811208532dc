import pytest

from tests.command_line import invoke


@pytest.mark.parametrize(
    ("text", "boxes"),
    [("包厢\t画面延迟\r\n201\t80\r\n202\t90\r\n", "2 boxes"), ("room\t=\thub\r\noffset\t=\t80\r\n", "1 box")],
)
def test_a_sheet_saved_as_unicode_text_is_told_from_an_answers_file_with_tabs(tmp_path, text, boxes):
    (saved := tmp_path / "saved.txt").write_bytes(text.encode("utf-16"))
    assert f"The answers for {boxes} are well written" in invoke("setup", "--check", saved, saved).output
