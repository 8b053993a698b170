"""Tabulates the instruction that estimates a reciprocal, whose bits differ between processors."""

from __future__ import annotations

import ctypes
from array import array
from functools import cache

from llvmlite import binding

from graal_py_hotspot_hsail.jvm.stubs.decoder import refusal
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.llvm.toolchain import optimize_text

_ONE, _MANTISSA = 0x3F800000, 23
_INDEX_BITS = range(11, 15)
_ESTIMATE = """
declare <4 x float> @llvm.x86.sse.rcp.ps(<4 x float>)
define i32 @estimate(i32 %bits) {
  %lanes = insertelement <4 x i32> zeroinitializer, i32 %bits, i32 0
  %floats = bitcast <4 x i32> %lanes to <4 x float>
  %estimates = call <4 x float> @llvm.x86.sse.rcp.ps(<4 x float> %floats)
  %results = bitcast <4 x float> %estimates to <4 x i32>
  %result = extractelement <4 x i32> %results, i32 0
  ret i32 %result
}
"""


@cache
def sample_reciprocals() -> array[int]:
    """Return the bits of the estimates for the floats from 1 to 2, by their leading bits."""
    machine = Processor.host().machine()
    with binding.create_mcjit_compiler(optimize_text(_ESTIMATE, machine), machine) as engine:
        signature = ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_uint32)
        estimate = signature(engine.get_function_address("estimate"))
        for bits in _INDEX_BITS:
            step = 1 << _MANTISSA - bits
            starts = range(_ONE, _ONE + (1 << _MANTISSA), step)
            if all(estimate(start) == estimate(start + step - 1) for start in starts):
                return array("I", map(estimate, starts))
    raise refusal("an estimate that is too fine for a table")
