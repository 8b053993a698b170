"""The JDK's native routines serve kernels and initialisers, which may also read the clock."""

import subprocess
import time

import numpy as np
import pytest

from graal_py import DeviceError
from graal_py.classfile.jdk import find_jdk
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.cuda.finalizer import emit_ptx
from tests.support.java import JDKS, compile_java

NAMES = "sin cos tan asin acos atan log log10 log1p expm1 sinh cosh tanh"
CALLS = [f"StrictMath.{name}(x)" for name in NAMES.split()]
CALLS += ["StrictMath.atan2(x, 0.3)", "TABLE", "Math.sin(1e300 * x)"]
SOURCE = f"""
public class Strict {{
    static final double TABLE = StrictMath.log(0.7) + new java.util.Random(1).nextGaussian();

    static void run(double[] out, int i) {{
        double x = 0.013 * i + 0.001;
        {" ".join(f"out[{len(CALLS)} * i + {k}] = {call};" for k, call in enumerate(CALLS))}
    }}

    public static void main(String[] args) {{
        double[] out = new double[{len(CALLS)} * 70];
        for (int i = 0; i < 70; i++) run(out, i);
        for (double value : out) System.out.println(Double.toHexString(value));
    }}
}}"""
CLOCK = """
class Clock {
    static final long NOW = System.currentTimeMillis(), TICKS = System.nanoTime();
    static void run(long[] out, int i) { out[i] = i == 0 ? NOW : TICKS; }
}"""
CALLER = """module &m:1:0:$full:$large:$default;
decl prog function &StrictMath_log(arg_f64 %r)(arg_f64 %x);
prog kernel &run() {
    { arg_f64 %r; arg_f64 %x; st_arg_f64 1.0, [%x]; call &StrictMath_log(%r)(%x); }
    ret;
};"""


def test_strict_math_has_the_bits_of_the_jvm(tmp_path):
    jdk = JDKS[0]
    (path := tmp_path / "Strict.java").write_text(SOURCE.replace("= Math.", "= StrictMath."))
    printed = subprocess.check_output([find_jdk(jdk).tool("java"), path], text=True)
    expected = [float.fromhex(line) for line in printed.split()]
    kernel = compile_java(SOURCE, "run", jdk=jdk, math="strict")
    for device in "sim", "cpu":
        kernel.launch(70, out := np.zeros(len(expected)), device=device)
        assert out.tolist() == expected


def test_an_initialiser_reads_the_clock():
    before = time.time_ns() // 1_000_000, time.monotonic_ns()
    compile_java(CLOCK).launch(2, out := np.zeros(2, np.int64))
    assert before[0] <= out[0] <= time.time_ns() // 1_000_000
    assert before[1] <= out[1] <= time.monotonic_ns()


@pytest.mark.parametrize("device", ["sim", "cpu"])
def test_a_module_may_call_only_what_the_host_provides(device):
    with pytest.raises(DeviceError, match="calls &cos, which neither"):
        open_device(device).load_text(CALLER.replace("StrictMath_log", "cos"))


def test_a_gpu_cannot_call_the_host():
    with pytest.raises(DeviceError, match=r"StrictMath_log.*JDK 21"):
        emit_ptx(parse_module(CALLER))
