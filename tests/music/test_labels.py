import pytest

from banwu.errors import BanwuError
from banwu.music.label_words import read_changes, write_labels
from banwu.music.labels import Labels, Mark

MARKS = (Mark(0, "intro"), Mark(12.5, "verse"), Mark(65, "chorus"))


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("style", " Rock ", "rock"),
        ("style", "劲歌", "energetic"),
        ("style", "搖滾", "rock"),
        ("style", "AUTO", None),
        ("tempo", "Half", 70),
        ("tempo", "加倍", 280),
        ("tempo", "92,5 BPM", 92.5),
        ("meter", "６／８", "3/8"),
        ("meter", "2/4拍", "4/4"),
        ("meter", "3", "3/4"),
        ("downbeat", "1:05.5", 65.5),
        ("downbeat", "0", 0),
        ("sections", "0:00 intro; 0:12.5 verse; 1:05 chorus", MARKS),
        ("sections", "前奏0：00，主歌0：12.5，副歌1：05", MARKS),
        ("sections", "0-12,5 Intro\n12,5-65 Verse\n65-90 Chorus", MARKS),
        ("sections", "intro:0,verse:12.5,chorus:65", MARKS),
        ("sections", "0=intro,12.5=verse,65=chorus", MARKS),
    ],
)
def test_labels_are_read_as_people_write_them(field, text, value):
    assert read_changes({field: text, "meter" if field == "style" else "style": " "}, lambda: 140) == {field: value}


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("style", "jazz", "'jazz' is no style: use lyrical, energetic"),
        ("tempo", "nan", "is no tempo"),
        ("tempo", "1000", "not between 30 and 300"),
        ("tempo", "half", "no steady beat was heard"),
        ("meter", "5/4", "is no meter"),
        ("meter", "3月4日", "turned into a date"),
        ("meter", "04-Mar", "turned into a date"),
        ("downbeat", "-1", "is no time"),
        ("sections", "0 intro; verse", "one start and one name"),
        ("sections", "30 chorus; 10 verse", "later than the one before"),
        ("sections", "0 drop", "'drop' is no section"),
        ("mood", "glad", "no label 'mood'"),
    ],
)
def test_a_wrong_label_says_what_is_wrong(field, text, cause):
    with pytest.raises(BanwuError, match=cause):
        read_changes({field: text}, lambda: 0)


def test_labels_read_back_as_they_were_written():
    labels = Labels("rap", 92.25, "3/8", 3600.125, MARKS)
    assert Labels(**read_changes(write_labels(labels), lambda: 0)) == labels
