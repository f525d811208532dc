"""Files that hold more than the sung words. In most, four lines are sung, at 4, 10, 16 and 22 s."""

import pytest

from banwu.music.karaoke.evidence import read_lyrics

STARTS = (4, 10, 16, 22)
ENGLISH = ("we left the car beside the road", "and walked until the dawn", "the river kept its secrets", "so did I")
FRENCH = ("la voiture au bord de la route", "on a marché jusqu'à l'aube", "le fleuve se taisait", "et moi aussi")
CHINESE = ("把车停在小路旁", "一直走到天亮", "河水守着秘密", "我也不讲")
PINYIN = ("bǎ chē tíng zài xiǎo lù páng", "yì zhí zǒu dào tiān liàng", "hé shuǐ shǒu zhe mì mì", "wǒ yě bù jiǎng")
JAPANESE = ("くるまを道にとめて", "夜明けまであるいた", "川はなにもいわない", "わたしもいわない")
ROMAJI = ("kuruma wo michi ni tomete", "yoake made aruita", "kawa wa nani mo iwanai", "watashi mo iwanai")
KOREAN = ("길가에 차를 세우고", "oh baby walk with me", "강은 말이 없어", "나도 그래")


def read(text, encoding="utf-8"):
    return [(line.start, line.text) for line in read_lyrics(text.encode(encoding))]


def singers(text):
    return [(line.start, line.singer, line.text) for line in read_lyrics(text.encode())]


def at_starts(words):
    return list(zip(STARTS, words, strict=True))


def lrc(*layers):
    """Each layer is its lines and their delay. Equal stamps keep the order of the layers' lines in time."""
    rows = [
        (start + delay, index, place, words[index])
        for place, (words, delay) in enumerate(layers)
        for index, start in enumerate(STARTS)
    ]
    return "".join(f"[00:{time:05.2f}]{text}\n" for time, _, _, text in sorted(rows))


def ass(*events):
    """Each event is its start, end and text, and any other fields that it has."""
    head = "[Script Info]\nScriptType: v4.00+\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"  # noqa: E501
    row = "{kind}: 0,0:00:{0:05.2f},0:00:{1:05.2f},{style},{name},0,0,0,{effect},{2}\n"
    usual = {"kind": "Dialogue", "style": "Main", "name": "", "effect": ""}
    return head + "".join(row.format(*event[:3], **usual | dict(*event[3:])) for event in events)


def karaoke(text):
    return "".join(f"{{\\k40}}{word} " for word in text.split())


def vtt(*cues):
    return "WEBVTT\n\n" + "".join(f"00:{start:06.3f} --> 00:{end:06.3f}\n{text}\n\n" for start, end, text in cues)


@pytest.mark.parametrize("delay", [0, 0.01, 0.5, 5.99, 6])
@pytest.mark.parametrize(
    ("sung", "translation"), [(ENGLISH, CHINESE), (CHINESE, ENGLISH), (JAPANESE, CHINESE), (KOREAN, CHINESE)]
)
def test_a_translation_is_left_out_wherever_it_is_stamped(sung, translation, delay):
    assert read(lrc((sung, 0), (translation, delay))) == at_starts(sung)


@pytest.mark.parametrize("delay", [0, 0.01, 5.99, 6])
def test_so_is_one_in_the_same_script(delay):
    assert read(lrc((ENGLISH, 0), (FRENCH, delay))) == at_starts(ENGLISH)


def test_a_translated_line_lasts_as_long_as_it_would_alone():
    assert read_lyrics(lrc((ENGLISH, 0), (CHINESE, 0.01)).encode()) == read_lyrics(lrc((ENGLISH, 0)).encode())


@pytest.mark.parametrize(
    ("layers", "sung"),
    [((PINYIN, CHINESE), CHINESE), ((CHINESE, PINYIN, ENGLISH), CHINESE), ((ROMAJI, JAPANESE, CHINESE), JAPANESE)],
)
def test_a_romanisation_is_left_out_even_where_it_comes_first(layers, sung):
    assert read(lrc(*((layer, 0) for layer in layers))) == at_starts(sung)


