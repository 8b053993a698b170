import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from graal_py import cache
from graal_py_hsail.asm import parser
from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cpu.device import CpuDevice
from graal_py_hsail.devices.cuda.device import CudaDevice
from graal_py_hsail.devices.cuda.driver import Driver
from graal_py_hsail.devices.llvm import disk_cache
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


def python(script, cwd=ROOT):
    return subprocess.run([sys.executable, "-c", script], cwd=cwd, check=False).returncode


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_each_module_runs_its_own_code_from_the_cache(device, monkeypatch):
    assert [stored(device, 1), stored(device, 2)] == [{1}, {2}]
    forbid_finalizing(monkeypatch)
    assert [stored(device, 1), stored(device, 2)] == [{1}, {2}]


@pytest.mark.parametrize("card", [False, True])
def test_cached_code_is_loaded_from_text_without_parsing_or_printing(card, monkeypatch):
    device = CudaDevice(Driver(FakeDriver())) if card else CpuDevice(Processor.host())
    monkeypatch.setattr(HSAILAssembler, "text", lambda *_: pytest.fail("printed"))
    device.load_text(storing(1))
    monkeypatch.setattr(parser, "parse_module", lambda *_: pytest.fail("parsed"))
    device.load_text(storing(1))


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
    assert len(list(cache_folder.glob("*.finalized"))) == 2


def test_serial_code_has_its_own_entry(cache_folder):
    assert stored("cpu", 1) == stored("cpu", 1, serial=True) == {1}
    assert len(list(cache_folder.glob("*.finalized"))) == 2


def test_processes_share_entries_until_a_source_changes(tmp_path, cache_folder):
    for package in "graal_py", "graal_py_hsail":
        shutil.copytree(ROOT / package, tmp_path / package)
    script = f"""
from graal_py import cache
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices import open_device
open_device("cpu").load(parse_module({storing(1)!r}))"""
    assert python(script, tmp_path) == 0
    (entry,) = cache_folder.glob("*.finalized")
    inode = entry.stat().st_ino
    assert python(script, tmp_path) == 0
    assert [file.stat().st_ino for file in cache_folder.glob("*.finalized")] == [inode]
    with (tmp_path / "graal_py_hsail/devices/cpu/plan.py").open("a") as source:
        source.write("# Changed.\n")
    assert python(script, tmp_path) == 0
    assert len(list(cache_folder.glob("*.finalized"))) == 2


@pytest.mark.parametrize(
    "change",
    [(disk_cache.llvmlite, "__version__", "0.0"), (disk_cache.binding, "llvm_version_info", ())],
)
def test_another_llvm_misses(change, cache_folder, monkeypatch):
    for _ in range(2):
        CpuDevice(Processor.host()).load(parse_module(storing(1)))
        monkeypatch.setattr(*change)
    assert len(list(cache_folder.glob("*.finalized"))) == 2


def test_a_process_killed_while_storing_leaves_only_a_draft_to_evict(cache_folder, monkeypatch):
    script = f"""
import os, signal, pathlib
from graal_py_hsail.devices.cpu.interrupts import watchdog
from tests.support.launching import load
watchdog()
pathlib.Path.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
load("cpu", {storing(7)!r})"""
    assert python(script) == -signal.SIGKILL
    (draft,) = cache_folder.glob("*.finalized")
    monkeypatch.setattr(cache, "_MAX_ENTRIES", 1)
    assert stored("cpu", 7) == {7}
    (entry,) = cache_folder.glob("*.finalized")
    assert entry != draft


def test_a_folder_that_cannot_be_made_is_no_error(cache_folder):
    cache_folder.write_text("a file")
    assert stored("cpu", 3) == {3}
