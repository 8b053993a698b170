"""The stand-in card runs a kernel, and refuses what a real card would refuse."""

import ctypes
import json
import shutil
import struct
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_uint64

import pytest

from graal_py_hsail.devices.cuda.constant_bank import bank_doubles
from tests.support.stand_in_driver import build, environment
from tests.support.tools import require

INVALID_VALUE, OUT_OF_MEMORY, INVALID_CONTEXT, INVALID_PTX = 1, 2, 201, 218
NOT_READY, ILLEGAL_ADDRESS, MISALIGNED_ADDRESS = 600, 700, 716

# In `rank`, each thread takes a ticket from word 0 and stores it in a word of its own.
PTX = b"""
.visible .entry rank(.param .u64 words) {
    .reg .b32 %r<2>;
    .reg .b64 %rd<2>;
    ld.param.b64 %rd0, [words];
    atom.global.add.u32 %r0, [%rd0], 1;
    mad.lo.s32 %r1, %ctaid.x, %ntid.x, %tid.x;
    mad.wide.u32 %rd1, %r1, 4, %rd0;
    st.b32 [%rd1+4], %r0;
}
.visible .entry poll(.param .u64 flag) {
    .reg .pred %p;
    .reg .b32 %r;
    .reg .b64 %rd;
    ld.param.b64 %rd, [flag];
again:
    ld.relaxed.sys.global.b32 %r, [%rd];
    setp.eq.b32 %p, %r, 0;
    @!%p bra again;
}
.visible .entry leave(.param .u64 words) {
    .reg .pred %p;
    .reg .b32 %r;
    .reg .b64 %rd;
    ld.param.b64 %rd, [words];
    mov.u32 %r, %clock;
    setp.eq.b32 %p, %tid.x, 1;
    @%p exit;
    mad.wide.u32 %rd, %tid.x, 4, %rd;
    st.b32 [%rd], 7;
}
"""


class Card:
    """Calls the driver with its context current."""

    def __init__(self, path):
        self.library = ctypes.CDLL(path)
        assert self.call("cuInit", 0) == 0
        assert self.call("cuCtxSetCurrent", self.make("cuDevicePrimaryCtxRetain", 0)) == 0
        self.stream = self.make("cuStreamCreate", 1)
        self.module = self.make("cuModuleLoadData", PTX)

    def call(self, name, *arguments):
        return self.library[name](*(c_uint64(x) if isinstance(x, int) else x for x in arguments))

    def make(self, name, *arguments):
        result = c_uint64()
        assert self.call(name, byref(result), *arguments) == 0
        return result.value

    def launch(self, name, address, blocks=1, threads=1):
        function = self.make("cuModuleGetFunction", self.module, name)
        parameter, shape = c_uint64(address), (blocks, 1, 1, threads, 1, 1, 0)
        parameters = byref(ctypes.pointer(parameter))
        assert self.call("cuLaunchKernel", function, *shape, self.stream, parameters, 0) == 0
        parameter.value = 0  # The driver must have copied it by now.

    def read(self, address, size):
        data = ctypes.create_string_buffer(size)
        assert self.call("cuMemcpyDtoHAsync_v2", data, address, size, self.stream) == 0
        return data.raw

    def wait(self):
        return self.call("cuStreamSynchronize", self.stream)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    require("gcc")
    return build(tmp_path_factory.mktemp("driver"))


@pytest.fixture
def card(library, tmp_path, monkeypatch):
    """Each test has a card of its own, since a copy of the library has its own state."""
    settings = {"memory_size": 8 << 20, "faulting_launch": 3, "totals": tmp_path / "totals"}
    for name, value in environment(library, **settings).items():
        monkeypatch.setenv(name, value)
    return Card(shutil.copy(library, tmp_path))


def test_threads_run_in_reverse_and_totals_are_kept(card, tmp_path):
    words = card.make("cuMemAlloc_v2", 28)
    card.call("cuMemcpyHtoDAsync_v2", words, bytes(4), 4, card.stream)
    card.launch(b"rank", words, blocks=2, threads=3)
    assert struct.unpack("7i", card.read(words, 28)) == (6, 5, 4, 3, 2, 1, 0)
    totals = json.loads((tmp_path / "totals").read_text())
    assert totals == {"bytes_to_card": 4, "bytes_from_card": 28, "launches": 1}


