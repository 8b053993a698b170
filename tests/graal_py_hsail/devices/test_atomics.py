"""Atomics and barriers. Work-items may go in any order, so the tests ask only that there be one."""

import operator
from collections import Counter

import numpy as np
import pytest

from graal_py_hsail.asm.instructions import AtomicOperation, MemoryOrder, MemoryScope, Opcode
from graal_py_hsail.asm.mnemonics import read_mnemonic
from tests.support.launching import HEADER, launch, load

EFFECTS = {
    "add": operator.add,
    "sub": operator.sub,
    "min": min,
    "max": max,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "exch": lambda old, new: new,
    "cas": lambda old, expected, new: new if old == expected else old,
    "ld": lambda old: old,
    "st": lambda old, new: new,
}
BARRIER = "memfence_screl_wg; barrier; memfence_scacq_wg;"
COUNT = 200


def forms(segment):
    for opcode in (Opcode.ATOMIC, Opcode.ATOMICNORET):
        for operation in AtomicOperation:
            for type in opcode.spec.types:
                mnemonic = "_".join(filter(None, (str(opcode), operation, segment, "rlx_wg", type)))
                try:
                    yield mnemonic, read_mnemonic(mnemonic)[0]
                except ValueError:
                    continue


def kernel(name, mnemonic, form):
    """A row of `items` holds a cell's offset, two sources, and then what the work-item found."""
    r, bits = f"${form.type.register_kind}", form.type.bits
    sources = "".join(f", {r}{5 + i}" for i in range(form.atomic.source_count))
    result = f"{r}7, " if form.opcode is Opcode.ATOMIC else ""
    update = f"{mnemonic} {result}[$d2]{sources};"
    if form.segment == "group":  # Every work-item copies its cell in and out; they all agree.
        update = f"""cvt_u32_u64 $s2, $d3; ld_global_u64 $d4, [$d2]; st_group_u64 $d4, [%copy][$s2];
            {BARRIER} {mnemonic} {result}[%copy][$s2]{sources}; {BARRIER}
            ld_group_u64 $d4, [%copy][$s2]; st_global_u64 $d4, [$d2];"""
    return f"""prog kernel &{name}(kernarg_u64 %cells, kernarg_u64 %items) {{
        {f"group_u64 %copy[{COUNT}];" * (form.segment == "group")}
        workitemabsid_u64 $d0, 0; ld_kernarg_u64 $d1, [%items]; mad_u64 $d1, $d0, 32, $d1;
        ld_kernarg_u64 $d2, [%cells]; ld_global_u64 $d3, [$d1]; add_u64 $d2, $d2, $d3;
        ld_global_u{bits} {r}5, [$d1 + 8]; ld_global_u{bits} {r}6, [$d1 + 16]; mov_b{bits} {r}7, 0;
        {update}
        st_global_u{bits} {r}7, [$d1 + 24];
        ret; }};\n"""


def is_serial(start, steps, end):
    """Whether the (before, after) steps make one path from start to end, by Euler's criterion."""
    balanced = Counter([start, *(b for _, b in steps)]) == Counter([end, *(a for a, _ in steps)])
    reached = {start}
    while further := {b for a, b in steps if a in reached} - reached:
        reached |= further
    return balanced and all(a in reached for a, _ in steps)


def is_consistent(form, start, rows, end):
    """For one cell: `rows` has the sources of each work-item that updated it, and what it found."""
    lowest = -(1 << form.type.bits - 1) if form.type.is_signed else 0

    def effect(old, row):
        new = EFFECTS[form.atomic](old, *row[: form.atomic.source_count])
        return (new - lowest) % (1 << form.type.bits) + lowest

    if form.opcode is Opcode.ATOMIC:
        return is_serial(start, [(row[2], effect(row[2], row)) for row in rows], end)
    if form.atomic == "st" and rows:
        return end in [row[0] for row in rows]
    for row in rows:
        start = effect(start, row)
    return start == end


@pytest.mark.parametrize("segment", ["", "global", "group"])
def test_every_form_acts_as_if_serialised(target, segment):
    kernels = {f"k{i}": entry for i, entry in enumerate(forms(segment))}
    assert {form.atomic for _, form in kernels.values()} == set(AtomicOperation)
    if segment != "global":  # Each kernel costs a compilation.
        kernels = dict(list(kernels.items())[::3])
    module = load(target, HEADER + "".join(kernel(name, *entry) for name, entry in kernels.items()))
    random, wrong = np.random.default_rng(0), []
    for name, (mnemonic, form) in kernels.items():
        for cell_count in (1, 37):
            pool = random.integers(2**64, size=3 if form.atomic == "cas" else 99, dtype=np.uint64)
            cells, items = random.choice(pool, cell_count), random.choice(pool, (COUNT, 4))
            items[:, 0] = 8 * random.integers(cell_count, size=COUNT)
            before = cells.copy()
            module.launch(COUNT, cells, items, kernel=name, workgroup_size=COUNT)
            dtype = f"{'i' if form.type.is_signed else 'u'}{form.type.size}"
            for i, (start, end) in enumerate(np.stack([before, cells], 1).astype(dtype).tolist()):
                rows = items[items[:, 0] == 8 * i, 1:].astype(dtype).tolist()
                if not is_consistent(form, start, rows, end):
                    wrong.append(mnemonic)
    assert wrong == []


