"""Results are Java's in any floating-point mode of the calling thread, and that mode is kept."""

import ctypes
import platform
import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import graal_py
from tests.support.java import compile_java, java_classes

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="sets x86's MXCSR")

SOURCE = """class Modes {
    static float[] early = {half(Float.MIN_NORMAL), third(1), third(-1)};
    float halved, given;

    Modes(float x) { halved = half(x); }

    static float half(float x) { return x * 0.5f; }
    static float third(float x) { return x / 3; }
    static float folded() { return half(Float.MIN_NORMAL); }

    static void run(float tiny, float tenth, Modes object, float[] x, float[] out, int gid) {
        float[] all = {
            half(x[0]), third(x[1]), third(-x[1]), x[2] + Float.MIN_VALUE,
            half(Float.MIN_NORMAL), third(1), third(-1), early[0], early[1], early[2],
            tiny, tenth, object.halved, object.given,
        };
        out[gid] = all[gid];
    }
}"""
COMPUTED = [0x400000, 0x3EAAAAAB, 0xBEAAAAAB]
TINY, TINY_BITS = 2.0**-140, 0x200
EXPECTED = [*COMPUTED, 2, *COMPUTED, *COMPUTED, TINY_BITS, 0x3DCCCCCD, TINY_BITS // 2, TINY_BITS]
MODES = {"flush": 0x8000, "as zero": 0x40, "down": 0x2000, "up": 0x4000, "to zero": 0x6000}
_MXCSR_OFFSET, _STICKY_FLAGS = 28, 0x3F


def control_bits(added=0):
    libm, environment = ctypes.CDLL(None), ctypes.create_string_buffer(64)
    libm.fegetenv(environment)
    control = struct.unpack_from("I", environment, _MXCSR_OFFSET)[0] | added
    struct.pack_into("I", environment, _MXCSR_OFFSET, control)
    libm.fesetenv(environment)
    return control & ~_STICKY_FLAGS


def in_mode(mode, work):
    def on_its_own_thread():
        before = control_bits(MODES[mode])
        result = work()
        assert control_bits() == before
        return result

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(on_its_own_thread).result()


@pytest.mark.parametrize("mode", MODES)
def test_kernels_constants_initialisers_arguments_and_fields(mode, device):
    x = np.array([0x800000, 0x3F800000, 1], np.uint32).view(np.float32)
    out = np.zeros(len(EXPECTED), np.float32)

    def work():
        kernel = compile_java(SOURCE)
        modes = kernel.new("Modes", TINY)
        modes.given = TINY
        kernel.launch(len(out), TINY, 0.1, modes, x, out, device=device)
        with pytest.raises(TypeError):
            kernel.launch(1)
        return modes.given

    assert in_mode(mode, work) == TINY
    assert out.view(np.uint32).tolist() == EXPECTED


def test_a_methods_graph():
    (method,) = (m for m in graal_py.methods(java_classes(SOURCE)) if m.name == "folded")
    assert in_mode("flush", lambda: str(method.graph())) == str(method.graph())
