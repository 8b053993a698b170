"""Races in hand-written HSAIL. Those of Java kernels are tested with the runtime."""

import numpy as np
import pytest

from graal_py.errors import DeviceError
from graal_py_hsail.devices.simulator.inspection import Inspection
from graal_py_hsail.devices.simulator.races import RaceDetector
from tests.support.launching import HEADER, launch


def run(body, size, workgroup_size=4):
    """The body finds its id in $s0 and $d1, and the array in $d0."""
    text = f"""{HEADER} prog kernel &run(kernarg_u64 %a) {{ group_u32 %shared[4];
        ld_kernarg_u64 $d0, [%a]; workitemabsid_u32 $s0, 0; cvt_u64_u32 $d1, $s0; {body} ret; }};"""
    array, inspection = np.zeros(64, np.uint8), Inspection(RaceDetector())
    launch("sim", text, size, array, workgroup_size=workgroup_size, inspection=inspection)


def test_a_barrier_orders_accesses_to_group_memory():
    swap = """workitemid_u32 $s1, 0; shl_u32 $s1, $s1, 2; st_group_u32 $s0, [%shared][$s1]; {}
        xor_b32 $s1, $s1, 4; ld_group_u32 $s2, [%shared][$s1];"""
    run(swap.format("barrier;"), 8)
    with pytest.raises(DeviceError, match=r"offset 4 of %shared: work-item 1 writes .* HSAIL line"):
        run(swap.format(""), 8)


def test_a_barrier_does_not_order_other_groups():
    body = "add_u64 $d2, $d0, $d1; st_global_u8 1, [$d2]; barrier; ld_global_u8 $s1, [$d0];"
    run(body, 8, workgroup_size=8)
    with pytest.raises(DeviceError, match=r"work-item 0 writes .* work-item 4 reads"):
        run(body, 8)


@pytest.mark.parametrize(
    ("load", "last"), [("ld_global_u8 $s1", 7), ("ld_v2_global_u8 ($s1, $s2)", 6)]
)
def test_accesses_of_different_widths_race_where_they_overlap(load, last):
    body = f"mad_u64 $d2, $d1, 8, $d0; st_global_u64 1, [$d2]; {load}, [$d2 + {{}}];"
    run(body.format(last), 4)
    with pytest.raises(DeviceError, match="offset 8 of buffer 'a'"):
        run(body.format(last + 1), 4)
