import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from banwu.box.system.provisioning.answers import read_answers
from banwu.box.system.provisioning.locations import Share
from banwu.box.system.provisioning.names import OTHER_NAMES, name_of
from banwu.box.system.provisioning.values import BackdropAnswer, PlayerAnswer, Prefix
from banwu.errors import FileError
from tests.signing import Studio

EXAMPLE = Path(__file__).parents[3] / "packaging/deb/answers.txt"
SHARE = r"songs = \\nas\ktv"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(*lines, encoding="utf-8"):
        path.write_bytes("\r\n".join(lines).encode(encoding))
        return read_answers(path)

    path = tmp_path_factory.mktemp("stick") / "answers.txt"
    Studio(path.parent, "hq")
    Studio(path.parent, "software")
    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_notepads_encodings_read_alike(read, encoding):
    answers = read("room = 牡丹厅", r"songs = \\192.168.1.5\歌库", "user = ktv", "password = 密码1", encoding=encoding)
    assert (answers.room, answers.share, answers.password) == ("牡丹厅", Share("cifs", "//192.168.1.5/歌库"), "密码1")


def test_the_example_is_read_with_its_commented_answers_too(read):
    assert read_answers(EXAMPLE).songs == (Path("/srv/songs"),)
    lines = [line.removeprefix("# ") for line in EXAMPLE.read_text("utf-8").splitlines() if " = " in line]
    answers = read(*(re.sub(r"(\w+)\.pub", r"\1\\\1.pub", line) for line in lines if not line.startswith("player")))
    assert (answers.user, answers.hub, answers.key[0].name) == ("ktv", "auto", "hq")


def test_no_two_answers_share_a_name():
    for name, others in OTHER_NAMES.items():
        assert {name_of(word) for word in (name, *others.split())} == {name}


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("room = 208", "包廂：208"),
        ("songs = /srv/歌、曲", "歌库＝/srv/歌、曲"),
        (r"songs = \\192.168.1.5\ktv", "歌曲目录：、、１９２。１６８。１。５、ktv"),
        ("songs = none", "曲库 = 无"),
        ("player = listen", "播放器：聽聲"),
        ("backdrop = grabber USB Video", "背景：采集卡　USB Video"),
        (r"prefix = D:\KTV = /srv/songs", "路径前缀：Ｄ：＼KTV → ／srv／songs"),
        ("offset = -80", "画面延迟（毫秒）：－８０毫秒"),
        ("quiet_hours = 03:00-11:30", "分析时段：３点至１１：３０"),
        ("wifi_name = KTV Café", "无线名称：KTV\xa0Cafe\u0301"),
        ("is_hub = yes", "是中心主机：是"),
        ("hub = auto", "中心主机：自动"),
        ("hub = 192.168.1.10", "中心主机：１９２。１６８。１。１０"),
        ("guests = no", "客人遥控：關閉"),
        ("lamps = rgb at 1 x4", "灯具：ｒｇｂ　ａｔ　１　ｘ４"),
        ("software_key = software/software.pub", r"软件公钥：software\software.pub"),
    ],
)
def test_an_answer_means_the_same_in_chinese(read, english, chinese):
    name = english.split()[0]
    assert getattr(read(chinese), name) == getattr(read(english), name)


def test_a_wifi_password_loses_its_full_width_and_a_shares_password_keeps_it(read):
    answers = read(SHARE, "账号：ktv", "密码：８８！", "WiFi名称：KTV", "WiFi密码：８８８８６６６６")
    assert (answers.password, answers.wifi_password) == ("８８！", "88886666")


def test_a_mistake_in_a_chinese_answer_is_also_explained_in_chinese(read):
    with pytest.raises(FileError) as caught:
        read("room = 208", "客人遥控：也许")
    assert re.fullmatch(".*line 2: write yes or no\n.*第 2 行：请写“是”或“否”", caught.value.explained())


