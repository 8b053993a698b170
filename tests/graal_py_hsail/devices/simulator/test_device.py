"""The simulator's buffers, batches and use of memory."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from graal_py.errors import DeviceError
from graal_py_hsail.asm.instructions import Opcode
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.grid import line
from graal_py_hsail.devices.interface import Dispatch
from graal_py_hsail.devices.simulator import scheduler
from graal_py_hsail.devices.simulator.decoder import DECODERS
from graal_py_hsail.devices.simulator.device import MAX_LANES
from tests.support.launching import HEADER, launch, load

SIM = open_device("sim")
COPY = f"""{HEADER}prog kernel &run(kernarg_u64 %from, kernarg_u64 %to) {{
    workitemabsid_u64 $d0, 0; ld_kernarg_u64 $d1, [%from]; ld_kernarg_u64 $d2, [%to];
    add_u64 $d1, $d1, $d0; add_u64 $d2, $d2, $d0; ld_global_u8 $s0, [$d1]; st_global_u8 $s0, [$d2];
    ret; }};"""


def copy(count, source, target, *others):
    dispatch = Dispatch(
        "run", line(count), [source.address, target.address], [source, target, *others]
    )
    SIM.load(parse_module(COPY)).launch(dispatch)


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_every_opcode_has_a_meaning():
    assert {*DECODERS, Opcode.BR, Opcode.CBR, Opcode.SBR, Opcode.RET} == set(Opcode)


@pytest.mark.parametrize("address", [0, 4096, 1 << 35, (1 << 64) - 4096])
def test_a_buffer_can_lie_at_any_address(address):
    source, target = np.arange(9, dtype=np.uint8), np.zeros(9, np.uint8)
    placed = SIM.map_at("target", target, address)
    copy(9, SIM.map("source", source), placed)
    assert (placed.address, target.tolist()) == (address, source.tolist())


def test_a_placed_buffer_may_cover_the_host_address_of_another():
    source, target = np.arange(9, dtype=np.uint8), np.zeros(8192, np.uint8)
    copy(9, SIM.map("source", source), SIM.map_at("target", target, source.ctypes.data & -4096))
    assert target[:9].tolist() == source.tolist()


def test_different_memory_cannot_share_an_address():
    a, b = (SIM.map_at(name, np.zeros(5000, np.uint8), at) for name, at in (("a", 0), ("b", 4096)))
    with pytest.raises(DeviceError, match="'a' and 'b' are different memory"):
        copy(1, a, b)


def test_buffers_may_overlap_or_be_empty():
    memory = np.arange(16, dtype=np.uint8)
    frozen = memory[8:]
    frozen.flags.writeable = False
    views = {"whole": memory, "frozen": frozen, "inner": memory[2:4], "empty": memory[9:9]}
    whole, frozen, inner, empty = (SIM.map(name, view) for name, view in views.items())
    copy(6, inner, frozen, whole, empty)
    assert memory.tolist() == [*range(8), *range(2, 8), 14, 15]


@pytest.mark.parametrize(
    ("dispatch", "message"),
    [
        (Dispatch("other", line(1), []), "no kernel named 'other'"),
        (Dispatch("run", line(1), [0]), "takes 0 arguments, not 1"),
        (Dispatch("run", line(1, 8), []), "requires work-groups of 4"),
        (Dispatch("array", line(1), [0]), "%a of &array is an array"),
        (Dispatch("huge", line(1), []), "private segment outgrows"),
    ],
)
def test_a_dispatch_must_fit_its_kernel(dispatch, message):
    text = """kernel &run() { requiredworkgroupsize 4, 1, 1; ret; };
        kernel &array(kernarg_u32 %a[4]) { ret; };
        kernel &huge() { private_u64 %p[0x40000000]; ret; };"""
    with pytest.raises(DeviceError, match=message):
        SIM.load(parse_module(HEADER + text)).launch(dispatch)


def test_batches_hold_whole_work_groups():
    text = """private_u32 &mine;
    prog kernel &run(kernarg_u64 %out) { group_u32 %first;
        workitemabsid_u32 $s0, 0; st_private_u32 $s0, [&mine];
        workitemid_u32 $s1, 0; cvt_b1_u32 $c0, $s1; cbr_b1 $c0, @wait; st_group_u32 $s0, [%first];
    @wait:
        barrier; ld_group_u32 $s1, [%first]; ld_private_u32 $s2, [&mine];
        ld_kernarg_u64 $d1, [%out]; cvt_u64_u32 $d0, $s0; mad_u64 $d1, $d0, 8, $d1;
        st_v2_global_u32 ($s1, $s2), [$d1];
        ret; };"""
    out = np.zeros((2 * MAX_LANES + 1, 2), np.uint32)
    launch("sim", HEADER + text, len(out), out, workgroup_size=100)
    assert out.tolist() == [[n - n % 100, n] for n in range(len(out))]


def test_memory_does_not_grow_with_the_grid():
    source, target = np.ones(2_000_000, np.uint8), np.zeros(2_000_000, np.uint8)
    assert peak_bytes(lambda: launch("sim", COPY, len(source), source, target)) < 1_000_000
    assert target.all()


@pytest.mark.parametrize("barrier", ["", "barrier;"])
def test_deep_calls_are_made_for_fewer_lanes_at_a_time(monkeypatch, barrier):
    monkeypatch.setattr(scheduler, "STACK_BUDGET", 1 << 20)
    text = f"""function &f(arg_u32 %r)(arg_u32 %n) {{ private_u32 %big[100];
        ld_arg_u32 $s0, [%n]; workitemabsid_u32 $s1, 0; st_private_u32 $s1, [%big]; {barrier}
        cmp_eq_b1_u32 $c0, $s0, 0; cbr_b1 $c0, @return; sub_u32 $s0, $s0, 1;
        {{ arg_u32 %r; arg_u32 %n; st_arg_u32 $s0, [%n]; call &f(%r)(%n); ld_arg_u32 $s1, [%r]; }}
        ld_private_u32 $s2, [%big]; add_u32 $s1, $s1, $s2;
    @return:
        st_arg_u32 $s1, [%r]; ret; }};
    prog kernel &run(kernarg_u64 %out) {{
        {{ arg_u32 %r; arg_u32 %n; st_arg_u32 49, [%n]; call &f(%r)(%n); ld_arg_u32 $s1, [%r]; }}
        workitemabsid_u64 $d0, 0; ld_kernarg_u64 $d1, [%out]; mad_u64 $d1, $d0, 4, $d1;
        st_global_u32 $s1, [$d1];
        ret; }};"""
    out = np.zeros(500, np.uint32)  # All their frames at once would take 20 MB.
    assert peak_bytes(lambda: launch("sim", HEADER + text, 500, out, workgroup_size=7)) < 6 << 20
    assert out.tolist() == [50 * n for n in range(500)]


def test_atomics_hold_across_threads():
    text = """prog kernel &run(kernarg_u64 %total) {
        ld_kernarg_u64 $d0, [%total]; atomicnoret_add_global_rlx_system_u32 [$d0], 1; ret; };"""
    total = np.zeros(1, np.uint32)
    modules = [load("sim", HEADER + text) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda module: module.launch(1_000_000, total), modules))
    assert total[0] == 4_000_000