@pytest.mark.parametrize("form", ["{} / {}", "{} {}", "{}（{}）", "{}\u2009{}"])
@pytest.mark.parametrize("sung", [ENGLISH, JAPANESE])
def test_a_translation_on_the_same_row_is_left_out(sung, form):
    assert read(lrc((list(map(form.format, sung, CHINESE)), 0))) == at_starts(sung)


def test_a_song_that_mixes_languages_keeps_them_all():
    words = ("Hello my darling 你好吗", CHINESE[1], ENGLISH[2], CHINESE[3])
    assert read(lrc((words, 0))) == at_starts(words)


def test_the_word_timed_layer_is_the_sung_one():
    translated = [(start - 0.4, start + 4, text, {"style": "Top"}) for start, text in at_starts(CHINESE)]
    timed = [(start, start + 4, karaoke(text)) for start, text in at_starts(ENGLISH)]
    assert read(ass(*translated, *timed)) == at_starts(ENGLISH)


def test_a_caption_in_two_languages_gives_the_first():
    cues = [(start, start + 4, f"{one}\n{other}") for start, one, other in zip(STARTS, ENGLISH, CHINESE, strict=True)]
    assert read(vtt(*cues)) == at_starts(ENGLISH)


@pytest.mark.parametrize("keeps_originals", [True, False])
@pytest.mark.parametrize("stagger", [0, 0.3])
def test_a_line_of_many_effects_is_one_line(keeps_originals, stagger):
    originals = [
        (start, start + 4, karaoke(text), {"kind": "Comment", "effect": "karaoke"})
        for start, text in at_starts(ENGLISH)
    ]
    effects = [
        (start + stagger * index, start + 4, f"{{\\pos({100 + 60 * index},40)\\blur{blur}}}{word}", {"effect": "fx"})
        for start, text in at_starts(ENGLISH)
        for blur in (0, 3)
        for index, word in enumerate(text.split())
    ]
    assert read(ass(*(originals if keeps_originals else []), *effects)) == at_starts(ENGLISH)


def test_drawings_shadows_and_signs_are_not_words():
    events = [(1, 3, "A Road Song", {"style": "Title"})]
    for start, text in at_starts(ENGLISH):
        events += [(start - 0.3, start + 4, "{\\p1}m 0 0 l 90 0 90 9{\\p0}"), (start, start + 4, "{\\blur9}" + text)]
        events.append((start, start + 4, karaoke(text)))
    lines = read_lyrics(ass(*events).encode())
    assert [(line.start, line.text) for line in lines] == at_starts(ENGLISH)
    assert len(lines[0].syllables) == 7


def test_an_event_with_a_mistyped_time_spoils_no_other():
    text = ass((4, 7, "one"), (10, 13, "two")).replace("0:00:04.00", "0:00:o4").replace(": 0,", ": Marked=0,")
    assert read(text) == [(10, "two")]


def test_furigana_are_not_words():
    (line,) = read_lyrics(ass((4, 7, "{\\k30}川|か{\\k30}#|わ{\\k30}の{\\k30}音|<お{\\k30}#|と")).encode())
    assert [(each.start, each.end, each.text) for each in line.syllables] == [
        (4, 4.6, "川"),
        (4.6, 4.9, "の"),
        (4.9, 5.5, "音"),
    ]
    assert read("[00:04]川(かわ)の音（おと）") == [(4, "川の音")]
    assert read(vtt((4, 7, "<ruby>川<rt>かわ</rt></ruby>の音"))) == [(4, "川の音")]


def test_captions_that_scroll_give_each_line_once_with_its_word_times():
    cues, before = [], " "
    for start, text in at_starts(ENGLISH):
        first, *others = text.split()
        timed = first + "".join(f"<00:00:{start + at / 2:06.3f}><c> {word}</c>" for at, word in enumerate(others, 1))
        cues += [(start, start + 5.99, f"{before}\n{timed}"), (start + 5.99, start + 6, f"{text}\n ")]
        before = text
    assert read(vtt(*cues)) == at_starts(ENGLISH)
    assert [each.start for each in read_lyrics(vtt(*cues).encode())[3].syllables] == [22, 22.5, 23]


