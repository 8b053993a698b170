"""What the simulator reports, and the near misses that it must let pass."""

import numpy as np
import pytest

from graal_py.errors import DeviceError
from tests.support.launching import HEADER, launch

COUNT = 8


def run(body, declarations="", functions="", data=None, **options):
    """$s0 and $d0 hold the work-item, $c0 whether it is number 5, and $d1 the address of `data`."""
    text = f"""{HEADER}{functions}
    prog kernel &run(kernarg_u64 %data) {{ {declarations}
        workitemabsid_u32 $s0, 0; workitemabsid_u64 $d0, 0; cmp_eq_b1_u32 $c0, $s0, 5;
        ld_kernarg_u64 $d1, [%data];
        {body}
        ret; }};"""
    launch("sim", text, COUNT, np.zeros(COUNT, np.uint64) if data is None else data, **options)


def fault(*arguments, **options):
    with pytest.raises(DeviceError) as raised:
        run(*arguments, **options)
    return str(raised.value)


def skipped_by_five(code):
    return f"cbr_b1 $c0, @skip; {code} @skip:"


# In each, work-item 5 alone takes the first value of the `cmov`, and is the only one at fault.
OPERANDS = [
    ("b32", 0, 3, "div_s32 $s2, 7, $s1", "division by zero"),
    ("b64", 0, 3, "div_u64 $d3, 7, $d2", "division by zero"),
    ("b32", 0, -1, "rem_s32 $s2, -2147483648, $s1", "division by zero"),
    ("b32", -1, 1, "div_s32 $s2, -2147483648, $s1", "lowest integer by -1"),
    ("b64", -(2**63), 1 - 2**63, "div_s64 $d3, $d2, -1", "lowest integer by -1"),
    ("b32", "0F4f000000", "0F4effffff", "cvt_s32_f32 $s2, $s1", "does not fit s32"),
    ("b64", "0D7ff8000000000000", "0.0", "cvt_s64_f64 $d3, $d2", "does not fit s64"),
    ("b64", "-1.0", "-0.9", "cvt_u32_f64 $s2, $d2", "does not fit u32"),
    ("b32", "255.5f", "255.4f", "cvt_neari_u8_f32 $s2, $s1", "does not fit u8"),
    ("b32", "0F40490fdc", "0F40490fdb", "nsin_f32 $s2, $s1", "outside [-pi, pi]"),
    ("b32", "0Fc0490fdc", "0Fc0490fdb", "ncos_f32 $s2, $s1", "outside [-pi, pi]"),
    ("b32", "0Fff800000", "0F7fc00000", "ncos_f32 $s2, $s1", "outside [-pi, pi]"),
    ("b32", 2, 1, "sbr_u32 $s1 [@a, @a]; @a: nop", "past the 2 labels"),
    ("b64", -1, 0, "sbr_u64 $d2 [@a]; @a: nop", "past the 1 labels"),
]
ADDRESSES = [
    (61, 60, "ld_global_u32 $s2, [$d2]", "offset 61 of the nearest memory, buffer 'data', which"),
    (-1, 0, "st_u8 0, [$d2]", "wild 1-byte store at 0x"),
    (52, 48, "ld_v4_global_u32 ($s2, $s3, $s4, $s5), [$d2]", "offset 64 of the nearest"),
    (64, 56, "atomicnoret_add_global_rlx_agent_u64 [$d2], 1", "wild 8-byte atomic update"),
    (2, 4, "ld_global_align(4)_u32 $s2, [$d2]", "misaligned 4-byte load"),
    (4, 8, "st_v2_global_align(8)_u32 (0, 0), [$d2]", "is no multiple of 8"),
    (4, 8, "atomic_exch_global_rlx_agent_b64 $d3, [$d2], 1", "misaligned 8-byte atomic"),
    (2, 4, "atomic_ld_global_rlx_agent_b32 $s2, [$d2]", "misaligned"),
    (2, 4, "atomicnoret_st_global_rlx_agent_b32 [$d2], 1", "misaligned"),
]
OPERANDS += [
    ("b64", bad, good, f"add_u64 $d2, $d2, $d1; {code}", message)
    for bad, good, code, message in ADDRESSES
]
OPERANDS += [
    ("b32", bad, good, f"st_{segment}_align(4)_u32 0, [%{segment}][$s1]", message)
    for segment in ("group", "private", "spill")
    for bad, good, message in [
        (16, 12, f"%{segment}, which has 16 bytes"),
        (-4, 0, "offset -4 of"),
        (6, 4, "misaligned"),
    ]
]
VARIABLES = "group_u32 %group[4]; private_u32 %private[4]; spill_u32 %spill[4];"


