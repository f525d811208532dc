from banwu.errors import FileError


def test_a_cause_that_quotes_the_file_stays_one_short_line():
    (line,) = str(FileError("a.toml", "has\n\x1b[2J" + "x" * 9000 + " in it")).splitlines()
    assert (line[:15], line[-7:], len(line)) == ("a.toml: has [2J", "x in it", 508)
