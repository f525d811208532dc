import os

from banwu.box.workers import cache as caching
from banwu.box.workers.cache import Cache


def filled(cache, *keys):
    paths = [cache.place(".dance", key) for key in keys]
    for age, path in enumerate(paths):
        path.write_bytes(bytes(100))
        os.utime(path, (age, age))
    return paths


def test_the_file_used_longest_ago_goes_first(tmp_path):
    cache = Cache(tmp_path / "cache", 250)
    paths = filled(cache, "a", "b", "c")
    cache.place(".dance", "a")
    cache.trim()
    assert [path.exists() for path in paths] == [True, False, True]


def test_a_nearly_full_disk_empties_the_cache_of_all_but_what_is_wanted(tmp_path, monkeypatch):
    cache = Cache(tmp_path / "cache", 1e9)
    paths = filled(cache, "a", "b")
    monkeypatch.setattr(caching, "RESERVE", 1e18)
    cache.trim(spare=paths[0])
    assert [path.exists() for path in paths] == [True, False]


def test_what_a_kill_left_half_written_is_cleared_but_not_what_is_being_written(tmp_path):
    (old := tmp_path / ".part-1.dance").touch()
    (new := tmp_path / ".part-2.dance").write_bytes(bytes(100))
    os.utime(old, (0, 0))
    Cache(tmp_path, 0).trim()
    assert (old.exists(), new.exists()) == (False, True)
