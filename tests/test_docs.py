"""The manual says all that the product offers, and nothing that it does not."""

import re
import tomllib
from pathlib import Path

import click
import pytest

from banwu.box.decisions.fields import SWITCHES
from banwu.box.state.config import DEFAULTS, parse
from banwu.library.pack import compile_file
from tests.command_line import commands

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def read(path):
    return path.read_text(encoding="utf-8")


def sources(*patterns):
    folders = [ROOT / name for name in ("appliance/banwu", "models", "packaging", "scripts", "docs/examples")]
    found = (path for folder in folders for pattern in patterns for path in folder.rglob(pattern))
    return [path for path in found if not {"node_modules", "dist", "build"} & set(path.relative_to(ROOT).parts)]


def options(command):
    return [each.opts for each in command.params if isinstance(each, click.Option) and not each.hidden]


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(folder, link):
    name, _, anchor = link.partition("#")
    return (folder / name).exists() and (not anchor or anchor in anchors(folder / name))


def test_every_command_and_option_is_in_the_reference():
    usages, missing = re.findall(r"^\| `(banwu [^`]*)`", read(DOCS / "commands.md"), re.MULTILINE), []
    for name, command in commands():
        if not isinstance(command, click.Group):
            usage = " ".join(usage for usage in usages if f"{usage} ".startswith(f"{name} "))
            missing += [name] * (not usage)
            missing += [f"{name} {flags[0]}" for flags in options(command) if not flags_in(usage) & set(flags)]
    assert missing == []


def test_every_command_and_option_that_a_page_shows_exists():
    known, wrong = dict(commands()), []
    for page in PAGES:
        typed = re.findall(r"`(?:sudo )?(banwu [^`]*)`", FENCED.sub("", read(page)))
        for _, block in FENCED.findall(read(page)):
            typed += re.findall(r"^(?:\$ |sudo )?(banwu [^#|\n]*)", block, re.MULTILINE)
        for line in (" ".join(line.split()) for line in typed):
            name = max((name for name in known if f"{line} ".startswith(f"{name} ")), key=len)
            rest, command = line.removeprefix(name), known[name]
            no_command = isinstance(command, click.Group) and re.match(" [a-z]", rest)
            if no_command or flags_in(rest) - {"--help", *(flag for flags in options(command) for flag in flags)}:
                wrong.append((page.name, line))
    assert wrong == []


def test_the_settings_page_has_every_setting_and_no_other():
    tables = {name: keys for name, keys in DEFAULTS.items() if isinstance(keys, dict) and name not in SWITCHES}
    keys = {f"{name}.{key}" for name in tables for key in tables[name]} | DEFAULTS.keys() - tables.keys() - {"format"}
    first_cells = " ".join(re.findall(r"^\| ([^|]*)", read(DOCS / "settings.md"), re.MULTILINE))
    assert set(re.findall(r"`([\w.]+)`", first_cells)) == keys


def test_every_environment_variable_is_in_the_manual():
    used = {name for path in (ROOT / "appliance").rglob("*.py") for name in re.findall(r'"(BANWU_\w+)"', read(path))}
    assert "BANWU_STATE" in used
    assert used - set(re.findall(r"BANWU_\w+", "".join(map(read, PAGES)))) == set()


@pytest.mark.parametrize("name", ["integrator.md", "wire.md"])
def test_the_examples_of_settings_are_taken(name):
    blocks = [block for language, block in FENCED.findall(read(DOCS / name)) if language == "toml"]
    assert blocks
    for block in blocks:
        assert parse(tomllib.loads(block), ROOT) != parse({}, ROOT)


def test_the_choreographer_s_first_move_compiles(tmp_path):
    (path := tmp_path / "moves.toml").write_text(FENCED.search(read(DOCS / "choreographer.md"))[2])
    assert [(move.name, move.counts) for move in compile_file(path).moves] == [("grapevine-clap", 8)]


@pytest.mark.parametrize(("name", "language"), [("operator.zh.md", 0), ("operator.md", 1)])
def test_the_operator_s_guide_names_controls_as_the_console_does(name, language):
    phrases = re.findall(r'\["(.*?)", "(.*?)"\]', read(ROOT / "appliance/banwu/web/src/console/words.ts"))
    named = {part for bold in re.findall(r"\*\*(.*?)\*\*", read(DOCS / name)) for part in bold.split(" → ")}
    assert len(named) > 20
    assert named - {phrase[language].rstrip("…") for phrase in phrases} == set()


def test_every_link_leads_somewhere_and_every_page_is_linked_from_the_readme():
    pages = [*PAGES, ROOT / "CHANGELOG.md", *sources("*.md")]
    links = {page: re.findall(r"]\((?!\w+:)([^)]+)", FENCED.sub("", read(page))) for page in pages}
    whole = [(page, page.name * link.startswith("#") + link) for page in pages for link in links[page]]
    assert [(page.name, link) for page, link in whole if not leads_somewhere(page.parent, link)] == []
    assert set(PAGES[1:]) - {ROOT / link for link in links[PAGES[0]]} == set()


def test_every_page_that_the_code_points_to_is_there():
    files = sources("*.py", "*.ts", "*.js", "*.cs", "*.md", "*.service", "*.sh")
    pointers = {(path.name, link) for path in files for link in re.findall(r"\bdocs/[\w.-]+\.md", read(path))}
    assert pointers
    assert [(name, link) for name, link in pointers if not leads_somewhere(ROOT, link)] == []
