"""The host's side of the cuda device, against a stand-in for the driver."""

import copy
import gc
import os
import pickle
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import graal_py
from graal_py.errors import DeviceError
from graal_py_hsail import devices
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cuda.device import CudaDevice, open_device
from graal_py_hsail.devices.cuda.driver import Driver
from graal_py_hsail.devices.gpu import arrays
from graal_py_hsail.devices.gpu.arrays import to_device
from graal_py_hsail.devices.grid import line
from graal_py_hsail.devices.interface import Dispatch
from tests.support.cuda_driver import FakeDriver, Status
from tests.support.launching import HEADER

RECURSIVE = "function &f()() { private_u8 %x[1000]; { call &f()(); } ret; };"


@pytest.fixture
def api():
    api = FakeDriver()
    yield api
    assert not api.contexts


@pytest.fixture
def card(api, monkeypatch):
    card = CudaDevice(Driver(api))
    monkeypatch.setattr(arrays, "open_device", lambda name: card)
    return card


def load(card, body="", functions=""):
    return card.load(parse_module(f"{HEADER} {functions} kernel &run() {{ {body} ret; }};"))


def foreign(array, **changes):
    return SimpleNamespace(__cuda_array_interface__=array.__cuda_array_interface__ | changes)


def test_without_cuda_bindings_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "cuda.bindings.driver", None)
    with pytest.raises(DeviceError, match="extra named cuda"):
        open_device()


def test_without_a_card_the_error_asks_for_one(api, monkeypatch):
    api.failing["cuInit"] = Status.CUDA_ERROR_NO_DEVICE
    monkeypatch.setitem(sys.modules, "cuda.bindings.driver", api)
    with pytest.raises(DeviceError, match=r"needs an NVIDIA GPU.*NO_DEVICE"):
        open_device()


@pytest.mark.parametrize(("capability", "target"), [((8, 7), b"sm_86"), ((13, 0), b"sm_120")])
def test_ptx_is_for_the_newest_architecture_that_the_card_runs(capability, target):
    api = FakeDriver(capability)
    executable = load(CudaDevice(Driver(api)))
    assert b".target " + target in api.modules[0]
    del executable
    assert not api.modules


@pytest.mark.parametrize(("statements", "linked"), [(10, False), (4000, True)])
def test_only_large_modules_go_through_the_linker(api, card, statements, linked):
    executable = load(card, functions=f"function &f()() {{ {'nop;' * statements} ret; }};")
    assert api.modules[0].startswith(b"linked") == linked
    del executable


def test_a_module_with_countless_chains_of_calls_avoids_the_linker(api, card):
    functions = "function &f0()() { ret; }; function &f1()() { ret; };"
    for n in range(2, 60):
        calls = f"{{ call &f{n - 1}()(); }} {{ call &f{n - 2}()(); }}"
        functions += f"function &f{n}()() {{ {calls} {'nop;' * 60} ret; }};"
    executable = load(card, functions=functions)
    assert not api.modules[0].startswith(b"linked")
    del executable


def test_a_card_before_volta_is_refused():
    with pytest.raises(DeviceError, match=r"Volta.*6\.1"):
        CudaDevice(Driver(FakeDriver((6, 1))))


def test_description(card):
    assert card.description.startswith("Fake GPU, compute capability 9.0, 4 multiprocessors")


def test_transfers_move_only_their_range(card):
    host = np.arange(8, dtype=np.uint8)
    buffer = card.map("host", host)
    assert buffer.push(2, 7) == 5
    buffer.clear(3, 5)
    host[:] = 9
    assert buffer.pull(2, 6) == 4
    assert host.tolist() == [9, 9, 2, 0, 0, 5, 9, 9]


def test_a_pull_does_not_overwrite_read_only_memory(card):
    with pytest.raises(ValueError, match="read-only"):
        card.map("text", np.frombuffer(b"text", np.uint8)).pull()


def test_empty_buffers_have_addresses_of_their_own(card):
    first, second = (card.map("empty", np.zeros(0, np.uint8)) for _ in range(2))
    assert len({0, first.address, second.address}) == 3