def test_exit_ends_one_thread(card):
    words = card.make("cuMemAlloc_v2", 12)
    card.call("cuMemcpyHtoDAsync_v2", words, bytes(12), 12, card.stream)
    card.launch(b"leave", words, threads=3)
    assert struct.unpack("3i", card.read(words, 12)) == (7, 0, 7)


def test_a_kernel_reads_its_doubles_from_the_constant_bank(card):
    ptx = """.address_size 64
.visible .entry scale(.param .u64 value) {
    .reg .b64 %rd<2>;
    ld.param.b64 %rd0, [value];
    ld.global.b64 %rd1, [%rd0];
\tfma.rn.f64 %rd1, %rd1, 0d3FB999999999999A, 0d3FD3333333333333;
    st.global.b64 [%rd0], %rd1;
}"""
    card.module = card.make("cuModuleLoadData", bank_doubles(ptx).encode())
    value = card.make("cuMemAlloc_v2", 8)
    card.call("cuMemcpyHtoDAsync_v2", value, struct.pack("d", 8), 8, card.stream)
    card.launch(b"scale", value)
    assert struct.unpack("d", card.read(value, 8)) == (8 * 0.1 + 0.3,)


def test_each_thread_needs_a_context(card):
    with ThreadPoolExecutor() as pool:
        assert pool.submit(card.wait).result() == INVALID_CONTEXT
    assert card.call("cuCtxPopCurrent_v2", 0) == 0
    assert card.wait() == INVALID_CONTEXT


def test_memory_is_junk_limited_and_out_of_the_host_s_reach(card, tmp_path):
    small, large = card.make("cuMemAlloc_v2", 10), card.make("cuMemAlloc_v2", 5 << 20)
    assert (small % 512, large % (2 << 20)) == (256, 0)
    assert all(card.read(small, 10) + card.read(large + (5 << 20) - 10, 10))
    with (tmp_path / "copy").open("wb", 0) as file, pytest.raises(OSError, match="Bad address"):
        file.write((ctypes.c_char * 10).from_address(small))
    assert card.call("cuMemcpyHtoDAsync_v2", small, bytes(11), 11, card.stream) == INVALID_VALUE
    assert card.call("cuMemAlloc_v2", byref(c_uint64()), 5 << 20) == OUT_OF_MEMORY
    assert card.call("cuMemFree_v2", large) == 0
    assert card.call("cuMemsetD8Async", large, 0, 1, card.stream) == INVALID_VALUE
    card.make("cuMemAlloc_v2", 5 << 20)


@pytest.mark.parametrize(("offset", "error"), [(4, ILLEGAL_ADDRESS), (2, MISALIGNED_ADDRESS)])
def test_a_bad_access_is_sticky(card, capfd, offset, error):
    card.launch(b"rank", card.make("cuMemAlloc_v2", 8) + offset)
    assert card.wait() == card.call("cuMemAlloc_v2", byref(c_uint64()), 1) == error
    assert capfd.readouterr().err.count("\n") == 1


def test_the_chosen_launch_faults(card):
    words = card.make("cuMemAlloc_v2", 8)
    for expected in (0, 0, ILLEGAL_ADDRESS):
        card.launch(b"rank", words)
        assert card.wait() == expected


def test_only_pinned_memory_is_read_after_the_call(card):
    flag, data = card.make("cuMemAlloc_v2", 4), card.make("cuMemAlloc_v2", 2)
    pageable = ctypes.create_string_buffer(1)
    sources = [ctypes.addressof(pageable), card.make("cuMemHostAlloc", 1, 0)]
    card.launch(b"poll", flag)
    for offset, source in enumerate(sources):
        ctypes.memset(source, 1, 1)
        card.call("cuMemcpyHtoDAsync_v2", data + offset, source, 1, card.stream)
        ctypes.memset(source, 2, 1)
    status = card.call("cuStreamQuery", card.stream)
    card.call("cuMemsetD8Async", flag, 0, 4, card.make("cuStreamCreate", 1))
    assert (status, card.read(data, 2)) == (NOT_READY, b"\1\2")


def test_an_unknown_instruction_is_named(card, capfd):
    ptx = PTX.replace(b"mad.lo", b"mad24.lo")
    assert card.call("cuModuleLoadData", byref(c_uint64()), ptx) == INVALID_PTX
    assert "mad24.lo.s32 %r1, %ctaid.x" in capfd.readouterr().err
