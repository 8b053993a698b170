"""Widened kernels give what work-items give one at a time."""

import ctypes
import mmap
import random
from itertools import product

import numpy as np
import pytest

from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cpu.finalizer import emit_llvm
from graal_py_hsail.devices.flow import control_flow
from tests.support.launching import HEADER, Derived, launch, load
from tests.support.random_kernels import OUTPUTS, random_kernel

SEEDS = range(16)
DTYPES = {"s8": np.int8, "u16": np.uint16, "s32": np.int32, "f32": np.float32, "f64": np.float64}


def kernel(parameters, body):
    """$s0 starts as the work-item's id, and $d0, $d1, ... as the arguments."""
    names = parameters.split()
    loads = "".join(f"ld_kernarg_u64 $d{i}, [%{name}];" for i, name in enumerate(names))
    signature = ", ".join(f"kernarg_u64 %{name}" for name in names)
    return f"{HEADER}prog kernel &run({signature}) {{ workitemabsid_u32 $s0, 0; {loads} {body} }};"


def fenced(values):
    """A copy that ends right before a page that faults. The page before its first does too."""
    size = -(-values.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * mmap.PAGESIZE), np.uint8)
    for page in (memory.ctypes.data, memory.ctypes.data + mmap.PAGESIZE + size):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(page), mmap.PAGESIZE, 0) == 0
    copy = memory[: -mmap.PAGESIZE][-values.nbytes :].view(values.dtype)
    copy[:] = values
    return copy


@pytest.mark.parametrize("seed", SEEDS)
def test_random_control_flow_agrees_with_the_simulator(cpu, seed):
    text, size = random_kernel(seed, blocks=6 + seed % 10), 203
    table = fenced(np.random.default_rng(seed).integers(0, 300, 200, np.int32))

    def results(device):
        loaded = load(device, text)
        for salt in (1, 6, 35):
            out, failures = np.zeros(OUTPUTS * size, np.int32), np.zeros(size, np.int64)
            loaded.launch(size, table, len(table), out, failures, salt)
            yield out.tolist(), failures.tolist()

    assert list(results(cpu)) == list(results("sim"))


def test_the_random_kernels_have_nested_and_irreducible_loops():
    modules = [parse_module(random_kernel(seed, blocks=6 + seed % 10)) for seed in SEEDS]
    loops = [loop for module in modules for loop in control_flow(module.functions["run"]).loops]
    assert sum(loop.irreducible for loop in loops) >= 3
    assert sum(loop.depth > 1 for loop in loops) >= 3


