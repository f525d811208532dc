from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from banwu.box.system.provisioning.answers import PlayerAnswer, Share, read_answers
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
    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_notepads_encodings_read_alike(read, encoding):
    answers = read("room = 牡丹厅", r"songs = \\192.168.1.5\歌库", "user = ktv", "password = 密码1", encoding=encoding)
    assert (answers.room, answers.share, answers.password) == ("牡丹厅", Share("cifs", "//192.168.1.5/歌库"), "密码1")


def test_the_example_is_read_with_its_commented_answers_too(read):
    assert read_answers(EXAMPLE).songs == (Path("/srv/songs"),)
    lines = [line.removeprefix("# ") for line in EXAMPLE.read_text("utf-8").splitlines() if " = " in line]
    answers = read(*(line.replace("hq.pub", r"hq\hq.pub") for line in lines if not line.startswith("player")))
    assert (answers.user, answers.hub, answers.key[0].name) == ("ktv", "http://192.168.1.10:8770", "hq")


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
        (["hub = 10.0.0.2"], "`hub_token`"),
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
