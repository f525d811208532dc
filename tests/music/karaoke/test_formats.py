import zlib
from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from banwu.errors import BanwuError
from banwu.music.karaoke.cues import LARGEST, MOST_LINES
from banwu.music.karaoke.evidence import read_lyrics
from banwu.music.karaoke.lines import same_words


def lines(text, encoding="utf-8", **options):
    return [(line.start, line.end, line.text) for line in read_lyrics(text.encode(encoding), **options)]


def syllables(content):
    return [[(each.start, each.end, each.text) for each in line.syllables] for line in read_lyrics(content)]


def krc(text):
    return b"krc1" + bytes(a ^ b for a, b in zip(zlib.compress(text), cycle(b"@Gaw^2tGQ61-\xce\xd2ni")))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((encoding, "你来唱歌我来伴舞") for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk")),
        ("big5", "你來唱歌我來伴舞"),
        ("cp932", "今夜は君と一緒に歌って踊りたい"),
        ("cp949", "오늘 밤에 노래를 불러요"),
        ("cp1252", "Où est passé l’été déjà"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_lrc_reads_the_same_in_any_encoding(encoding, words, newline):
    text = newline.join([f"[00:10.50]{words}", f"[00:13.00]{words}", "[00:15.00]"])
    assert lines(text, encoding) == [(10.5, 13, words), (13, 15, words)]


def test_a_line_with_several_stamps_is_sung_at_each():
    assert lines("[01:00.00][00:10.00]again\n[00:12.00]once\n[00:14.00][01:02.00]") == [
        (10, 12, "again"),
        (12, 14, "once"),
        (60, 62, "again"),
    ]


@pytest.mark.parametrize(
    ("stamp", "seconds"),
    [
        ("1:05", 65),
        ("01:05.5", 65.5),
        ("01:05.250", 65.25),
        ("01:05:25", 65.25),
        ("01:05,25", 65.25),
        ("1:01:05.0", 3665),
    ],
)
def test_stamps_are_read_as_editors_write_them(stamp, seconds):
    assert lines(f"[{stamp}]words")[0][0] == seconds


def test_a_positive_offset_brings_the_words_sooner():
    assert lines("[Offset:+500]\n[00:10.00]words")[0][0] == 9.5
    assert lines("[offset:-500]\n[00:10.00]words")[0][0] == 10.5


def test_a_line_before_an_interlude_does_not_last_through_it():
    assert lines("[00:10.00]跟上我的脚步\n[00:50.00]再来一首吧")[0][1] < 18


def test_credits_headings_and_translations_are_not_sung():
    text = (
        "[ti:x]\n[00:00.00]歌手 - 歌名\n[00:01.00]作词：某人\n[00:02.00]Composed by: someone\n[00:03.00](Music)\n"
        "[00:04.00]♪\n[00:10.00]Music is my friend\n[00:10.00]音乐是我的朋友\n[00:14.00]这一首歌曲 唱给你"
    )
    assert [text for _, _, text in lines(text)] == ["Music is my friend", "这一首歌曲 唱给你"]


@pytest.mark.parametrize(
    "row", ["[00:01.00]<00:01.00>Left <00:01.50>foot<00:02.00>", "[00:01]Left [00:01.5]foot[00:02]"]
)
def test_stamps_between_words_time_each(row):
    assert syllables(row.encode()) == [[(1, 1.5, "Left "), (1.5, 2, "foot")]]


def test_krc_times_words_from_the_start_of_their_line():
    content = krc("\ufeff[ar:x]\r\n[offset:0]\r\n[5000,900]<0,400,0>伴<400,500,0>舞\r\n".encode())
    assert syllables(content) == [[(5, 5.4, "伴"), (5.4, 5.9, "舞")]]


@pytest.mark.parametrize("content", [krc(b"[0,1]<0,1,0>a" * 50)[:-9], b"krc1 nonsense", krc(b" " * (LARGEST + 1))])
def test_a_damaged_or_swollen_krc_is_refused(content):
    with pytest.raises(BanwuError, match=r"damaged|cut off"):
        read_lyrics(content)


def test_ksc_brackets_make_one_word_and_a_miscounted_line_is_timed_whole():
    text = (
        "karaoke.rows := 2;\nkaraoke.add('00:01.000', '00:02.000', '(男:)你好[it''s me]', '200,300,500');\n"
        "karaoke.add('00:03.000', '00:04.000', '跟上我的脚步', '0,0');"
    )
    assert syllables(text.encode("gbk")) == [
        [(1, 1.2, "你"), (1.2, 1.5, "好"), (1.5, 2, "it's me")],
        [(3, 4, "跟上我的脚步")],
    ]


def test_ultrastar_counts_quarters_of_its_beat_with_decimal_commas_and_held_notes():
    text = "#TITLE:x\n#BPM:37,5\n#GAP:1000,0\n: 0 1 5 Turn\n* 1 1 5  it\n: 2 2 7 ~\n- 5\nF 10 1 0 up\nE\n: 20 1 0 no"
    assert syllables(text.encode()) == [[(1, 1.4, "Turn"), (1.4, 2.6, " it")], [(5, 5.4, "up")]]


def test_relative_ultrastar_counts_from_each_line_break():
    text = "#BPM:15\n#RELATIVE:YES\n: 0 1 0 one\n- 2 10\n: 1 1 0 two\n- 2 10\n: 0 1 0 three\nE"
    assert [start for start, _, _ in lines(text)] == [0, 11, 20]


def test_an_ultrastar_duet_is_put_in_order():
    assert lines("#BPM:15\nP1\n: 5 1 0 mine\nP2\n: 1 1 0 yours\nE") == [(1, 2, "yours"), (5, 6, "mine")]


def test_ultrastar_words_move_by_the_video_gap_on_the_video_alone():
    text = "#MP3:a.mp3\n#VIDEO:a.mp4\n#VIDEOGAP:2,5\n#BPM:15\n: 1 1 0 word\nE"
    assert [lines(text, song_name=name)[0][0] for name in ("a.mp3", "A.MP4")] == [1, 3.5]
    assert lines(text.replace("#VIDEO:a.mp4", ""))[0][0] == 1


@pytest.mark.parametrize("bpm", ["0", "fast"])
def test_ultrastar_with_no_usable_tempo_says_so(bpm):
    with pytest.raises(BanwuError, match="#BPM"):
        lines(f"#BPM:{bpm}\n: 0 1 0 word")


def test_subtitles_give_lines_and_ass_gives_syllables():
    assert lines("1\n00:00:01,000 --> 00:00:03,500\n<i>Left</i>,\nright\n") == [(1, 3.5, "Left, right")]
    ass = (
        "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
        "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        "Dialogue: 0,0:00:01.00,0:00:04.00,Default,,0,0,0,,{\\k50}{\\kf25}伴{\\k75\\b1}舞\n"
    )
    assert syllables(ass.encode()) == [[(1.5, 1.75, "伴"), (1.75, 2.5, "舞")]]


@pytest.mark.parametrize(
    "text", ["[00:01]a\n" * (MOST_LINES + 1), "[00:01]" * 400 + "<00:01>a" * 400], ids=["lines", "times"]
)
def test_too_many_words_are_refused(text):
    with pytest.raises(BanwuError, match="more than"):
        lines(text)


def test_lines_are_the_same_whatever_their_punctuation():
    same = same_words(
        read_lyrics("[00:01]你来唱歌，我来伴舞\n[00:05]女：你来唱歌 我来伴舞!\n[00:09]今晚的灯亮起来".encode())
    )
    assert same[0].round(2).tolist() == [1, 1, 0]


PIECES = [
    "[",
    "]",
    "<",
    ">",
    "00:",
    "1",
    "9.",
    ",",
    "\n",
    " ",
    "词",
    "a",
    "#BPM:60\n",
    ": 1 1 0 ",
    "- 3",
    "~",
    "[00:01]",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*PIECES, "[offset:9000]", "<00:00.5>", "[5,5]<0,-9,0>"]), max_size=30))