# Each is an index in $s1 with its values, and stands for one way of reaching memory.
INDICES = {
    "consecutive": ("add_s32 $s1, $s0, -5;", lambda i: i - 5),
    "row": ("div_s32 $s1, $s0, 40;", lambda i: i // 40),
    "column": ("rem_s32 $s1, $s0, 150;", lambda i: i % 150),
    "clamped": ("add_s32 $s1, $s0, -9; max_s32 $s1, $s1, 0;", lambda i: np.maximum(i - 9, 0)),
    "reversed": ("sub_s32 $s1, 130, $s0;", lambda i: 130 - i),
}


@pytest.mark.parametrize("type", DTYPES)
def test_lanes_that_are_off_touch_no_memory(cpu, type):
    """Work-items whose index is out of bounds, and every seventh from 70, sit out each copy."""
    size, length, register = 200, 101, "$d9" if type == "f64" else "$s9"
    width = np.dtype(DTYPES[type]).itemsize
    copies = [
        f"""{code} cmp_ge_b1_u32 $c0, $s1, {length}; or_b1 $c0, $c0, $c1; cbr_b1 $c0, @{name};
        cvt_s64_s32 $d3, $s1; mad_u64 $d4, $d3, {width}, $d0; ld_global_{type} {register}, [$d4];
        add_u32 $s2, $s0, {row * size}; cvt_u64_u32 $d4, $s2; mad_u64 $d4, $d4, {width}, $d1;
        st_global_{type} {register}, [$d4];
        mad_u64 $d4, $d3, {width}, $d2; st_global_{type} {register}, [$d4];
        @{name}:"""
        for row, (name, (code, _)) in enumerate(INDICES.items())
    ]
    idle = """rem_u32 $s1, $s0, 7; cmp_eq_b1_u32 $c1, $s1, 0; cmp_ge_b1_u32 $c0, $s0, 70;
        and_b1 $c1, $c1, $c0;"""
    source = fenced((np.arange(length) - 50).astype(DTYPES[type]))
    gathered, scattered = fenced(np.zeros(5 * size, source.dtype)), fenced(np.zeros_like(source))
    text = kernel("source gathered scattered", f"{idle} {' '.join(copies)} ret;")
    launch(cpu, text, size, source, gathered, scattered)

    ids = np.arange(size)
    for (_, formula), row in zip(INDICES.values(), gathered.reshape(-1, size), strict=True):
        index = formula(ids)
        on = (index >= 0) & (index < length) & ((ids % 7 != 0) | (ids < 70))
        assert row.tolist() == np.where(on, source[index % length], 0).tolist()
    assert scattered.tolist() == source.tolist()


@pytest.mark.parametrize(("extend", "first"), [("u64_u32", 2**32 - 3), ("s64_s32", 2**31 - 3)])
def test_an_index_that_wraps_within_a_gang_is_not_consecutive(cpu, extend, first):
    memory = np.frombuffer(mmap.mmap(-1, 2**32, mmap.MAP_PRIVATE | 0x4000), np.uint8)  # NORESERVE
    memory[-3:], memory[:61] = [1, 2, 3], range(4, 65)
    start = Derived(memory, lambda addresses: addresses["memory"] + 2**32 - 3 - first)
    text = kernel(
        "memory out",
        f"""add_u32 $s1, $s0, {first}; cvt_{extend} $d2, $s1; add_u64 $d2, $d2, $d0;
        ld_global_u8 $s1, [$d2]; cvt_u64_u32 $d2, $s0; add_u64 $d2, $d2, $d1;
        st_global_u8 $s1, [$d2]; ret;""",
    )
    out = np.zeros(64, np.uint8)
    launch(cpu, text, 64, start, out)
    assert out.tolist() == list(range(1, 65))


@pytest.mark.parametrize("stride", [1, 3, -1, 2**29])
def test_checks_of_evenly_spaced_indices_stop_just_the_lanes_that_fail(cpu, stride):
    """The last argument picks one of the checks."""
    checks = [
        f"cmp_{comparison}_b1_{type} $c0, {operands}; cbr_b1 $c0, @stop;"
        for comparison, operands in (("ge", "$s1, $s2"), ("ge", "$s2, $s1"), ("eq", "$s1, $s2"))
        for type in ("s32", "u32")
    ]
    body = [
        f"cmp_ne_b1_u64 $c0, $d3, {k}; cbr_b1 $c0, @past{k}; {check} @past{k}:"
        for k, check in enumerate(checks)
    ]
    text = kernel(
        "out first limit which",
        f"""cvt_u32_u64 $s1, $d1; cvt_u32_u64 $s2, $d2; mad_s32 $s1, $s0, {stride}, $s1;
        {" ".join(body)} cvt_u64_u32 $d1, $s0; add_u64 $d1, $d1, $d0; st_global_u8 1, [$d1];
        @stop: ret;""",
    )

    def survivors(device):
        loaded, starts = load(device, text), (0, 2**31 - 20, 2**32 - 20)
        for first, limit, which in product(starts, (0, 21, 2**31 - 1, 2**32 - 9), range(6)):
            out = np.zeros(70, np.uint8)
            loaded.launch(70, out, first, limit, which)
            yield out.tolist()

    assert list(survivors(cpu)) == list(survivors("sim"))


@pytest.mark.parametrize("type", ["s32", "u32"])
def test_division_is_exact_and_spares_lanes_that_are_off(cpu, type):
    edges = [0, 1, 2, 3, 7, 46341, 65535, 2**24 + 1, 2**31 - 2, 2**31 - 1, 2**31]
    edges = np.array([*edges, *(2**32 - edge for edge in edges[1:])], np.uint32)
    x, y = (a.ravel().view(f"{'i' if type == 's32' else 'u'}4") for a in np.meshgrid(edges, edges))
    pairs = np.stack([x, y], axis=1)
    text = kernel(
        "pairs",
        f"""cvt_u64_u32 $d1, $s0; mad_u64 $d1, $d1, 8, $d0; ld_v2_global_{type} ($s1, $s2), [$d1];
        cmp_eq_b1_u32 $c0, $s2, 0; cbr_b1 $c0, @done;
        div_{type} $s3, $s1, $s2; rem_{type} $s4, $s1, $s2; st_v2_global_{type} ($s3, $s4), [$d1];
        @done: ret;""",
    )
    launch(cpu, text, len(pairs), pairs)
    for a, b, (quotient, remainder) in zip(x.tolist(), y.tolist(), pairs.tolist(), strict=True):
        expected = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else a
        assert remainder == (a - expected * b if b else 0)
        assert quotient == expected or (a, b) == (-(2**31), -1)  # That one is undefined.


@pytest.mark.parametrize("divisor", ["$d3", 16385, 1_000_000_007, 2**62 - 1])
def test_longs_are_divided_exactly_around_every_multiple(cpu, divisor):
    """The lanes estimate in doubles. The last pairs are too large for that."""
    draw, pairs = random.Random(1).getrandbits, []
    for quotient_bits in [*range(50)] * 80 + [*range(50, 63)] * 10:
        y = draw(62 - quotient_bits) + 1 if divisor == "$d3" else divisor
        x = min(draw(quotient_bits) * y + draw(2) - 2, 2**63 - 1)
        pairs.append((x * (-1) ** draw(1), y * (-1) ** draw(divisor == "$d3")))
    edges = [-(2**63), -(2**62), -2, 1, 3, 2**62, 2**63 - 1]
    pairs += product(edges, edges if divisor == "$d3" else [divisor])
    text = kernel(
        "pairs",
        f"""cvt_u64_u32 $d1, $s0; mad_u64 $d1, $d1, 16, $d0; ld_v2_global_s64 ($d2, $d3), [$d1];
        div_s64 $d4, $d2, {divisor}; rem_s64 $d5, $d2, {divisor};
        st_v2_global_s64 ($d4, $d5), [$d1]; ret;""",
    )
    launch(cpu, text, len(pairs), results := np.array(pairs, np.int64))
    quotients = [abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1) for x, y in pairs]
    assert results.tolist() == [[q, x - q * y] for q, (x, y) in zip(quotients, pairs, strict=True)]