def test_the_pool_reuses_memory_and_keeps_no_more_than_its_capacity(api, card):
    before = len(api.blocks)
    address = card.pool.allocate(100_000).address
    again = card.pool.allocate(100_001).address
    assert again == address
    assert len(api.blocks) == before + 1
    held = [card.pool.allocate(card.pool.capacity // 4) for _ in range(10)]
    del held
    assert len(api.blocks) == before + 4
    card.pool.allocate(2 * card.pool.capacity)
    assert len(api.blocks) == before + 4


def test_the_pool_gives_up_idle_memory_before_it_fails(api, card):
    card.pool.allocate(card.pool.capacity)
    held = card.pool.allocate(api.memory_size * 15 // 16)
    assert len(api.blocks[held.address]) == api.memory_size * 15 // 16
    with pytest.raises(DeviceError, match="no room"):
        card.pool.allocate(card.pool.capacity)


def test_stacks_split_a_grid_into_batches_of_whole_groups(api, card):
    executable = load(card, "{ call &f()(); }", RECURSIVE)
    executable.launch(Dispatch("run", line(120, 16), [], call_depth=10))
    shapes = [(blocks, size, batch.first, batch.length) for blocks, size, batch in api.launches]
    assert shapes == [(3, 16, 0, 48), (3, 16, 48, 48), (2, 16, 96, 24)]
    batch = api.launches[0][2]
    assert 48 * 10 * 1000 <= 48 * batch.private_size <= len(api.blocks[batch.private])


def test_a_serial_launch_queues_one_work_item_at_a_time(api, card):
    load(card).launch(Dispatch("run", line(3), [], serial=True))
    assert [batch[:3] for _, _, batch in api.launches] == [(0, 1, 3), (1, 1, 3), (2, 1, 3)]


@pytest.mark.parametrize(
    ("body", "dispatch", "message"),
    [
        ("", Dispatch("other", line(1), []), "no kernel named 'other'"),
        ("", Dispatch("run", line(1), [5]), "takes 0 arguments"),
        ("", Dispatch("run", line(1, 1024), []), "1 to 512"),
        ("requiredworkgroupsize 8,1,1;", Dispatch("run", line(1, 4), []), "requires"),
        ("barrier;", Dispatch("run", line(4, 2), [], serial=True), "one at a time"),
        ("group_u8 %x[100000];", Dispatch("run", line(1), []), "group memory"),
    ],
)
def test_impossible_launches_are_refused(api, card, body, dispatch, message):
    with pytest.raises(DeviceError, match=message):
        load(card, body).launch(dispatch)
    assert not api.launches


def test_a_fault_is_a_device_error(api, card):
    api.failing["cuStreamQuery"] = Status.CUDA_ERROR_ILLEGAL_ADDRESS
    with pytest.raises(DeviceError, match="&run faulted with CUDA_ERROR_ILLEGAL_ADDRESS"):
        load(card).launch(Dispatch("run", line(1), []))


def test_a_launch_interrupted_twice_keeps_its_module_until_the_card_is_idle(api, card, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr("graal_py_hsail.devices.cuda.driver.sleep", interrupt)
    api.failing["cuStreamQuery"] = Status.CUDA_ERROR_NOT_READY
    with pytest.raises(KeyboardInterrupt):
        load(card).launch(Dispatch("run", line(1), []))
    gc.collect()
    assert api.modules
    api.failing.clear()
    to_device([1])
    assert not api.modules


def test_ctrl_c_sets_the_flag_and_waits_and_the_next_launch_has_a_clear_one(api, card, monkeypatch):
    def flag():
        return api.blocks[api.launches[-1][2].overflowed][:4].any()

    def nap(seconds):
        if not flag():
            raise KeyboardInterrupt
        api.failing.clear()  # The kernel has seen it.

    executable = load(card)
    monkeypatch.setattr("graal_py_hsail.devices.cuda.driver.sleep", nap)
    api.failing["cuStreamQuery"] = Status.CUDA_ERROR_NOT_READY
    with pytest.raises(KeyboardInterrupt):
        executable.launch(Dispatch("run", line(1), []))
    assert not api.failing
    executable.launch(Dispatch("run", line(1), []))
    assert not flag()


def test_a_repeater_queues_its_copies_from_pinned_memory_with_the_kernel(api, card):
    both, back = (card.map("bytes", np.zeros(size, np.uint8)) for size in (5000, 8))
    repeat = load(card).repeater(Dispatch("run", line(70), [], [both, back], refilled=[both]))
    api.copies.clear()
    both.host[:], api.blocks[back.address][:] = 3, 4
    repeat([])
    assert [size for host, size in api.copies if api.pinned_from(host)] == [5000, 5000, 8]
    assert set(api.blocks[both.address][:5000]) == set(both.host) == {3}
    assert set(back.host) == {4}
    assert [batch.length for _, _, batch in api.launches] == [70]


@pytest.mark.parametrize(("ticks", "kept"), [({128: 950, 512: 900}, 512), ({128: 999}, 256)])
def test_a_large_repeated_launch_keeps_the_group_that_is_clearly_fastest(
    api, card, monkeypatch, ticks, kept
):
    def clock():
        return sum(ticks.get(size, 1000) for _, size, _ in api.launches)

    monkeypatch.setattr("graal_py_hsail.devices.gpu.tuning.perf_counter", clock)
    repeat = load(card).repeater(Dispatch("run", line(1 << 20), []))
    for _ in range(10):
        repeat([])
    assert [size for _, size, _ in api.launches] == [256, 128, 512] * 2 + [kept] * 4
    assert {blocks * size for blocks, size, _ in api.launches} == {1 << 20}


def test_a_repeated_launch_keeps_the_group_that_it_asks_for(api, card):
    repeat = load(card).repeater(Dispatch("run", line(1 << 20, 64), []))
    for _ in range(3):
        repeat([])
    assert [size for _, size, _ in api.launches] == [64] * 3


def test_a_repeater_s_pinned_memory_is_used_again(api, card):
    dispatch = Dispatch("run", line(1), [], [card.map("bytes", np.zeros(8, np.uint8))])
    for _ in range(3):
        load(card).repeater(dispatch)([])
    assert len(api.pinned) == 1


def test_there_is_no_repeater_without_pinned_memory_or_for_several_batches(api, card):
    assert load(card).repeater(Dispatch("run", line(2), [], serial=True)) is None
    api.failing["cuMemHostAlloc"] = Status.CUDA_ERROR_OUT_OF_MEMORY
    buffers = [card.map("bytes", np.zeros(8, np.uint8))]
    assert load(card).repeater(Dispatch("run", line(1), [], buffers)) is None


@pytest.mark.parametrize(
    "host",
    [np.arange(6.0).reshape(2, 3).T, np.arange(6)[::2], np.zeros((0, 2), bool), np.array(7)],
)
def test_arrays_go_to_the_card_and_back(card, host):
    np.testing.assert_array_equal(to_device(host).numpy(), host, strict=True)


def test_only_numbers_go_to_the_card(card):
    with pytest.raises(TypeError, match="object"):
        to_device([None])


def test_adopting_describes_an_array(card):
    array = to_device(np.zeros((2, 3), np.int16))
    adopted = card.adopt(array, "x")
    assert (len(array), adopted.shape, adopted.dtype, adopted.nbytes) == (2, (2, 3), np.int16, 12)
    assert not adopted.read_only
    assert card.adopt(foreign(array, strides=(6, 2)), "x").address == adopted.address
    assert card.adopt(foreign(array, data=(adopted.address, True)), "x").read_only
    assert card.adopt(np.zeros(1), "x") is None


def test_capabilities_come_from_the_card(card):
    capabilities = card.capabilities
    assert (capabilities.max_workgroup_size, capabilities.max_group_memory) == (1024, 1 << 16)
    assert not capabilities.shares_host_memory


@pytest.mark.parametrize(("stream", "awaited"), [(None, [1]), (1, [1]), (77, [1, 77]), (78, [1])])
def test_adopting_waits_for_what_is_queued_so_far_on_the_arrays_streams(api, card, stream, awaited):
    array = to_device([1])
    api.busy = {1, 77, 79}
    card.adopt(foreign(array, stream=stream), "x")
    assert api.awaited == awaited


def test_the_next_launch_follows_the_default_stream_once_for_all_located_arrays(api, card):
    array, executable = to_device([1]), load(card)
    api.busy = {1, 77}
    assert card.locate(foreign(array, stream=77), array.dtype) == (0, 0)
    for stream in (None, 1):
        assert card.locate(foreign(array, stream=stream), array.dtype)[1] == 1
    for _ in range(2):
        executable.launch(Dispatch("run", line(1), []))
        assert api.awaited == [1]


def test_a_launch_and_its_copies_ignore_a_busy_default_stream(api, card):
    api.busy = {1}
    array = to_device([5])
    assert card.locate(array, array.dtype)[1] == 1
    load(card).launch(Dispatch("run", line(1), []))
    assert (array.numpy().tolist(), len(api.launches), api.awaited) == ([5], 1, [])


def test_memory_that_another_library_has_seen_waits_for_it_until_it_is_reused(api, card):
    api.busy = {1}
    array = to_device([5])
    foreign(array)
    array.numpy()
    card.adopt(array, "x")
    assert api.awaited == [1, 1]
    del array
    to_device([6]).numpy()
    assert api.awaited == [1, 1, 1]


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda array: pickle.loads(pickle.dumps(array))]
)
def test_a_copy_of_an_array_owns_its_memory(card, clone):
    original = to_device(np.ones((2, 2), np.int16))
    twin = clone(original)
    assert card.adopt(twin, "x").address != card.adopt(original, "x").address
    del original
    to_device(np.zeros((2, 2), np.int16))
    np.testing.assert_array_equal(twin.numpy(), np.ones((2, 2), np.int16), strict=True)


@pytest.mark.parametrize("function", ["cuModuleLoadDataEx", "cuLaunchKernel", "cuStreamCreate"])
def test_any_call_that_runs_out_of_memory_empties_the_pool_and_tries_again(api, card, function):
    card.pool.allocate(card.pool.capacity)
    api.spare_needed[function] = api.free_size() + 1
    load(card).launch(Dispatch("run", line(1), []))
    assert len(api.launches) == 1


def test_a_call_fails_if_the_pool_had_too_little(api, card):
    api.spare_needed["cuLaunchKernel"] = api.memory_size + 1
    with pytest.raises(DeviceError, match="cuLaunchKernel failed with CUDA_ERROR_OUT_OF_MEMORY"):
        load(card).launch(Dispatch("run", line(1), []))


def test_release_memory_frees_all_but_what_is_in_use(api, card, monkeypatch):
    monkeypatch.setitem(devices._opened, "stand-in", card)
    kept = to_device([7])
    to_device(np.zeros(1000))
    assert len(api.blocks) == 2
    graal_py.release_memory()
    assert (len(api.blocks), kept.numpy().tolist()) == (1, [7])


def test_release_memory_starts_no_gpu():
    script = "import sys, graal_py; graal_py.release_memory(); print(*sys.modules)"
    assert "cuda" not in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_use_after_a_fork_says_to_spawn(api, card, monkeypatch):
    array, executable = to_device([1]), load(card)
    view, child = foreign(array), os.getpid() + 1
    monkeypatch.setattr(os, "getpid", lambda: child)
    for use in (
        array.numpy,
        lambda: to_device([1]),
        lambda: card.adopt(view, "x"),
        lambda: executable.launch(Dispatch("run", line(1), [])),
    ):
        with pytest.raises(DeviceError, match=r'forked.*"spawn"'):
            use()


def test_a_fork_after_another_librarys_use_says_to_spawn(api, monkeypatch):
    api.failing["cuInit"] = Status.CUDA_ERROR_NOT_INITIALIZED
    monkeypatch.setitem(sys.modules, "cuda.bindings.driver", api)
    with pytest.raises(DeviceError, match='"spawn"'):
        open_device()


def test_adopting_refuses_what_kernels_cannot_use(api, card):
    array = to_device([1])
    with pytest.raises(ValueError, match="not on a GPU"):
        card.adopt(foreign(array, data=(8, False)), "x")
    with pytest.raises(ValueError, match="masked"):
        card.adopt(foreign(array, mask=array), "x")
    api.ordinal = 1
    with pytest.raises(ValueError, match="x is on cuda:1, but the launch is on cuda:0"):
        card.adopt(foreign(array), "x")