def test_captions_that_show_the_next_line_too_give_each_line_at_its_own_time():
    cues = [(start, start + 6, "\n".join(ENGLISH[index : index + 2])) for index, start in enumerate(STARTS)]
    assert read(vtt(*cues)) == at_starts(ENGLISH)


@pytest.mark.parametrize("grows", [True, False])
def test_a_line_that_is_shown_again_for_each_word_is_one_line(grows):
    cues = []
    for start, text in at_starts(ENGLISH):
        words = text.split()
        for at in range(len(words)):
            shown = ["<b>" + " ".join(words[: at + 1]) + "</b>", *([] if grows else words[at + 1 :])]
            cues.append((start + at / 2, start + at / 2 + 0.5, " ".join(shown)))
    assert read(vtt(*cues)) == at_starts(ENGLISH)


def test_a_line_that_is_really_sung_twice_stays_twice():
    words = (ENGLISH[0], ENGLISH[1], ENGLISH[1], ENGLISH[3])
    assert read(vtt(*((start, start + 6, text) for start, text in at_starts(words)))) == at_starts(words)


def test_both_voices_of_a_duet_are_kept_with_who_sings():
    text = (
        "[00:04]男：<00:04>山<00:05>高<00:06>\n[00:10](女)水长\n[00:13]唱一曲：给远方的朋友\n"
        "[00:16]男：你在东边\n[00:16]女：I am in the west\n[00:21]合：\n[00:22]一起回家"
    )
    assert singers(text) == [
        (4, "male", "山高"),
        (10, "female", "水长"),
        (13, "female", "唱一曲：给远方的朋友"),
        (16, "male", "你在东边"),
        (16, "female", "I am in the west"),
        (22, "both", "一起回家"),
    ]


@pytest.mark.parametrize(
    "marks", [("v1: ", "v2: "), ("阿明：", "小芳："), ("Ann: ", "Bob: "), ("【阿明】", "【小芳】")]
)
def test_voices_with_numbers_or_names_are_numbered(marks):
    marked = [marks[index % 2] + text for index, text in enumerate(ENGLISH)]
    assert singers(lrc((marked, 0))) == list(zip(STARTS, "1212", ENGLISH, strict=True))


def test_two_unmarked_lines_at_one_time_are_a_duet_where_the_rest_of_the_file_has_one_layer():
    assert read(lrc((CHINESE, 0)) + "[00:16.00]山风吹过来") == sorted(
        [*at_starts(CHINESE), (16, "山风吹过来")], key=lambda line: line[0]
    )


def test_ultrastar_counts_relative_beats_for_each_voice_and_unison_is_one_line():
    text = "#BPM:15\n#RELATIVE:yes\n"
    text += "P1\n: 4 1 0 one\n- 5 10\nP2\n: 4 1 0 two\n- 5 20\nP1\n: 12 1 0 us\n- 13\nP 2\n: 2 1 0 us\nE"
    assert singers(text) == [(4, "1", "one"), (4, "2", "two"), (22, "both", "us")]


@pytest.mark.parametrize("lengths", ["500,500", "0,0,500,500"])
def test_a_ksc_line_keeps_its_word_times_behind_a_bare_mark(lengths):
    (line,) = read_lyrics(f"karaoke.add('00:04.000', '00:05.000', '女：山高', '{lengths}');".encode())
    assert (line.singer, [(each.start, each.text) for each in line.syllables]) == ("female", [(4, "山"), (4.5, "高")])


def test_subtitles_name_voices_by_actor_style_tag_or_row():
    expected = [(4, "female", "here"), (4, "male", "there")]
    assert singers(ass((4, 7, "here", {"style": "女"}), (4, 7, "there", {"name": "Male"}))) == expected
    assert singers(vtt((4, 7, "<v Female>here</v>\n<v Male>there</v>"))) == expected
    assert singers(vtt((4, 7, "F: here\nM: there"))) == expected


