import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cpu.device import CpuDevice
from graal_py_hsail.devices.cuda.device import CudaDevice
from graal_py_hsail.devices.cuda.driver import Driver
from graal_py_hsail.devices.llvm import disk_cache
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.llvm.translation import Translation
from tests.support.cuda_driver import FakeDriver
from tests.support.launching import HEADER, launch

ROOT = Path(__file__).parents[4]


def storing(value):
    return f"""{HEADER} kernel &run(kernarg_u64 %out) {{
        workitemabsid_u64 $d0, 0; ld_kernarg_u64 $d1, [%out]; mad_u64 $d0, $d0, 4, $d1;
        st_global_align(4)_u32 {value}, [$d0]; ret; }};"""


def stored(device, value, **options):
    out = np.zeros(100, np.int32)
    launch(device, storing(value), len(out), out, **options)
    return set(out.tolist())


def forbid_finalizing(monkeypatch):
    monkeypatch.setattr(Translation, "__init__", lambda *_: pytest.fail("finalized again"))


class Finalizer:
    """Makes so many bytes, and records each time that it has to."""

    def __init__(self):
        self.misses = []

    def __call__(self, size):
        @disk_cache.cached_on_disk
        def finalize(layout, size):
            self.misses.append(size)
            return b"x" * size

        assert finalize(ModuleLayout(parse_module(HEADER)), size) == b"x" * size


@pytest.fixture
def finalize():
    return Finalizer()


def python(script, cwd=ROOT):
    return subprocess.run([sys.executable, "-c", script], cwd=cwd, check=False).returncode


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_each_module_runs_its_own_code_from_the_cache(device, monkeypatch):
    assert [stored(device, 1), stored(device, 2)] == [{1}, {2}]
    forbid_finalizing(monkeypatch)
    assert [stored(device, 1), stored(device, 2)] == [{1}, {2}]


def test_each_architecture_has_its_own_ptx(monkeypatch):
    def ptx(capability):
        api = FakeDriver(capability)
        _executable = CudaDevice(Driver(api)).load(parse_module(storing(1)))
        return api.modules[0]

    first = ptx((8, 0)), ptx((9, 0))
    assert first[0] != first[1]
    forbid_finalizing(monkeypatch)
    assert (ptx((8, 0)), ptx((9, 0))) == first


def test_each_processor_has_its_own_entry(cache_folder):
    host = Processor.host()
    for processor in host, replace(host, features=""), host:
        CpuDevice(processor).load(parse_module(storing(1)))
    assert len(list(cache_folder.iterdir())) == 2


def test_serial_code_has_its_own_entry(cache_folder):
    assert stored("cpu", 1) == stored("cpu", 1, serial=True) == {1}
    assert len(list(cache_folder.iterdir())) == 2


def test_processes_share_entries_until_a_source_changes(tmp_path, cache_folder):
    for package in "graal_py", "graal_py_hsail":
        shutil.copytree(ROOT / package, tmp_path / package)
    script = f"""
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices import open_device
open_device("cpu").load(parse_module({storing(1)!r}))"""
    assert python(script, tmp_path) == 0
    (entry,) = cache_folder.iterdir()
    inode = entry.stat().st_ino
    assert python(script, tmp_path) == 0
    assert [file.stat().st_ino for file in cache_folder.iterdir()] == [inode]
    with (tmp_path / "graal_py_hsail/devices/cpu/plan.py").open("a") as source:
        source.write("# Changed.\n")
    assert python(script, tmp_path) == 0
    assert len(list(cache_folder.iterdir())) == 2


