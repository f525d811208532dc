import pytest

from banwu.text import decode_text, parse_toml

PAGE = "# The settings of this room, which are read when the box starts.\ndancers = 3\n" * 20


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *((word, "gbk") for word in ("国歌", "摇滚", "说唱", "抒情", "牡丹厅", "敬礼", "邓丽君")),
        *((word, "big5") for word in ("國歌", "鄧麗君")),
        ("Beyoncé", "cp1252"),
        *(("国歌", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    ],
)
def test_one_word_in_a_page_of_ascii_is_read_right(word, encoding):
    text = f'{PAGE}never_dance = ["{word}"]\n'
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("무궁화 삼천리 화려 강산", "euc_kr"),
        ("Выходила на берег", "cp1251"),
        ("左手首", "shift_jis"),
        ("Größe", "cp1252"),
    ],
)
def test_a_file_from_anywhere_may_be_in_another_language(word, encoding):
    assert decode_text(word.encode(encoding), anywhere=True) == word


def test_every_line_end_becomes_a_newline():
    assert decode_text(b"a\rb\r\nc\n") == "a\nb\nc\n"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("a = 1\nstyle = “rock”", "line 2.*type '\"' in place of the left double quotation mark"),
        ("dancers ＝ 3", "type '=' in place of the fullwidth equals sign"),
        ('a = ["x"，"y"]', "type ',' in place of the fullwidth comma"),
        ("dancers\xa0= 3", "type ' ' in place of the no-break space"),
        ("dancers = 三", r"column 11\)$"),
    ],
)
def test_a_sign_that_only_looks_like_toml_is_named(text, advice):
    with pytest.raises(ValueError, match=advice):
        parse_toml(text)
