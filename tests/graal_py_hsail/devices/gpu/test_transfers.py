"""Large copies, on a real GPU and against the stand-in for its driver."""

import mmap
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from graal_py.errors import DeviceError
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.cuda.device import CudaDevice
from graal_py_hsail.devices.cuda.driver import Driver
from graal_py_hsail.devices.gpu import transfers
from tests.support.cuda_driver import FakeDriver, Status

CHUNK, THRESHOLD = transfers._CHUNK_SIZE, transfers._WORTH_SHARING
LARGE = THRESHOLD + CHUNK + 12345


@pytest.fixture
def api():
    api = FakeDriver(memory_size=1 << 28)
    yield api
    assert not api.contexts


@pytest.fixture
def fake(api, monkeypatch):
    monkeypatch.setattr(transfers, "usable_cores", lambda: 3)
    return CudaDevice(Driver(api))


@pytest.fixture(params=["stand-in", pytest.param("real", marks=pytest.mark.gpu)])
def card(request):
    return open_device("cuda") if request.param == "real" else request.getfixturevalue("fake")


def noise(size, seed=0):
    """On pages of its own, which can be pinned."""
    host = np.frombuffer(mmap.mmap(-1, size), np.uint8)
    host[:] = np.frombuffer(np.random.default_rng(seed).bytes(size), np.uint8)
    return host


def on_card(card, buffer):
    """Read by the driver alone, so that a fault in a push cannot be undone by one in a pull."""
    copy = np.empty_like(buffer.host)
    assert card.driver.pull(copy.ctypes.data, buffer.address, copy.nbytes)
    return copy


def assert_round_trip(card, host):
    buffer, expected = card.map("host", host), host.copy()
    assert buffer.push() == len(host)
    assert np.array_equal(on_card(card, buffer), expected)
    host[:] = 0
    assert buffer.pull() == len(host)
    assert np.array_equal(host, expected)


@contextmanager
def pinned(card, host):
    with card.driver:
        card.driver.call("cuMemHostRegister", host.ctypes.data, host.nbytes, 0)
        try:
            yield
        finally:
            card.driver.call("cuMemHostUnregister", host.ctypes.data)


@pytest.mark.parametrize("size", [THRESHOLD - 1, THRESHOLD, THRESHOLD + 1, 10 * CHUNK - 1])
def test_sizes_around_the_seams(card, size):
    assert_round_trip(card, noise(size + 3)[3:])


def test_only_the_range_moves(card):
    host = noise(LARGE)
    buffer, expected = card.map("host", host), host.copy()
    buffer.clear(0, LARGE)
    buffer.push(5, LARGE - 7)
    expected[:5] = expected[-7:] = 0
    assert np.array_equal(on_card(card, buffer), expected)
    host[:] = expected[:101] = expected[-103:] = 1
    buffer.pull(101, LARGE - 103)
    assert np.array_equal(host, expected)


def test_a_file_that_is_mapped_read_only(card, tmp_path):
    noise(LARGE).tofile(tmp_path / "data")
    buffer = card.map("file", np.memmap(tmp_path / "data", np.uint8, "r"))
    buffer.push()
    assert np.array_equal(on_card(card, buffer), buffer.host)


@pytest.mark.parametrize(
    ("size", "part"),
    [
        (LARGE, slice(None)),
        (LARGE, slice(CHUNK)),
        (LARGE, slice(CHUNK, 2 * CHUNK)),
        (LARGE, slice(CHUNK, None)),
        (CHUNK, slice(CHUNK // 2)),
    ],
)
def test_memory_that_someone_has_pinned_in_whole_or_in_part(card, size, part):
    host = noise(size)
    with pinned(card, host[part]):
        assert_round_trip(card, host)


def test_threads_may_push_overlapping_memory_and_pull_their_own(card):
    shared = noise(LARGE + 4)

    def work(number):
        buffer = card.map("shared", shared[number:])
        buffer.push()
        assert np.array_equal(on_card(card, buffer), shared[number:])
        assert_round_trip(card, noise(LARGE, number + 1))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, range(4)))


@pytest.mark.gpu
def test_a_pull_follows_earlier_work_on_the_card():
    card = open_device("cuda")
    buffer = card.map("host", noise(1 << 28))
    buffer.push()
    buffer.clear(0, 1 << 28)
    buffer.pull()
    assert not buffer.host.any()


def test_large_copies_go_through_a_few_pinned_blocks(api, fake):
    buffer = fake.map("host", noise(10 * CHUNK))
    buffer.push()
    buffer.pull()
    assert [api.pinned_from(host) for host, _ in api.copies] == [CHUNK] * 20
    assert len(api.pinned) <= 3


def test_small_copies_and_pinned_memory_take_one_call(api, fake):
    host = noise(LARGE)
    buffer = fake.map("host", host)
    buffer.push(0, THRESHOLD - 1)
    with pinned(fake, host):
        buffer.pull()
    assert api.copies == [(host.ctypes.data, THRESHOLD - 1), (host.ctypes.data, LARGE)]
    assert not api.pinned


def test_copies_work_where_nothing_can_be_pinned(api, fake):
    api.failing["cuMemHostAlloc"] = Status.CUDA_ERROR_OUT_OF_MEMORY
    assert_round_trip(fake, noise(LARGE))


def test_a_failed_chunk_is_raised_once_the_others_have_stopped(fake, monkeypatch):
    buffer, running = fake.map("host", noise(LARGE)), []
    started = threading.Event()

    def copy(api, card, host, size, stream):
        if card == buffer.address:
            assert started.wait(10)
            return Status.CUDA_ERROR_ILLEGAL_ADDRESS
        running.append(card)
        started.set()
        time.sleep(0.05)
        return running.remove(card)

    monkeypatch.setattr(FakeDriver, "_cuMemcpyHtoDAsync", copy)
    with pytest.raises(DeviceError, match="ILLEGAL_ADDRESS"):
        buffer.push()
    assert not running


def test_copies_work_while_python_exits():
    script = f"""
import atexit, numpy
from graal_py_hsail.devices.cuda.device import CudaDevice, Driver
from tests.support.cuda_driver import FakeDriver
buffer = CudaDevice(Driver(FakeDriver(memory_size=1 << 28))).map("", numpy.ones({LARGE}, "u1"))
buffer.push()
buffer.host[:] = 0
atexit.register(lambda: print(buffer.pull(), buffer.host.all()))"""
    root = Path(__file__).parents[4]
    output = subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True)
    assert output == f"{LARGE} True\n"