@pytest.mark.parametrize(
    "change",
    [
        (disk_cache.llvmlite, "__version__", "0.0"),
        (disk_cache.binding, "llvm_version_info", (0, 0, 0)),
        (disk_cache.version, "__version__", "0.0"),
    ],
)
def test_another_release_misses(change, finalize, monkeypatch):
    for _ in range(2):
        monkeypatch.setattr(disk_cache, "_TOOLCHAIN", disk_cache._identify_toolchain())
        finalize(1)
        monkeypatch.setattr(*change)
    assert finalize.misses == [1, 1]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: bytes(len(data)),
        lambda data: data.replace(b"xxxxx", b"xxyxx", 1),
    ],
)
def test_a_damaged_entry_is_replaced(damage, finalize, cache_folder):
    finalize(100)
    (entry,) = cache_folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    finalize(100)
    finalize(100)
    assert finalize.misses == [100, 100]


def test_an_entry_under_anothers_name_is_ignored(finalize, cache_folder):
    finalize(1)
    finalize(2)
    shutil.copy(*cache_folder.iterdir())
    finalize(1)
    finalize(2)
    assert len(finalize.misses) == 3


def test_entries_are_private(finalize, cache_folder, monkeypatch):
    finalize(1)
    (entry,) = cache_folder.iterdir()
    assert [path.stat().st_mode & 0o777 for path in (cache_folder, entry)] == [0o700, 0o600]
    entry.chmod(0o660)
    finalize(1)
    assert len(finalize.misses) == 2
    monkeypatch.setattr(os, "geteuid", lambda: entry.stat().st_uid + 1)
    finalize(1)
    assert len(finalize.misses) == 3


def test_a_process_killed_while_storing_leaves_only_a_draft_to_evict(cache_folder, monkeypatch):
    script = f"""
import os, signal, pathlib
from tests.support.launching import load
pathlib.Path.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
load("cpu", {storing(7)!r})"""
    assert python(script) == -signal.SIGKILL
    (draft,) = cache_folder.iterdir()
    monkeypatch.setattr(disk_cache, "_MAX_ENTRIES", 1)
    assert stored("cpu", 7) == {7}
    (entry,) = cache_folder.iterdir()
    assert entry != draft


def test_readers_writers_and_evictions_may_race(finalize, cache_folder, monkeypatch):
    monkeypatch.setattr(disk_cache, "_MAX_ENTRIES", 4)
    sizes = np.random.default_rng(0).integers(100_000, 100_006, 400).tolist()
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(finalize, sizes))
    assert 6 < len(finalize.misses) < len(sizes)
    assert len(list(cache_folder.iterdir())) <= 4


@pytest.mark.parametrize(("limit", "value"), [("_MAX_SIZE", 2500), ("_MAX_ENTRIES", 2)])
def test_the_least_recently_used_entry_goes(limit, value, finalize, cache_folder, monkeypatch):
    monkeypatch.setattr(disk_cache, limit, value)
    cache_folder.mkdir()
    (bystander := cache_folder / "notes.txt").write_bytes(bytes(5000))
    for size in 1001, 1002, 1001, 1003, 1001, 1002:
        finalize(size)
        for file in cache_folder.iterdir():  # File times are coarser than this loop.
            os.utime(file, (0, file.stat().st_mtime - 10))
    assert finalize.misses == [1001, 1002, 1003, 1002]
    assert bystander.exists()


def test_a_folder_that_cannot_be_made_is_no_error(cache_folder):
    cache_folder.write_text("a file")
    assert stored("cpu", 3) == {3}


def test_the_off_switch_stops_reading_and_writing(finalize, cache_folder, monkeypatch):
    finalize(1)
    monkeypatch.setenv("GRAAL_PY_NO_CACHE", "1")
    finalize(1)
    finalize(2)
    assert finalize.misses == [1, 1, 2]
    assert len(list(cache_folder.iterdir())) == 1


@pytest.mark.parametrize(
    ("variable", "folder"), [("XDG_CACHE_HOME", "graal-py"), ("HOME", ".cache/graal-py")]
)
def test_the_default_folder(variable, folder, finalize, tmp_path, monkeypatch):
    monkeypatch.delenv("GRAAL_PY_CACHE_DIR")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv(variable, str(tmp_path))
    finalize(1)
    assert len(list((tmp_path / folder).iterdir())) == 1
