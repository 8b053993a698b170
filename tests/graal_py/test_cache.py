import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from graal_py import cache


class Maker:
    """Makes so many bytes unless the cache has them, and records each time that it has to."""

    def __init__(self):
        self.misses = []

    def __call__(self, size):
        entry = cache.CacheEntry("made", size)
        if (value := entry.load()) is None:
            self.misses.append(size)
            entry.store(value := b"x" * size)
        assert value == b"x" * size


@pytest.fixture
def make():
    return Maker()


def test_another_release_misses(make, monkeypatch):
    make(1)
    monkeypatch.setattr(cache.version, "__version__", "0.0")
    monkeypatch.setattr(cache, "TOOLCHAIN", cache._identify_toolchain())
    make(1)
    assert make.misses == [1, 1]


def test_a_process_whose_sources_have_changed_stores_nothing(make, monkeypatch):
    monkeypatch.setitem(cache._SOURCES, cache.__file__, 0)
    make(1)
    make(1)
    assert make.misses == [1, 1]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: bytes(len(data)),
        lambda data: data.replace(b"xxxxx", b"xxyxx", 1),
    ],
)
def test_a_damaged_entry_is_replaced(damage, make, cache_folder):
    make(100)
    (entry,) = cache_folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    make(100)
    make(100)
    assert make.misses == [100, 100]


def test_an_entry_under_anothers_name_is_ignored(make, cache_folder):
    make(1)
    make(2)
    shutil.copy(*cache_folder.iterdir())
    make(1)
    make(2)
    assert len(make.misses) == 3


def test_entries_are_private(make, cache_folder, monkeypatch):
    make(1)
    (entry,) = cache_folder.iterdir()
    assert [path.stat().st_mode & 0o777 for path in (cache_folder, entry)] == [0o700, 0o600]
    entry.chmod(0o660)
    make(1)
    assert len(make.misses) == 2
    monkeypatch.setattr(os, "geteuid", lambda: entry.stat().st_uid + 1)
    make(1)
    assert len(make.misses) == 3


def test_readers_writers_and_evictions_may_race(make, cache_folder, monkeypatch):
    monkeypatch.setattr(cache, "_MAX_ENTRIES", 4)
    sizes = np.random.default_rng(0).integers(100_000, 100_006, 400).tolist()
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(make, sizes))
    assert 6 < len(make.misses) < len(sizes)
    assert len(list(cache_folder.iterdir())) <= 4


@pytest.mark.parametrize(("limit", "value"), [("_MAX_SIZE", 2500), ("_MAX_ENTRIES", 2)])
def test_the_least_recently_used_entry_goes(limit, value, make, cache_folder, monkeypatch):
    monkeypatch.setattr(cache, limit, value)
    cache_folder.mkdir()
    (bystander := cache_folder / "notes.txt").write_bytes(bytes(5000))
    for size in 1001, 1002, 1001, 1003, 1001, 1002:
        make(size)
        for file in cache_folder.iterdir():  # File times are coarser than this loop.
            os.utime(file, (0, file.stat().st_mtime - 10))
    assert make.misses == [1001, 1002, 1003, 1002]
    assert bystander.exists()


def test_the_off_switch_stops_reading_and_writing(make, cache_folder, monkeypatch):
    make(1)
    monkeypatch.setenv("GRAAL_PY_NO_CACHE", "1")
    make(1)
    make(2)
    assert make.misses == [1, 1, 2]
    assert len(list(cache_folder.iterdir())) == 1


@pytest.mark.parametrize(
    ("variable", "folder"), [("XDG_CACHE_HOME", "graal-py"), ("HOME", ".cache/graal-py")]
)
def test_the_default_folder(variable, folder, make, tmp_path, monkeypatch):
    monkeypatch.delenv("GRAAL_PY_CACHE_DIR")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv(variable, str(tmp_path))
    make(1)
    assert len(list((tmp_path / folder).iterdir())) == 1
