"""The explicit stack, on the two devices that have it."""

import numpy as np
import pytest

from graal_py.errors import DeviceError
from tests.support.launching import HEADER, load

pytestmark = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])


def call(callee, argument="$s1", result="$s2"):
    return f"""{{ arg_u32 %r; arg_u32 %a; st_arg_u32 {argument}, [%a];
                  call &{callee}(%r)(%a); ld_arg_u32 {result}, [%r]; }}"""


def kernel(callee):
    """out[id] = callee(n - id % 3)"""
    return f"""
    kernel &run(kernarg_u64 %out, kernarg_u32 %n) {{
        workitemabsid_u32 $s0, 0; ld_kernarg_u32 $s1, [%n]; rem_u32 $s3, $s0, 3;
        sub_u32 $s1, $s1, $s3; {call(callee)}
        ld_kernarg_u64 $d0, [%out]; cvt_u64_u32 $d1, $s0; mad_u64 $d0, $d1, 4, $d0;
        st_global_align(4)_u32 $s2, [$d0]; ret;
    }};"""


def summing(name, callee, frame_size=16, at_bottom=""):
    """n + callee(n - 1), with n kept in a private array, in its parameter and in a register."""
    return f"""
    function &{name}(arg_u32 %result)(arg_u32 %n) {{
        align(4) private_u8 %frame[{frame_size}];
        ld_arg_u32 $s0, [%n]; mov_u32 $s2, 0;
        lda_private_u32 $s4, [%frame][{frame_size - 4}]; st_private_align(4)_u32 $s0, [$s4];
        cmp_eq_b1_u32 $c0, $s0, 0; cbr_b1 $c0, @bottom;
        sub_u32 $s1, $s0, 1; {call(callee)}
        ld_private_align(4)_u32 $s5, [$s4]; ld_arg_u32 $s6, [%n];
        add_u32 $s2, $s2, $s5; add_u32 $s2, $s2, $s6; sub_u32 $s2, $s2, $s0; br @end;
    @bottom: {at_bottom} {"nop;" * 20} // Too long to count as tiny.
    @end: st_arg_u32 $s2, [%result]; ret;
    }};"""


def triangles(n, count):
    n = n - np.arange(count) % 3
    return (n * (n + 1) // 2).tolist()


def test_exactly_call_depth_frames_fit_and_the_module_survives_one_more(device):
    module = load(device, HEADER + summing("sum", "sum") + kernel("sum"))
    out = np.zeros(100, np.uint32)
    with pytest.raises(DeviceError, match="50"):
        module.launch(100, out, 50, call_depth=50)
    module.launch(100, out, 49, call_depth=50)
    assert out.tolist() == triangles(49, 100)


def test_no_frame_fits_a_depth_of_zero(device):
    module = load(device, HEADER + summing("sum", "sum") + kernel("sum"))
    with pytest.raises(DeviceError):
        module.launch(1, np.zeros(1, np.uint32), 0, call_depth=0)


def test_frames_larger_than_any_native_stack(device):
    out = np.zeros(200, np.uint32)
    text = HEADER + summing("sum", "sum", frame_size=40_000) + kernel("sum")
    load(device, text).launch(200, out, 1199, call_depth=1200)
    assert out.tolist() == triangles(1199, 200)


@pytest.mark.parametrize("padding", [0, 4000], ids=["small module", "large module"])
def test_one_cycle_calls_another_through_a_plain_function(device, padding):
    text = f"""{HEADER}
    function &unused()() {{ {"nop;" * padding} ret; }};
    {summing("inner", "inner", frame_size=64)}
    function &plain(arg_u32 %result)(arg_u32 %n) {{
        ld_arg_u32 $s1, [%n]; {call("inner")} st_arg_u32 $s2, [%result]; ret;
    }};
    decl function &odd(arg_u32 %result)(arg_u32 %n);
    {summing("even", "odd", frame_size=200, at_bottom=call("plain", "10"))}
    {summing("odd", "even", at_bottom=call("plain", "10"))}
    {kernel("even")}"""
    module, out = load(device, text), np.zeros(70, np.uint32)
    module.launch(70, out, 20, call_depth=33)
    assert (out - 55).tolist() == triangles(20, 70)
    with pytest.raises(DeviceError):
        module.launch(70, out, 20, call_depth=31)
