"""Branches, calls and the shape of a dispatch."""

import random

import numpy as np
import pytest

from tests.support.launching import HEADER, launch


def results(target, body, count, functions="", **options):
    """`body` finds its work-item in $s0 and leaves its result in $s1."""
    text = f"""{HEADER}{functions}
    prog kernel &run(kernarg_u64 %out) {{
        workitemabsid_u32 $s0, 0;
        {body}
        workitemabsid_u64 $d0, 0; ld_kernarg_u64 $d1, [%out]; mad_u64 $d1, $d0, 4, $d1;
        st_global_u32 $s1, [$d1];
        ret; }};"""
    out = np.zeros(count, np.uint32)
    launch(target, text, count, out, **options)
    return out.tolist()


def call(name, argument, result):
    return f"""{{ arg_u32 %r; arg_u32 %n; st_arg_u32 {argument}, [%n];
        call &{name}(%r)(%n); ld_arg_u32 {result}, [%r]; }}"""


def test_a_loop_that_lanes_leave_at_different_times(target):
    def steps(n):
        return 0 if n == 1 else 1 + steps(3 * n + 1 if n % 2 else n // 2)

    body = """add_u32 $s0, $s0, 1; mov_b32 $s1, 0;
    @head:
        cmp_eq_b1_u32 $c0, $s0, 1; cbr_b1 $c0, @done;
        add_u32 $s1, $s1, 1; and_b32 $s2, $s0, 1; cvt_b1_u32 $c0, $s2; cbr_b1 $c0, @odd;
        shr_u32 $s0, $s0, 1; br @head;
    @odd:
        mad_u32 $s0, $s0, 3, 1; br @head;
    @done:"""
    assert results(target, body, 300) == [steps(n + 1) for n in range(300)]


def test_a_loop_with_two_entries(target):
    def expected(n):
        value, skip = 1, n % 2
        for _ in range(n // 2 + 1):
            value, skip = (value if skip else value * 3) + 5, False
        return value % 2**32

    body = """mov_b32 $s1, 1; and_b32 $s2, $s0, 1; shr_u32 $s0, $s0, 1;
        cvt_b1_u32 $c0, $s2; cbr_b1 $c0, @second;
    @first:
        mul_u32 $s1, $s1, 3;
    @second:
        add_u32 $s1, $s1, 5; sub_s32 $s0, $s0, 1; cmp_ge_b1_s32 $c0, $s0, 0; cbr_b1 $c0, @first;"""
    assert results(target, body, 70) == [expected(n) for n in range(70)]


@pytest.mark.parametrize(("type", "index"), [("u32", "$s2"), ("u64", "$d2")])
def test_a_switch_with_shared_targets_and_fall_through(target, type, index):
    body = f"""rem_u32 $s2, $s0, 5; cvt_u64_u32 $d2, $s2; mov_b32 $s1, 0;
        sbr_{type} {index} [@c, @a, @b, @a, @end];
    @a: add_u32 $s1, $s1, 1;
    @b: add_u32 $s1, $s1, 10; br @end;
    @c: mov_b32 $s1, 100;
    @end:"""
    assert results(target, body, 40) == [100, 11, 10, 11, 0] * 8


@pytest.mark.parametrize("seed", range(6))
def test_random_graphs(target, seed):
    """Each block stirs a hash and picks a successor by it, until the work-item's fuel runs out."""
    choose = random.Random(seed)
    graph = [choose.choices(range(9), k=choose.randint(1, 3)) for _ in range(9)]
    body = "mov_b32 $s1, $s0; and_b32 $s2, $s0, 31; mov_b32 $s4, 1; mov_b32 $s5, 2;\n"
    for block, successors in enumerate(graph):
        labels = [f"@b{successor}" for successor in successors]
        branch = {
            1: f"br {labels[0]};",
            2: f"cvt_b1_u32 $c0, $s3; cbr_b1 $c0, {labels[-1]}; br {labels[0]};",
            3: f"sbr_u32 $s3 [{', '.join(labels)}];",
        }[len(labels)]
        body += f"""@b{block}:
            mad_u32 $s1, $s1, 0x9e3779b1, $s{4 + block % 2}; mov_b32 $s{4 + block // 5}, {block};
            sub_s32 $s2, $s2, 1; cmp_lt_b1_s32 $c0, $s2, 0; cbr_b1 $c0, @end;
            shr_u32 $s3, $s1, 20; rem_u32 $s3, $s3, {len(labels)}; {branch}\n"""

    def expected(value):
        block, marks = 0, [1, 2]
        for _ in range(value % 32 + 1):
            value = (value * 0x9E3779B1 + marks[block % 2]) % 2**32
            marks[block // 5] = block
            block = graph[block][(value >> 20) % len(graph[block])]
        return value

    assert results(target, body + "@end:", 150) == [expected(n) for n in range(150)]


def test_each_activation_has_its_own_spill_and_private_variables(device):
    """Not on gccbrig, whose activations share them."""
    functions = f"""function &sum(arg_u32 %r)(arg_u32 %n) {{
        spill_u32 %once; private_u32 %twice[50];
        ld_arg_u32 $s0, [%n]; mov_b32 $s1, 0; cmp_eq_b1_u32 $c0, $s0, 0; cbr_b1 $c0, @return;
        rem_u32 $s3, $s0, 50; shl_u32 $s3, $s3, 2;
        st_spill_u32 $s0, [%once]; st_private_u32 $s0, [%twice][$s3];
        sub_u32 $s0, $s0, 1; {call("sum", "$s0", "$s1")}
        ld_spill_u32 $s2, [%once]; add_u32 $s1, $s1, $s2;
        ld_private_u32 $s2, [%twice][$s3]; mad_u32 $s1, $s2, 2, $s1;
    @return:
        st_arg_u32 $s1, [%r]; ret; }};"""
    body = f"mul_u32 $s0, $s0, 50; {call('sum', '$s0', '$s1')}"
    expected = [3 * sum(range(50 * n + 1)) for n in range(25)]
    assert results(device, body, 25, functions, call_depth=1201) == expected


def test_mutual_recursion(target):
    def function(name, other, base):
        return f"""function &{name}(arg_u32 %r)(arg_u32 %n) {{
            ld_arg_u32 $s0, [%n]; cmp_ne_b1_u32 $c0, $s0, 0; cbr_b1 $c0, @deeper;
            st_arg_u32 {base}, [%r]; ret;
        @deeper:
            sub_u32 $s0, $s0, 1; {call(other, "$s0", "$s1")} st_arg_u32 $s1, [%r]; ret; }};"""

    functions = "decl function &odd(arg_u32 %r)(arg_u32 %n);"
    functions += function("even", "odd", 1) + function("odd", "even", 0)
    assert results(target, call("even", "$s0", "$s1"), 100, functions) == [1, 0] * 50


def test_array_and_narrow_arguments(target):
    functions = """function &pair(align(8) arg_u8 %r[16])(arg_u32 %v[2], arg_s8 %small) {
        ld_arg_u32 $s0, [%v][0]; ld_arg_u32 $s1, [%v][4]; ld_arg_s8 $s2, [%small];
        and_b32 $s3, $s0, 1; st_arg_u8 $s3, [%r][8]; cvt_b1_u32 $c0, $s3; cbr_b1 $c0, @return;
        mad_s32 $s0, $s0, $s1, $s2; cvt_s64_s32 $d0, $s0; st_arg_s64 $d0, [%r][0]; ret;
    @return:
        st_arg_s64 -1, [%r][0]; ret; };"""
    body = """{ align(8) arg_u8 %r[16]; arg_u32 %v[2]; arg_s8 %small;
        st_v2_arg_u32 ($s0, 1000), [%v]; st_arg_s8 -3, [%small];
        call &pair(%r)(%v, %small);
        ld_arg_s64 $d0, [%r][0]; ld_arg_u8 $s2, [%r][8]; }
        cvt_u32_u64 $s1, $d0; add_u32 $s1, $s1, $s2;"""
    expected = [0 if n % 2 else (1000 * n - 3) % 2**32 for n in range(20)]
    assert results(target, body, 20, functions) == expected


def test_what_work_items_know_of_the_dispatch(target):
    names = "workitemabsid workitemid workgroupid workgroupsize currentworkgroupsize gridsize"
    text = """function &ask()(arg_u64 %row) { ld_arg_u64 $d0, [%row];"""
    for i, name in enumerate(names.split()):
        for dimension in range(3):
            text += f"{name}_u32 $s0, {dimension};"
            text += f"st_global_u32 $s0, [$d0 + {4 * (6 * dimension + i)}];\n"
    text += """ret; };
    prog kernel &run(kernarg_u64 %out) {
        workitemabsid_u64 $d0, 0;
        ld_kernarg_u64 $d1, [%out]; mad_u64 $d1, $d0, 72, $d1;
        { arg_u64 %row; st_arg_u64 $d1, [%row]; call &ask()(%row); }
        ret; };"""
    out = np.zeros((50, 3, 6), np.uint32)
    launch(target, HEADER + text, 50, out, workgroup_size=12)
    unused = [0, 0, 0, 1, 1, 1]
    assert out.tolist() == [
        [[n, n % 12, n // 12, 12, 12 if n < 48 else 2, 50], unused, unused] for n in range(50)
    ]


def test_the_grid_size_as_64_bits(device):
    """gccbrig crashes on this form."""
    assert results(device, "gridsize_u64 $d2, 0; cvt_u32_u64 $s1, $d2;", 9) == [9] * 9


def test_an_empty_grid_runs_nothing(target):
    text = """prog kernel &run(kernarg_u64 %out) {
        ld_kernarg_u64 $d0, [%out]; st_global_u8 1, [$d0]; ret; };"""
    out = np.zeros(1, np.uint8)
    launch(target, HEADER + text, 0, out)
    assert out[0] == 0


def test_serial_work_items_see_all_that_earlier_ones_did(target):
    body = (
        """ld_global_u32 $s1, [&state]; mad_u32 $s1, $s1, 31, $s0; st_global_u32 $s1, [&state];"""
    )
    expected = [7]
    for n in range(600):
        expected.append((expected[-1] * 31 + n) % 2**32)
    assert results(target, body, 600, "global_u32 &state = 7;", serial=True) == expected[1:]