@pytest.mark.parametrize("time", ["00:00.50", "00:07.00", "00:27.00"])
@pytest.mark.parametrize(
    "credit",
    [
        "作词 : 某某",
        "词/曲：某某",
        "作曲 某某某",
        "混音工程师 Mixing Engineer：Some One",
        "Lyrics by Some One",
        "Produced by: someone",
        "Music: Some One",
        "未经许可，不得翻唱或使用",
        "www.example.com",
        "(Guitar solo)",
        "[Chorus]",
    ],
)
def test_a_credit_is_left_out_wherever_it_stands(credit, time):
    assert read(f"[{time}]{credit}\n" + lrc((CHINESE, 0))) == at_starts(CHINESE)


def test_a_title_and_unknown_roles_are_left_out_among_other_credits():
    head = "[00:00]小路\n[00:01]作词：某某\n[00:02]马头琴：某某\n[00:03]音乐营销：某某文化传媒有限公司\n"
    assert read(head + lrc((CHINESE, 0))) == at_starts(CHINESE)


@pytest.mark.parametrize("place", [0, 2, 3])
@pytest.mark.parametrize(
    "line",
    [
        "唱一曲：送给远方的你",
        "未经允许 擅自特别喜欢你",
        "Awww... baby",
        "Music: it keeps me breathing",
        "Written by the stars above",
        "我对你说：别走开",
        "一首歌曲 唱不完",
        "Solo",
        "(boy) you make me wonder",
    ],
)
def test_a_sung_line_that_looks_like_a_credit_is_kept(line, place):
    words = [line if index == place else text for index, text in enumerate(CHINESE)]
    assert read("[00:01]作词：某某\n" + lrc((words, 0))) == at_starts(words)


@pytest.mark.parametrize(
    "text",
    [
        '{"t":0,"c":[{"tx":"作词: "}]}\n[4000,900](4000,400,0)山(4400,500,0)高',
        "[ti:x]\n[4000,900]山(4000,400)高(4400,500)",
        '<?xml version="1.0"?>\n<QrcInfos><Lyric_1 LyricContent="[4000,900]山(4000,400)高(4400,500)\n"/></QrcInfos>',
        "［00：04.00］<00：04.00>山<00：04.40>高<00：04.90>",
        '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:m="http://www.w3.org/ns/ttml#metadata"><body><div>'
        '<p begin="4" end="5"><span begin="0:04.000" end="4.4s">山</span><span begin="4400ms" end="4.9">高</span>'
        '<span m:role="x-translation">high hills</span></p></div></body></tt>',
    ],
    ids=["yrc", "qrc", "qrc in xml", "full-width lrc", "ttml"],
)
def test_downloaders_formats_give_word_times(text):
    (line,) = read_lyrics(text.encode())
    assert [(each.start, each.end, each.text) for each in line.syllables] == [(4, 4.4, "山"), (4.4, 4.9, "高")]


def test_ultrastar_follows_a_change_of_bpm():
    assert read("#BPM:15\n#GAP:4000\n: 0 1 0 one\n- 2\nB 6 30\n: 6 1 0 two\n- 8\n: 18 1 0 three\nE") == [
        (4, "one"),
        (10, "two"),
        (16, "three"),
    ]


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("I don’t know why", "gbk"),
        ("I don’t know why", "cp932"),
        ("I don’t know why", "cp1252"),
        ("oh 我的朋友", "big5"),
    ],
)
def test_mostly_english_words_are_read_in_any_encoding(line, encoding):
    words = (line, *ENGLISH[1:])
    assert read(lrc((words, 0)), encoding) == at_starts(words)


def test_a_title_tag_that_was_cut_in_a_character_spoils_nothing():
    content = b"[ti:" + "小路旁".encode()[:-1] + b"]\n" + lrc((CHINESE, 0)).encode()
    assert [line.text for line in read_lyrics(content)] == list(CHINESE)
