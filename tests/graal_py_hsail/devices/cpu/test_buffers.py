import mmap

import numpy as np
import pytest

from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.grid import line
from graal_py_hsail.devices.interface import Dispatch
from tests.support.launching import HEADER

ADDRESS = 0x7700_0000
LARGE = 9 << 20


def test_a_launch_finds_placed_memory_at_its_address():
    text = f"""{HEADER} prog kernel &run() {{
        ld_global_u8 $s0, [{ADDRESS + 1}]; st_v2_global_u8 ($s0, $s0), [{ADDRESS + 2}]; ret; }};"""
    device, host = open_device("cpu"), np.array([5, 6, 7, 8], np.uint8)
    buffer = device.map_at("heap", host, ADDRESS)
    assert buffer.push(1, 3) == 2
    device.load(parse_module(text)).launch(Dispatch("run", line(1), [], [buffer]))
    assert buffer.pull(0, 3) == 3
    assert host.tolist() == [0, 6, 6, 8]


def test_an_address_is_taken_until_its_buffer_is_dropped():
    device, host = open_device("cpu"), np.zeros(2 * mmap.PAGESIZE, np.uint8)
    first = device.map_at("first", host, ADDRESS)
    assert device.map_at("second", host, ADDRESS + mmap.PAGESIZE) is None
    del first
    assert device.map_at("second", host, ADDRESS + mmap.PAGESIZE) is not None


@pytest.mark.parametrize("size", [100, LARGE])
@pytest.mark.parametrize("kind", ["numpy", "shared", "placed"])
def test_clear_zeroes_its_range_and_no_more(kind, size):
    device = open_device("cpu")
    shared = np.frombuffer(mmap.mmap(-1, size), np.uint8)
    host = shared if kind == "shared" else np.empty(size, np.uint8)
    host[:] = 1
    buffer = device.map_at("a", host, ADDRESS) if kind == "placed" else device.map("a", host)
    buffer.push()
    buffer.clear(3, size - 5)
    buffer.pull()
    assert np.flatnonzero(host).tolist() == [0, 1, 2, *range(size - 5, size)]