def test_a_uniform_load_waits_for_a_lane_that_wants_it(cpu):
    text = kernel(
        "null out",
        """mov_b32 $s1, 5; cmp_lt_b1_u32 $c0, $s0, 1000; cbr_b1 $c0, @join;
        ld_global_u32 $s1, [$d0];
        @join: cvt_u64_u32 $d2, $s0; mad_u64 $d2, $d2, 4, $d1; st_global_u32 $s1, [$d2]; ret;""",
    )
    out = np.zeros(100, np.int32)
    launch(cpu, text, 100, 0, out)
    assert out.tolist() == [5] * 100


@pytest.mark.parametrize("stores", [False, True])
def test_a_load_that_repeats_in_a_loop_sees_new_lanes_addresses_and_stores(cpu, stores):
    """Each work-item begins to read at its own trip, and the outer loop moves the address on."""
    text = kernel(
        "a sums",
        f"""mov_b32 $s1, 0; mov_b32 $s5, 0; and_b32 $s6, $s0, 3;
        @outer: mad_u32 $s2, $s0, 2, $s1; mov_b32 $s3, 0;
        @inner: cmp_lt_b1_u32 $c0, $s3, $s6; cbr_b1 $c0, @next;
        cvt_u64_u32 $d2, $s2; mad_u64 $d2, $d2, 4, $d0; ld_global_u32 $s4, [$d2];
        add_u32 $s5, $s5, $s4; {"st_global_u32 $s5, [$d2];" * stores}
        @next: add_u32 $s3, $s3, 1; cmp_lt_b1_u32 $c0, $s3, 5; cbr_b1 $c0, @inner;
        add_u32 $s1, $s1, 1; cmp_lt_b1_u32 $c0, $s1, 2; cbr_b1 $c0, @outer;
        cvt_u64_u32 $d2, $s0; mad_u64 $d2, $d2, 4, $d1; st_global_u32 $s5, [$d2]; ret;""",
    )

    def sums(device):
        result = np.zeros(90, np.int32)
        launch(device, text, 90, np.arange(1, 181, dtype=np.int32), result)
        return result.tolist()

    assert sums(cpu) == sums("sim")


def test_lanes_do_not_deadlock_on_a_spin_lock():
    text = kernel(
        "state",
        """@spin: atomic_cas_global_scar_system_b32 $s1, [$d0], 0, 1;
        cmp_ne_b1_u32 $c0, $s1, 0; cbr_b1 $c0, @spin;
        ld_global_u32 $s1, [$d0 + 4]; add_u32 $s1, $s1, 1; st_global_u32 $s1, [$d0 + 4];
        atomicnoret_st_global_screl_system_b32 [$d0], 0; ret;""",
    )
    state = np.zeros(2, np.int32)
    launch("cpu", text, 5000, state)
    assert state.tolist() == [0, 5000]