@pytest.fixture(params=[False, True], ids=["together", "serial"])
def serial(request):
    return request.param


@pytest.mark.parametrize(("type", "bad", "good", "code", "message"), OPERANDS)
def test_a_bad_operand_of_one_work_item(type, bad, good, code, message, serial):
    def body(fifth):
        return f"cmov_{type} {'$s1' if type == 'b32' else '$d2'}, $c0, {fifth}, {good}; {code};"

    run(body(good), VARIABLES, serial=serial)
    report = fault(body(bad), VARIABLES, serial=serial)
    assert report.startswith("work-item 5: ")
    assert message in report


UNSET = [
    ("mov_b32 $s1, 1;", "add_u32 $s2, $s1, 1;", "$s1"),
    ("mov_b64 $d2, $d0;", "mov_b64 $d3, $d2;", "$d2"),
    ("mov_b1 $c1, 1;", "cbr_b1 $c1, @a; @a:", "$c1"),
    ("mov_b64 $d2, $d1;", "ld_global_u8 $s2, [$d2];", "$d2"),
    ("st_spill_u32 1, [%spill][4];", "ld_spill_f32 $s2, [%spill][4];", "%spill[4]"),
    (
        "st_spill_u8 1, [%spill][1];",
        "st_spill_u8 1, [%spill]; ld_spill_u16 $s2, [%spill];",
        "%spill",
    ),
    ("st_private_u8 1, [%private][1];", "ld_private_u8 $s2, [%private][1];", "%private"),
    ("st_group_u8 1, [%group][$s0];", "ld_group_u8 $s2, [%group][$s0];", "%group"),
]


@pytest.mark.parametrize(("write", "read", "name"), UNSET)
def test_a_read_of_what_one_work_item_did_not_set(write, read, name, serial):
    run(write + read, VARIABLES, serial=serial)
    run(skipped_by_five(write) + f"cbr_b1 $c0, @end; {read} @end:", VARIABLES, serial=serial)
    report = fault(skipped_by_five(write) + read, VARIABLES, serial=serial).splitlines()[0]
    assert report.startswith("work-item 5: read of ")
    assert f" {name}" in report
    assert report.endswith("not set")


def test_a_load_of_partly_set_private_bytes():
    body = "st_private_u16 1, [%private]; ld_private_u32 $s1, [%private];"
    assert "bytes of %private that are not set" in fault(body, VARIABLES)


def test_each_work_group_starts_with_unset_group_memory():
    body = """cmp_ne_b1_u32 $c1, $s0, 0; cbr_b1 $c1, @wait; st_group_u32 0, [%group];
        @wait: barrier; atomicnoret_add_group_rlx_wg_u32 [%group], 1;"""
    run(body, VARIABLES, workgroup_size=8)
    assert fault(body, VARIABLES, workgroup_size=4).startswith(
        "work-item 4: read of bytes of %group"
    )


def test_an_argument_does_not_last_until_the_next_call():
    functions = "function &f()(arg_u32 %x) { ld_arg_u32 $s0, [%x]; ret; };"
    body = "{ arg_u32 %a; st_arg_u32 1, [%a]; call &f()(%a); } { arg_u32 %a; call &f()(%a); }"
    assert "read of %x, which is not set" in fault(body, functions=functions)


def test_a_result_that_one_path_does_not_set():
    functions = f"""function &f(arg_u32 %r)() {{
        workitemabsid_u32 $s0, 0; cmp_eq_b1_u32 $c0, $s0, 5;
        {skipped_by_five("st_arg_u32 1, [%r];")} ret; }};"""
    run("{ arg_u32 %r; call &f(%r)(); }", functions=functions)
    body = "{ arg_u32 %r; call &f(%r)(); ld_arg_u32 $s1, [%r]; }"
    assert fault(body, functions=functions).startswith("work-item 5: read of %r")