def test_any_text_gives_lines_that_run_forwards_or_a_reason(pieces):
    try:
        found = read_lyrics("".join(pieces).encode())
    except BanwuError:
        return
    assert [line.start for line in found] == sorted(line.start for line in found)
    assert all(0 <= each.start <= each.end < 1e9 and each.text for line in found for each in line.syllables)


def test_real_files_of_each_format_are_read(shared):
    folder = shared / "data/formats/karaoke"
    firsts = {"asterlore.krc": 0.846, "song_repeated_stamps.lrc": 16.27, "song_utf8_bom.lrc": 17.2}
    for name, start in (firsts | {"yiwanci_beishang.ksc": 11.001}).items():
        found = read_lyrics((folder / name).read_bytes())
        assert (found[0].start, len(found) > 30) == (start, True)
    assert read_lyrics((folder / "basic_gbk.lrc").read_bytes()) == read_lyrics((folder / "basic_utf8.lrc").read_bytes())


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\n00:02.000 --> 00:03.000\none\n\n00:05.000 --> 00:06.000\ntwo\n",
        "1\n00:00:02,000 --> 00:00:03,000\none\0\n\n2\n00:00:05,000 --> 00:00:06,000\ntwo\n",
        "[Script Info]\n[Events]\nDialogue: 0,0:00:02.00,0:00:03.00,,,0,0,0,,one\n"
        "Dialogue: 0,0:00:05.00,0:00:06.00,,,0,0,0,,two\n",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_subtitles_lose_no_line_to_their_line_ends_or_to_a_nul(text, line_end):
    assert lines(text.replace("\n", line_end)) == [(2, 3, "one"), (5, 6, "two")]