def row_sums(type, size, between_rounds=""):
    """Hashes each item's row twice. The table has the rows' starts and lengths, in turn."""
    add = "cvt_u64_u32 $d5, $s6;" if size == 4 else ""
    scale = (
        "shl_u64 $d4, $d4, 2; add_u64 $d4, $d0, $d4;" if size == 4 else "mad_u64 $d4, $d4, 8, $d0;"
    )
    return kernel(
        "values table out",
        f"""
        cvt_u64_u32 $d3, $s0; mad_u64 $d1, $d3, 8, $d1; mad_u64 $d2, $d3, 8, $d2;
        ld_global_u32 $s1, [$d1]; ld_global_u32 $s2, [$d1 + 4]; mov_b64 $d6, 0; mov_b32 $s3, 0;
    @round: mov_b32 $s4, 0;
    @next: cmp_ge_b1_u32 $c0, $s4, $s2; cbr_b1 $c0, @end;
        add_u32 $s5, $s1, $s4; cvt_u64_u32 $d4, $s5; {scale}
        ld_global_{type} {"$s6" if size == 4 else "$d5"}, [$d4]; {add}
        mad_u64 $d6, $d6, 31, $d5; add_u32 $s4, $s4, 1; br @next;
    @end: {between_rounds}
        add_u32 $s3, $s3, 1; cmp_lt_b1_u32 $c0, $s3, 2; cbr_b1 $c0, @round;
        st_global_u64 $d6, [$d2]; ret;""",
    )


@pytest.mark.parametrize("longest", [9, 300])
@pytest.mark.parametrize("dtype", [np.uint32, np.uint64])
def test_reading_ahead_along_rows_gives_their_elements_and_stays_within_pages(cpu, dtype, longest):
    random, size = np.random.default_rng(longest), np.dtype(dtype).itemsize
    lengths = random.integers(1, longest, 75, np.uint32)
    table = np.stack([np.cumsum(lengths, dtype=np.uint32) - lengths, lengths], 1).ravel()
    start = random.integers(0, 1 << 31, lengths.sum(), dtype)
    # A store between the rounds outdates what has been read.
    for store in ("", "cvt_u64_u32 $d4, $s1; mad_u64 $d4, $d4, %d, $d0; st_global_u32 7, [$d4];"):
        text = row_sums(f"u{8 * size}", size, store and store % size)
        assert "llvm.vector.reduce.umax" in emit_llvm(parse_module(text))
        results = [np.zeros(len(lengths), np.uint64) for _ in range(2)]
        for device, out in zip((cpu, "sim"), results, strict=True):
            load(device, text).launch(len(lengths), fenced(start), table, out)
        assert results[0].tolist() == results[1].tolist()


def test_inner_vectors_keep_the_order_of_stores_that_overlap_and_of_sums(cpu):
    text = kernel(
        "source target",
        """
        pragma "graal-py.inner-vectors"; mov_b64 $d2, 0; mov_b32 $s2, 0;
    @copy: mad_u64 $d3, $d2, 4, $d0; ld_global_f32 $s1, [$d3]; add_f32 $s1, $s1, 1.0f;
        mad_u64 $d3, $d2, 4, $d1; st_global_f32 $s1, [$d3];
        add_u64 $d2, $d2, 1; cmp_lt_b1_u64 $c0, $d2, 999; cbr_b1 $c0, @copy;
    @sum: mad_u64 $d3, $d2, 4, $d1; ld_global_f32 $s1, [$d3 - 4]; add_f32 $s2, $s2, $s1;
        sub_u64 $d2, $d2, 1; cmp_ne_b1_u64 $c0, $d2, 0; cbr_b1 $c0, @sum;
        st_global_f32 $s2, [$d1]; ret;""",
    )
    assert "vector.body" in emit_llvm(parse_module(text))
    for distance in (4, 4000):
        target = Derived(None, lambda addresses, distance=distance: addresses["source"] + distance)
        results = [np.random.default_rng(0).random(2000, np.float32) for _ in range(2)]
        for device, values in zip((cpu, "sim"), results, strict=True):
            load(device, text).launch(1, values, target)
        assert results[0].tolist() == results[1].tolist()
