"""Whatever can reach a page has a code, and every code has its words in both languages."""

import ast
import errno
import os
import pickle
import re
from functools import cache
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

import banwu
from banwu.box.explanations import explain_song
from banwu.box.problems import Area, Monitor
from banwu.errors import BanwuError, FileError, message_of, unwritable
from banwu.messages import TABLES, Message, recognised, wordings

SOURCE = Path(banwu.__file__).parent
WORDINGS = {code: wording for table in TABLES for code, wording in wordings(table).items()}
PROBLEMS = {code: wording for code, wording in WORDINGS.items() if wording.area}
CHINESE = re.compile("[一-鿿]")
# Their errors are answers to requests or causes of problems, and so must be raised with a code.
REACH_A_PAGE = (
    "box/api/**/*.py",
    "box/backdrop/*.py",
    "box/decisions/fields.py",
    "box/decisions/history.py",
    "box/decisions/live_settings.py",
    "box/decisions/songs.py",
    "box/ear/[cp]*.py",
    "box/ear/learning/*.py",
    "box/ear/sound_inputs.py",
    "box/hub/client.py",
    "box/live/*.py",
    "box/players/[fmp]*.py",
    "box/songs/locator.py",
    "box/state/[acd]*.py",
    "box/upkeep/*.py",
)
# Their errors are kept as text for each song that fails, and so must be among the causes.
FAIL_A_SONG = (
    "music/hearing/decode.py",
    "music/hearing/media.py",
    "music/identity.py",
    "music/karaoke/midi.py",
    "box/workers/process.py",
    "box/workers/song_jobs.py",
    "box/workers/tasks.py",
)


@cache
def nodes_of(path):
    return list(ast.walk(ast.parse(path.read_text("utf-8"))))


def name_of(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def calls_of(*names):
    for path in SOURCE.rglob("*.py"):
        if "node_modules" not in path.parts:
            yield from ((path, n) for n in nodes_of(path) if isinstance(n, ast.Call) and name_of(n) in names)


def texts_in(node):
    """What an expression may say, with 1 for each value."""
    if isinstance(node, ast.IfExp):
        return [*texts_in(node.body), *texts_in(node.orelse)]
    if isinstance(node, ast.JoinedStr):
        return ["".join(part.value if isinstance(part, ast.Constant) else "1" for part in node.values)]
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def texts_raised_in(patterns):
    for path in (path for pattern in patterns for path in SOURCE.glob(pattern)):
        for node in nodes_of(path):
            is_raised_call = isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call)
            if is_raised_call and node.exc.args and name_of(node.exc) != "ValueError":
                yield from ((f"{path.name}:{node.lineno}", text) for text in texts_in(node.exc.args[-1]))


def places_in(*templates):
    return {name for template in templates for _, name, _, _ in Formatter().parse(template) if name}


def places_of(wording):
    fixes = (wording.fix.en, wording.fix.zh) if wording.fix else ()
    return places_in(wording.line, wording.en, wording.zh, *fixes)


def test_every_code_has_chinese_and_english_and_every_problem_a_cure():
    assert len(WORDINGS) == sum(len(wordings(table)) for table in TABLES)
    for code, wording in WORDINGS.items():
        for words in filter(None, (wording, wording.fix)):
            has_no_words = re.fullmatch(r"({\w+}|：)+", words.zh)
            assert CHINESE.search(words.zh) or has_no_words, code
            assert words.en, code
            assert not CHINESE.search(words.en), code
    for code, wording in PROBLEMS.items():
        assert wording.fix, code
        assert wording.area in get_args(Area), code
    for code, wording in wordings("causes").items():
        assert WORDINGS[wording.in_a_song].fix, code
        assert places_of(wording) == places_in(wording.line or wording.en), code


def test_the_source_uses_just_the_codes_that_have_words_and_gives_each_its_values():
    used = {wording.in_a_song for wording in wordings("causes").values()}
    for path, call in calls_of("Message", "problem_of", "Monitor"):
        for code in texts_in(call.args[0]):
            used.add(code)
            assert code in (WORDINGS if name_of(call) == "Message" else PROBLEMS), (path.name, code)
            if isinstance(call.args[0], ast.Constant):
                has_cause = len(call.args) > 1 or name_of(call) == "Monitor"
                given = {keyword.arg for keyword in call.keywords} | ({"cause"} if has_cause else set())
                assert given == places_of(WORDINGS[code]), (path.name, code)
    for script in (Path(__file__).parents[1] / "packaging/deb/upgrade").iterdir():
        used.update(re.findall(r"\bsoftware_\w+", script.read_text()))
    assert WORDINGS.keys() - wordings("causes").keys() == used


def test_no_problem_is_made_without_a_code():
    assert [path.name for path, _ in calls_of("Problem")] == ["problems.py"]


def test_no_error_that_reaches_a_page_or_fails_a_song_is_only_in_english():
    raised = list(texts_raised_in(REACH_A_PAGE + FAIL_A_SONG))
    assert len(raised) > 30
    assert [(place, text) for place, text in raised if recognised(text).code == "detail"] == []


def test_each_cause_is_recognised_from_its_own_text():
    for code, wording in wordings("causes").items():
        message = Message(code, Message("damaged"), **dict.fromkeys(places_of(wording) - {"cause"}, "7"))
        found = recognised(f"/songs/a: b.mp3: {message}")
        assert (found.values, found.cause.code, str(found.cause)) == ({"path": "/songs/a: b.mp3"}, code, str(message))


@pytest.mark.parametrize(
    ("number", "english", "chinese"),
    [
        (errno.ENOSPC, "Free some space", "清理"),
        (errno.EACCES, "read or write", "权限"),
        (errno.EMLINK, "state", "数据"),
    ],
)
def test_a_problems_advice_fits_its_cause(number, english, chinese):
    monitor = Monitor("decisions_failing")
    monitor.failed(unwritable("/state/labels.sqlite", OSError(number, os.strerror(number))))
    assert monitor.problem.what == f"/state/labels.sqlite: cannot be written: {os.strerror(number)}"
    assert english in monitor.problem.fix
    assert chinese in monitor.problem.explanation.fix.zh


@pytest.mark.parametrize(
    ("error", "what", "fix"),
    [
        ("is empty", "文件有问题：内容是空的", "Replace it with a good copy"),
        ("/songs/a.mp4: is longer than 2 hours", "文件太大：时长超过 2 小时", "Cut it"),
        ("cannot be read: Permission denied", "文件无法读取：没有权限", "Let the box's user"),
        ("did something new", "无法伴舞。技术信息（英文）：did something new", "Try another copy"),
    ],
)
def test_a_failed_song_is_explained_from_the_text_that_was_kept(error, what, fix):
    explanation = explain_song(error)
    assert explanation.what.zh == what
    assert explanation.fix.en.startswith(fix)


def test_a_code_and_its_values_survive_the_way_from_a_worker():
    message = Message("settings_mistake", Message("setting_unknown", name="{dancerz}", hint=""))
    for error in (BanwuError(message), FileError("a.toml", message)):
        copy = pickle.loads(pickle.dumps(error))
        assert str(copy).endswith("there is no setting '{dancerz}'")
        assert message_of(copy).what("zh").endswith("没有 {dancerz} 这项设置")


def test_a_cause_is_recognised_after_the_path_of_a_song_on_the_hub():
    assert "主机" in recognised("hub:/songs/a.mp3: has not come from the hub yet").what("zh")