def test_a_chinese_keyboards_signs_are_understood(read):
    answers = read("　Room：“208”", "ＨＵＢ＝１９２。１６８。１。１０", "Hub Token = abc", "kiosk: 是", "＃ 备注")
    assert (answers.room, answers.hub, answers.kiosk) == ("208", "http://192.168.1.10:8770", True)


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("songs = /media/ktv/My Songs/", (Path("/media/ktv/My Songs"),)),
        ("songs = \\\\nas\\ktv\\pop\\", (Share("cifs", "//nas/ktv/pop"),)),
        ("songs = smb://nas/my%20songs", (Share("cifs", "//nas/my songs"),)),
        ("songs = nas:/export/ktv", (Share("nfs", "nas:/export/ktv"),)),
        ("songs = nfs://10.0.0.2/ktv", (Share("nfs", "10.0.0.2:/ktv"),)),
        ("player = HTTP", PlayerAnswer()),
        ("player = Listen", PlayerAnswer(by_ear=True)),
        ("player = mpv /run/user/1000/mpv.socket", PlayerAnswer(mpv="/run/user/1000/mpv.socket")),
        ("player = PiKaraoke", PlayerAnswer(pikaraoke="http://127.0.0.1:5555")),
        ("player = pikaraoke https://ktv.example/", PlayerAnswer(pikaraoke="https://ktv.example")),
        ("hub =", ""),
        ("hub = 10.0.0.2:9000", "10.0.0.2:9000"),
        ("hub = http://127.0.0.1:8000/", "http://127.0.0.1:8000"),
        ("songs = None", ()),
        ("listen = none", ""),
        ("never_dance = 无", ()),
        ("wifi_name = none", ""),
        ("backdrop = 舞台", BackdropAnswer("stage")),
        ("quiet_hours = 23 to 6", "23:00-06:00"),
        ("offset = +120 ms", 120),
        (r"prefix = \\nas\ktv -> /srv/a=b", (Prefix(r"\\nas\ktv", Path("/srv/a=b")),)),
        ('room = "VIP #8"', "VIP #8"),
    ],
)
def test_each_way_of_writing_an_answer(read, line, value):
    assert getattr(read(line), line.split()[0]) == value


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["kiosc = yes"], "did you mean `kiosk`"),
        (["kiosk = perhaps"], "yes or no"),
        (["room = 208  # by the lift"], "a line of its own"),
        (["room = 1", "room = 2"], "another value on line 2"),
        (["room = " + "x" * 61], "at most 60"),
        (["format = 2"], "upgrade"),
        ([r"songs = D:\KTV"], "a folder on the box"),
        (["songs = /srv/" + "歌" * 86], "so long a name"),
        (["songs = -o:/x"], "a folder on the box"),
        ([f"songs = /srv/{n}" for n in range(101)], "at most 100"),
        ([SHARE, "songs = nas:/ktv"], "one share"),
        ([SHARE, "password = hunter2"], "both `user` and `password`"),
        (["songs = /srv/songs", "password = hunter2"], "need a Windows share"),
        ([SHARE, "share_options = vers=1.0,password=hunter2"], "their own lines"),
        (["songs = smb://ktv:hunter2@nas/ktv"], "a folder on the box"),
        (["password hunter2"], "name = value"),
        (["password hunter2=="], "no such name"),
        (["player = mpv"], "its/socket"),
        (["player = listen USB Audio"], "line of its own"),
        (["listen = default"], "own name"),
        (["listen = yes"], "own name"),
        (["hub = 10.0.0.2:99999"], "write an address"),
        (["hub = http://10.0.0.2"], "`hub_token`"),
        (["hub = 10.0.0.2:8770"], "bare address"),
        (["hub = 192168100200"], "write an address"),
        (["hub = yes"], "`is_hub = yes`"),
        (["is_hub = yes", "hub = auto"], "not both"),
        (["hub = auto", "hub_token = hunter2"], "needs no token"),
        (["hub = auto", "hub_id = hunter2"], "four groups"),
        (["hub_id = AAAA-BBBB-CCCC-DDDD"], "needs `hub = auto`"),
        (["songs ="], "or `none`"),
        (["songs = none", "songs = /srv/songs"], "both as `none`"),
        (["offset = 0.5"], "whole number"),
        (["offset = 1001"], "-1000 to 1000"),
        (["quiet_hours = 3:75-11:00"], "03:00-11:00"),
        ([r"prefix = D:\KTV"], "the folder that this stands for"),
        ([r"prefix = D:\KTV = /a", "prefix = d:/ktv/ = /b"], "two folders"),
        ([SHARE, r"numbers = \\nas\ktv2\songs.csv"], "within the share"),
        (["lights = hunter2"], "artnet 192.168.1.50"),
        (["lights = artnet 10.0.0.9"], "describe the lamps"),
        (["lamps = rgb at 1 x4", "lamps = dimmer at 12"], "earlier ones"),
        ([f"lights = artnet 10.0.0.{n}" for n in range(9)], "at most 8"),
        (["key = hq/hq.pub", "software_key = hq/hq.pub"], "a key of its own"),
        (["key = hq/hq.key"], "is a private key"),
        (["key = lost.pub"], "lost.pub: cannot be read"),
    ],
)
def test_a_bad_answer_names_its_line_and_cause_and_never_a_password(read, lines, cause):
    with pytest.raises(FileError) as caught:
        read("# Room 208", *lines)
    assert f"answers.txt: line {len(lines) + 1}: " in str(caught.value)
    assert cause in str(caught.value)
    assert "hunter2" not in str(caught.value)


def test_a_file_with_no_answers_is_refused(read):
    with pytest.raises(FileError, match="has no answers"):
        read("format = 1", "# room = 208")


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=30))
def test_any_password_can_be_given_in_quotes(read, password):
    answers = read(SHARE, "user = ktv", f'password = "{password}"')
    assert answers.password == password
    assert "password" not in repr(answers)
