"""Work-groups in lanes, on each processor. The simulator says what is right."""

import numpy as np
import pytest

from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cpu.native import Groups
from graal_py_hsail.devices.cpu.plan import plan_function
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from tests.support.launching import HEADER, launch

GROUP, GROUPS = 80, 2  # The last wavefront is not full.

# Each gets a random word in $s1 and $d1 and its local id in $s2, and leaves a result in $d1.
SHUFFLES = """
    laneid_u32 $s3; and_b32 $s4, $s1, 31; sub_u32 $s5, $s2, $s3; add_u32 $s5, $s5, $s4;
    cmp_ge_b1_u32 $c0, $s5, 80;
    activelanepermute_b32 $s6, $s1, $s4, 7, $c0; activelanepermute_b64 $d1, $d1, $s4, 9, $c0;
    cmp_lt_b1_u32 $c1, $s4, 11; activelanemask_v4_b64_b1 ($d2, $d3, $d4, $d5), $c1;
    xor_b64 $d1, $d1, $d2; cvt_u64_u32 $d2, $s6; mad_u64 $d1, $d2, 3, $d1;"""
COUNTS = """
    shl_u32 $s3, $s2, 2; st_group_u32 0, [%shared][$s3]; barrier;
    mov_b32 $s4, 0;
    @again: shr_u32 $s5, $s1, $s4; and_b32 $s5, $s5, 60;
    atomic_add_group_rlx_wg_u32 $s6, [%shared][$s5], $s2;
    add_u32 $s4, $s4, 1; cmp_lt_b1_u32 $c0, $s4, 5; cbr_b1 $c0, @again;
    barrier; ld_group_u32 $s3, [%shared][$s3]; cvt_u64_u32 $d1, $s3;"""
WAVE_NUMBERS = """
    shl_u32 $s3, $s2, 2; st_group_u32 $s1, [%shared][$s3]; barrier;
    div_s32 $s3, $s2, 32; rem_u32 $s4, $s2, 64; div_u32 $s5, $s2, 24; laneid_u32 $s6;
    add_u32 $s3, $s3, $s4; add_u32 $s3, $s3, $s5; shl_u32 $s3, $s3, 2;
    ld_group_u32 $s3, [%shared][$s3]; add_u32 $s3, $s3, $s6; cvt_u64_u32 $d1, $s3;"""
BODIES = {"shuffles": SHUFFLES, "counts": COUNTS, "wave numbers": WAVE_NUMBERS}


@pytest.mark.parametrize("name", BODIES)
def test_a_group_in_lanes_gives_what_the_simulator_gives(cpu, name):
    text = f"""{HEADER} prog kernel &run(kernarg_u64 %words) {{ group_u32 %shared[{GROUP}];
        workitemabsid_u32 $s0, 0; workitemid_u32 $s2, 0; ld_kernarg_u64 $d0, [%words];
        cvt_u64_u32 $d1, $s0; mad_u64 $d0, $d1, 8, $d0;
        ld_global_u64 $d1, [$d0]; cvt_u32_u64 $s1, $d1;
        {BODIES[name]} st_global_u64 $d1, [$d0]; ret; }};"""
    module, groups = parse_module(text), Groups((GROUP,), True)
    kernel = ModuleLayout(module), module.functions["run"]
    assert plan_function(*kernel, Processor.host(), groups=groups).lanes > 1

    words = np.random.default_rng(1).integers(0, 1 << 64, GROUP * GROUPS, np.uint64)
    expected = words.copy()
    launch("sim", text, len(words), expected, workgroup_size=GROUP)
    launch(cpu, text, len(words), words, workgroup_size=GROUP)
    assert words.tolist() == expected.tolist()