def test_a_callee_has_registers_of_its_own():
    functions = "function &f()() { add_u32 $s0, $s0, 1; ret; };"
    assert "read of $s0" in fault("{ call &f()(); }", functions=functions)


def test_a_private_variable_dies_with_its_activation():
    functions = """function &f(arg_u32 %r)() { private_u32 %local;
        st_private_u32 1, [%local]; lda_private_u32 $s0, [%local]; st_arg_u32 $s0, [%r]; ret; };"""
    body = "{ arg_u32 %r; call &f(%r)(); ld_arg_u32 $s1, [%r]; } ld_private_u32 $s1, [$s1];"
    assert "wild 4-byte load" in fault(body, functions=functions)


def test_an_overrun_of_one_variable_does_not_reach_the_next():
    tables = "global_u32 &a[2]; global_u32 &b[2];"
    report = fault("shl_u64 $d0, $d0, 2; ld_global_u32 $s1, [&a][$d0];", functions=tables)
    assert report.startswith("work-item 2: ")
    assert "offset 8 of the nearest memory, &a, which has 8 bytes" in report


def test_a_variable_is_no_better_aligned_than_it_asks():
    body = "ld_v2_global_align(8)_u32 ($s1, $s2), [&a];"
    run(body, functions="align(8) global_u32 &a[2];")
    assert "misaligned" in fault(body, functions="global_u32 &a[2];")


def test_null_and_empty_buffers():
    assert "wild 4-byte load at 0xc:" in fault("ld_global_u32 $s1, [12];")
    assert "'data', which has 0 bytes" in fault("ld_global_u8 $s1, [$d1];", data=np.zeros(0))


def test_stores_to_what_is_read_only():
    frozen = np.frombuffer(bytes(8), np.uint32)
    run("ld_global_u32 $s1, [$d1 + 4];", data=frozen)
    for store in ("st_global_u32 1, [$d1 + 4];", "atomicnoret_or_rlx_agent_b32 [$d1 + 4], 1;"):
        assert "at offset 4 of buffer 'data', which is read-only" in fault(store, data=frozen)
    body = "lda_readonly_u64 $d2, [&t]; st_u32 1, [$d2];"
    assert "&t, which is read-only" in fault(body, functions="readonly_u32 &t = 1;")


def test_a_barrier_needs_its_whole_work_group():
    assert fault(skipped_by_five("barrier;"), workgroup_size=4).startswith(
        "work-item 4: divergent barrier: 3 of the work-group's 4"
    )
    run(skipped_by_five("barrier;"), workgroup_size=1)
    run("cmp_lt_b1_u32 $c1, $s0, 5; cbr_b1 $c1, @skip; barrier; @skip:", workgroup_size=5)
    assert "a serial launch cannot" in fault("barrier;", workgroup_size=4, serial=True)


def test_calls_may_nest_as_deep_as_the_dispatch_allows():
    functions = """function &f()(arg_u32 %n) {
        ld_arg_u32 $s0, [%n]; cmp_eq_b1_u32 $c0, $s0, 0; cbr_b1 $c0, @return; sub_u32 $s0, $s0, 1;
        { arg_u32 %n; st_arg_u32 $s0, [%n]; call &f()(%n); }
        @return: ret; };"""
    body = "cmov_b32 $s1, $c0, 19, 2; { arg_u32 %n; st_arg_u32 $s1, [%n]; call &f()(%n); }"
    run(body, functions=functions, call_depth=20)
    report = fault(body, functions=functions, call_depth=19).splitlines()
    assert report[0] == "work-item 5: calls are nested more than 19 deep"
    assert (len(report), report[-1]) == (11, "    ... 11 more")


def test_a_report_gives_the_work_item_and_both_kinds_of_line():
    functions = """function &f()(arg_s32 %x) {
        loc 12 "Ratio.java"; ld_arg_s32 $s0, [%x];
        div_s32 $s1, 100, $s0;
        ret; };"""
    body = """loc 30 "Main.java"; sub_s32 $s1, $s0, 6;
        { arg_s32 %x; st_arg_s32 $s1, [%x]; call &f()(%x); }"""
    assert fault(body, functions=functions).splitlines() == [
        "work-item 6: division by zero",
        "    at HSAIL line 4, Ratio.java:12: div_s32 $s1, 100, $s0;",
        "    from HSAIL line 10, Main.java:30: call &f",
    ]
