"""Songs' titles and artists from their files' names. A folder's names are read together, since they share a pattern."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from banwu.box.songs.name_fields import Kind, fields_of, kind_of, name_of
from banwu.text import letters

FEWEST_FOR_A_PATTERN = 3  # names
USUAL = 0.8  # the share of a folder's names that makes a pattern
RECURS = 0.6  # artists recur and titles do not: at most so many different artists for each different title


class Names(NamedTuple):
    title: str
    artist: str


def title_and_artist(path: PurePath) -> Names:
    """Of a file by itself."""
    return names_in_folder([path], {})[0]


def names_in_folder(paths: Sequence[PurePath], tags: Mapping[int, Names]) -> list[Names]:
    """`tags` has those of some files, by their place in `paths`."""
    stems = list(map(name_of, paths))
    at_bare_hyphens = _bare_hyphens_part_fields(stems)
    rows = _without_labels([fields_of(stem, at_bare_hyphens) for stem in stems])
    if _titles_come_first(rows, tags):
        rows = [[row[-1], *row[:-1]] for row in rows]
    first_fields = Counter(letters(row[0]) for row in rows if len(row) > 1)
    artists = {name for name, count in first_fields.items() if count > 1} | {
        letters(tag.artist) for tag in tags.values()
    }
    artists.add(letters(paths[0].parent.name))
    usually_two_fields = sum(len(row) == 2 for row in rows) >= max(len(rows) / 2, 2)
    return [_names(row, usually_two_fields or letters(row[0]) in artists) for row in rows]


def _names(fields: list[str], starts_with_an_artist: bool) -> Names:
    """Three fields could be parted in two ways, so without more to go on they are all the title."""
    if len(fields) == 2 or (len(fields) > 2 and starts_with_an_artist):
        return Names(" - ".join(fields[1:]), fields[0])
    return Names(" - ".join(fields), "")


def _bare_hyphens_part_fields(stems: list[str]) -> bool:
    """As in Adele-Hello and Adele-Skyfall, but not in Ob-La-Di."""
    pairs = [stem.split("-") for stem in stems if stem.count("-") == 1 and " - " not in stem]
    if len(pairs) < max(USUAL * len(stems), FEWEST_FOR_A_PATTERN):
        return False
    fewer, more = sorted(len(set(column)) for column in zip(*pairs, strict=True))
    return fewer <= RECURS * more


def _without_labels(rows: list[list[str]]) -> list[list[str]]:
    """Without numbers, languages and categories. Names with as many fields have them in the same places."""
    kinds = [list(map(kind_of, row)) for row in rows]
    by_length = defaultdict(list)
    for index, row in enumerate(rows):
        by_length[len(row)].append(index)
    kept = list(rows)
    for indices in by_length.values():
        places = _places_of_labels([rows[index] for index in indices], [kinds[index] for index in indices])
        for index in indices:
            fields = [
                (field, kind)
                for at, (field, kind) in enumerate(zip(rows[index], kinds[index], strict=True))
                if at not in places
            ]
            kept[index] = _by_their_looks(fields, folder_has_told=bool(places))
    return kept


def _places_of_labels(rows: list[list[str]], kinds: list[list[Kind]]) -> set[int]:
    """Numbers differ from file to file, unlike a band that is named by one. A place for the title is always left."""
    if len(rows) < FEWEST_FOR_A_PATTERN:
        return set()
    places = set()
    for at in range(len(rows[0])):
        usual = Counter(each[at] for each in kinds)
        numbers = usual[Kind.CODE] + usual[Kind.NUMBER]
        is_one_name = len({row[at] for row in rows}) == 1 and len(rows[0]) == 2
        if usual[Kind.LANGUAGE] + usual[Kind.CATEGORY] >= USUAL * len(rows) or (
            numbers >= USUAL * len(rows) and not is_one_name
        ):
            places.add(at)
    return places if len(places) < len(rows[0]) else set()


def _by_their_looks(fields: list[tuple[str, Kind]], folder_has_told: bool) -> list[str]:
    """A song may be called 情歌 or 22, so what looks like a label is left out only while there are fields to spare."""
    languages = [at for at, (_, kind) in enumerate(fields) if kind == Kind.LANGUAGE and at >= 2]
    if languages and sum(kind == Kind.WORDS for _, kind in fields[: languages[0]]) >= 2:
        fields = fields[: languages[0]]  # all that a venue puts after the language is a category
    first, first_kind = fields[0]
    is_a_track_number = first_kind == Kind.NUMBER and (len(first) <= 2 or len(fields) > 2)
    if len(fields) > 1 and not folder_has_told and (first_kind <= Kind.CODE or is_a_track_number):
        fields = fields[1:]
    while len(fields) > 2:
        surest = min(reversed(range(len(fields))), key=lambda at: fields[at][1])
        if fields[surest][1] == Kind.WORDS:
            break
        fields = fields[:surest] + fields[surest + 1 :]
    if len(fields) == 2 and fields[1][1] == Kind.LANGUAGE:
        fields = fields[:1]
    return [field for field, _ in fields]


def _titles_come_first(rows: list[list[str]], tags: Mapping[int, Names]) -> bool:
    """By the tags where they match the names, and otherwise by which field recurs."""
    votes = 0
    for index, tag in tags.items():
        ends = letters(rows[index][0]), letters(rows[index][-1])
        title, artist = letters(tag.title), letters(tag.artist)
        if len(rows[index]) > 1:
            votes += (ends[0] == title) + (ends[1] == artist) - (ends[0] == artist) - (ends[1] == title)
    if votes:
        return votes > 0
    pairs = [row for row in rows if len(row) == 2]
    firsts, lasts = ({letters(row[at]) for row in pairs} for at in (0, 1))
    return len(pairs) >= FEWEST_FOR_A_PATTERN and len(lasts) <= RECURS * len(firsts)
