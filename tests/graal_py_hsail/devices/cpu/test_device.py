"""Launches: threads, processes, and the state of the processor."""

import ctypes
import ctypes.util
import multiprocessing
import struct
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from graal_py.errors import DeviceError
from graal_py_hsail.devices.cpu import device
from graal_py_hsail.devices.llvm.processor import Processor
from tests.support.launching import HEADER, launch, load

SCALE = f"""{HEADER} prog kernel &run(kernarg_u64 %a, kernarg_f32 %factor) {{
    ld_kernarg_u64 $d0, [%a]; workitemabsid_u64 $d1, 0; mad_u64 $d0, $d1, 4, $d0;
    ld_kernarg_f32 $s0, [%factor]; ld_global_f32 $s1, [$d0]; mul_f32 $s1, $s1, $s0;
    st_global_f32 $s1, [$d0]; ret; }};"""


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(device, "usable_cores", lambda: 4)


def doubles_each_element_once(loaded, size):
    array = np.ones(size + 70, np.float32)
    loaded.launch(size, array, 2.0)
    return bool((array[:size] == 2).all() and (array[size:] == 1).all())


@pytest.mark.parametrize("worth_sharing", [0, 100e-6, 1e9])
def test_each_work_item_runs_once_however_the_grid_is_split(monkeypatch, worth_sharing):
    monkeypatch.setattr(device, "_WORTH_SHARING", worth_sharing)
    loaded = load("cpu", SCALE)
    for size in (100_003, *range(140), 1000, 4097, 1_000_001):
        assert doubles_each_element_once(loaded, size)


def test_launches_from_several_threads():
    loaded = load("cpu", SCALE)
    with ThreadPoolExecutor(4) as pool:
        sizes = [10, 300_000, 5000] * 20
        assert all(pool.map(doubles_each_element_once, [loaded] * len(sizes), sizes))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_launches_with_workers_of_its_own():
    loaded = load("cpu", SCALE)
    assert doubles_each_element_once(loaded, 1_000_000)

    def child():
        assert doubles_each_element_once(load("cpu", SCALE), 1_000_000)
        assert doubles_each_element_once(loaded, 1_000_000)
        assert [thread.name for thread in threading.enumerate()].count("graal-py worker") == 3

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0


def test_subnormals_are_kept_on_a_thread_that_flushes_them():
    # Where glibc keeps the control register in fenv_t, and its bits for flushing.
    offset, flush = (28, 0x8040) if Processor.host().is_x86 else (0, 1 << 24)
    libm, loaded = ctypes.CDLL(ctypes.util.find_library("m")), load("cpu", SCALE)
    bits = np.array([1, 2, 0x400000], np.uint32)

    def flushing():
        environment = ctypes.create_string_buffer(64)
        libm.fegetenv(environment)
        (control,) = struct.unpack_from("I", environment, offset)
        struct.pack_into("I", environment, offset, control | flush)
        libm.fesetenv(environment)
        loaded.launch(3, bits, 2.0)
        return (bits.view(np.float32) * np.float32(1)).view(np.uint32).tolist()

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(flushing).result() == [0, 0, 0x800000]  # It flushes again afterwards.
    assert bits.tolist() == [2, 4, 0x800000]


def test_recursion_from_lanes_stops_at_the_call_depth():
    text = f"""{HEADER} function &down(arg_u32 %r)(arg_u32 %n) {{
        ld_arg_u32 $s0, [%n]; cmp_eq_b1_u32 $c0, $s0, 0; cbr_b1 $c0, @end; sub_u32 $s0, $s0, 1;
        {{ arg_u32 %a; arg_u32 %b; st_arg_u32 $s0, [%a]; call &down(%b)(%a);
          ld_arg_u32 $s0, [%b]; }}
        add_u32 $s0, $s0, 2; @end: st_arg_u32 $s0, [%r]; ret; }};
    prog kernel &run(kernarg_u64 %out) {{ workitemabsid_u32 $s0, 0;
        {{ arg_u32 %a; arg_u32 %b; st_arg_u32 $s0, [%a]; call &down(%b)(%a);
          ld_arg_u32 $s1, [%b]; }}
        ld_kernarg_u64 $d0, [%out]; cvt_u64_u32 $d1, $s0; mad_u64 $d0, $d1, 4, $d0;
        st_global_u32 $s1, [$d0]; ret; }};"""
    loaded, out = load("cpu", text), np.zeros(2000, np.int32)
    loaded.launch(2000, out, call_depth=2000)
    assert out.tolist() == list(range(0, 4000, 2))
    with pytest.raises(DeviceError, match="more than 1999 deep"):
        loaded.launch(2000, out, call_depth=1999)


def test_a_work_item_that_skips_a_barrier_holds_nobody_up():
    text = f"""{HEADER} prog kernel &run(kernarg_u64 %count) {{
        workitemid_u32 $s0, 0; cmp_eq_b1_u32 $c0, $s0, 2; cbr_b1 $c0, @end; barrier;
        ld_kernarg_u64 $d0, [%count]; atomicnoret_add_global_rlx_agent_u32 [$d0], 1;
        @end: ret; }};"""
    count = np.zeros(1, np.int32)
    launch("cpu", text, 10, count, workgroup_size=4)
    assert count[0] == 8


def test_an_array_kernarg_is_refused():
    with pytest.raises(DeviceError, match="%a of &run is an array"):
        load("cpu", f"{HEADER} prog kernel &run(kernarg_u32 %a[2]) {{ ret; }};")


def test_a_required_work_group_size_is_held_to():
    text = f"{HEADER} prog kernel &run() {{ requiredworkgroupsize 4, 1, 1; ret; }};"
    with pytest.raises(DeviceError, match="requires work-groups of 4, not 8"):
        launch("cpu", text, 8, workgroup_size=8)


def test_the_signal_handler_comes_with_the_first_module_and_not_with_the_import():
    script = f"""
import ctypes, signal
from graal_py_hsail.devices import open_device
def handler():
    ctypes.CDLL(None).sigaction(signal.SIGURG, None, action := (ctypes.c_size_t * 32)())
    return action[0]
device = open_device("cpu")
assert not handler()
device.load_text({HEADER!r} + "kernel &run() {{ ret; }};")
assert handler()"""
    subprocess.run([sys.executable, "-c", script], check=True)