def test_every_order_and_scope_on_one_address(target):
    pairs = [(order, scope) for order in MemoryOrder for scope in MemoryScope]
    text = "prog kernel &run(kernarg_u64 %total) { ld_kernarg_u64 $d0, [%total];\n"
    for order, scope in pairs:
        text += f"atomicnoret_add_global_{order}_{scope}_u32 [$d0], 3; nop;\n"
        text += f"memfence_{order}_{scope};\n" * (order != "rlx")
    total = np.zeros(1, np.uint32)
    launch(target, HEADER + text + "ret; };", 32, total, workgroup_size=32)
    assert total[0] == 32 * 3 * len(pairs)


def test_a_counter_hands_out_each_ticket_once(target):
    text = """prog kernel &run(kernarg_u64 %counter, kernarg_u64 %tickets) {
        ld_kernarg_u64 $d0, [%counter]; atomic_add_global_rlx_agent_u32 $s0, [$d0], 2;
        workitemabsid_u64 $d1, 0; ld_kernarg_u64 $d2, [%tickets]; mad_u64 $d2, $d1, 4, $d2;
        st_global_u32 $s0, [$d2];
        ret; };"""
    counter, tickets = np.array([10], np.uint32), np.zeros(20_000, np.uint32)
    launch(target, HEADER + text, len(tickets), counter, tickets)
    assert [*sorted(tickets.tolist()), counter[0]] == list(range(10, 40_011, 2))


def test_a_contended_compare_and_swap_loop_finishes(target):
    text = """prog kernel &run(kernarg_u64 %sum) {
        ld_kernarg_u64 $d0, [%sum]; workitemabsid_u32 $s0, 0; cvt_f64_u32 $d1, $s0;
        atomic_ld_global_scacq_agent_b64 $d2, [$d0];
    @retry:
        mov_b64 $d3, $d2; add_f64 $d4, $d3, $d1;
        atomic_cas_global_scar_agent_b64 $d2, [$d0], $d3, $d4;
        cmp_ne_b1_u64 $c0, $d2, $d3; cbr_b1 $c0, @retry;
        ret; };"""
    total = np.zeros(1)
    launch(target, HEADER + text, 1000, total)
    assert total[0] == sum(range(1000))


def test_barriers_in_a_loop_and_a_function_reduce_each_group(target):
    """The last group is partial, and the loop has two back edges that lanes of one group take."""
    text = f"""function &wait()() {{ {BARRIER} ret; }};
    prog kernel &run(kernarg_u64 %out) {{
        requiredworkgroupsize 32, 1, 1;
        group_u32 %sums[32];
        workitemid_u32 $s0, 0; shl_u32 $s1, $s0, 2; currentworkgroupsize_u32 $s7, 0;
        workitemabsid_u32 $s2, 0; st_group_u32 $s2, [%sums][$s1];
        mov_b32 $s3, 32;
    @halve:
        {{ call &wait()(); }}
        shr_u32 $s3, $s3, 1; cmp_eq_b1_u32 $c0, $s3, 0; cbr_b1 $c0, @done;
        add_u32 $s4, $s0, $s3; cmp_ge_b1_u32 $c0, $s0, $s3; cmp_ge_b1_u32 $c1, $s4, $s7;
        or_b1 $c0, $c0, $c1; cbr_b1 $c0, @halve;
        shl_u32 $s4, $s4, 2; ld_group_u32 $s5, [%sums][$s4]; ld_group_u32 $s6, [%sums][$s1];
        add_u32 $s5, $s5, $s6; st_group_u32 $s5, [%sums][$s1];
        br @halve;
    @done:
        ld_group_u32 $s5, [%sums];
        ld_kernarg_u64 $d0, [%out]; cvt_u64_u32 $d1, $s2; mad_u64 $d0, $d1, 4, $d0;
        st_global_u32 $s5, [$d0];
        ret; }};"""
    out = np.zeros(107, np.uint32)
    launch(target, HEADER + text, 107, out)
    assert out.tolist() == [sum(range(107)[i - i % 32 :][:32]) for i in range(107)]
