"""Every form of every computing instruction, on edge values, against exact Python arithmetic.

gccbrig is held to the same reference wherever it is not known to be wrong, which keeps the
reference honest.
"""

import itertools
import math
import operator
import re
import struct
from collections import defaultdict
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from graal_py_hsail.asm.instructions import CROSS_LANE, Comparison, Opcode, Role, Rounding, Type
from graal_py_hsail.asm.mnemonics import read_mnemonic
from tests.support.launching import HEADER, load

GCCBRIG_IS_WRONG = re.compile(r"min_f64|mulhi_[su]32|cvt_(neari|upi|downi)_.*")
APPROXIMATE = (Opcode.NSIN, Opcode.NCOS, Opcode.NEXP2, Opcode.NLOG2, Opcode.NRSQRT)
# These leave all but a NaN's sign alone. What any other instruction makes of a NaN's bits is open.
KEEP_NANS = (Opcode.MOV, Opcode.NEG, Opcode.ABS, Opcode.COPYSIGN)


def all_forms():
    """Whatever the table allows of the instructions that take values and give one."""
    modifiers = {
        Opcode.CMP: [[comparison] for comparison in Comparison],
        Opcode.CVT: [[], *([r, *sat] for r in Rounding for sat in ([], ["sat"]))],
    }
    forms = {}
    for opcode in (opcode for opcode in Opcode if opcode not in CROSS_LANE):
        spec = opcode.spec
        if spec.roles[:1] != (Role.DEST,) or spec.roles[1:2] not in (
            (Role.SOURCE,),
            (Role.SOURCE_B1,),
        ):
            continue
        sources = [[type] for type in spec.source_types] or [[]]
        for parts, type, source in itertools.product(
            modifiers.get(opcode, [[]]), spec.types, sources
        ):
            mnemonic = "_".join([spec.mnemonic, *parts, type, *source])
            try:
                forms[mnemonic] = read_mnemonic(mnemonic)[0]
            except ValueError:
                continue
    return forms


FORMS = all_forms()


def source_types(form):
    return tuple(form.type_of(role) for role in form.roles[1:])


def value_of(bits, type):
    bits %= 1 << type.bits
    if type.is_float:
        return struct.unpack("<f" if type.bits == 32 else "<d", bits.to_bytes(type.size, "little"))[
            0
        ]
    return bits - (bits >> type.bits - 1 << type.bits) if type.is_signed else bits


def bits_of(value, type):
    """As a register holds it. A float is rounded from its exact value, once."""
    if not type.is_float:
        return value_of(int(value), type) % (1 << (64 if type.bits == 64 else 32))
    if value and (not isinstance(value, float) or math.isfinite(value)):
        digits, lowest, limit = (24, -149, 128) if type.bits == 32 else (53, -1074, 1024)
        size = abs(Fraction(value))
        exponent = size.numerator.bit_length() - size.denominator.bit_length()
        exponent += size >= Fraction(2) ** exponent
        unit = Fraction(2) ** max(exponent - digits, lowest)
        rounded = round(size / unit) * unit
        value = (-1 if value < 0 else 1) * (float(rounded) if rounded < 2**limit else math.inf)
    return int.from_bytes(struct.pack("<f" if type.bits == 32 else "<d", value), "little")


def edges(type, few):
    if type is Type.B1:
        return [0, 1]
    width = max(type.bits, 32)
    if not type.is_float:
        top = 1 << width - 1
        values = [0, 1, -1, 7, -7, top, top - 1, 0x9E3779B97F4A7C15]
        if not few:
            values += [2, -2, 31, 32, 33, 63, 64, 0x80, 0x17F, 0x8000, 0x12345, top + 1]
            # Rounding these to f32 by way of f64 gives another result.
            values += [2**24 + 1, 2**32, 2**32 - 1, 2**60 + 2**36 + 1, 2**63 + 2**39 + 1]
        return list(dict.fromkeys(value % (1 << width) for value in values))
    info = np.finfo(f"f{type.size}")
    eps, largest, tiny = float(info.eps), float(info.max), float(info.smallest_subnormal)
    values = [0.0, -0.0, 1 + eps, eps / 2 - 1, -1.0, 0.1, tiny, -largest, math.inf, math.nan]
    if not few:
        values += [
            1.0,
            0.5,
            -0.5,
            1.5,
            2.5,
            -2.5,
            math.pi,
            -math.pi,
            1e-30,
            -1e20,
            largest,
            -math.inf,
        ]
        values += [-tiny, float(info.smallest_normal)]
    return [bits_of(value, type) for value in values]


def integer_limits(type):
    """Floats on both sides of the ends of every integer type."""
    limits = [sign * 2.0**bits for sign in (1, -1) for bits in (7, 8, 15, 16, 31, 32, 63, 64)]
    near = [bits_of(limit + step, type) for limit in limits for step in (-1, -0.5, 0.5)]
    return near + [bits_of(limit, type) + step for limit in limits for step in (-1, 0, 1)]


def cases_of(types):
    if len(types) == 1 and types[0].is_float:
        return [(bits,) for bits in edges(types[0], few=False) + integer_limits(types[0])]
    return list(itertools.product(*(edges(type, few=len(types) == 3) for type in types)))


def exactly(function):
    """Python's floats supply the infinities, the NaNs and the sign of a zero."""

    def compute(*values):
        if isinstance(values[0], float) and all(map(math.isfinite, values)):
            return function(*map(Fraction, values)) or function(*values)
        return function(*values)

    return compute


def divide(x, y):
    if isinstance(x, int):
        return int(Fraction(x, y))
    return exactly(operator.truediv)(x, y) if y else x * math.copysign(math.inf, y)


def fma(x, y, z):
    if math.isfinite(x) and math.isfinite(y) and not math.isfinite(z):
        return z
    return exactly(lambda x, y, z: x * y + z)(x, y, z)


def extreme(choose):
    def compute(*values):
        numbers = [value for value in values if value == value]
        return choose(numbers, key=lambda x: (x, math.copysign(1, x)), default=math.nan)

    return compute


def integral(round):
    return lambda x: math.copysign(round(x), x) if math.isfinite(x) else x


def compare(form, x, y):
    unordered = x != x or y != y
    if form.comparison in ("nan", "num"):
        result = unordered == (form.comparison == "nan")
    elif unordered:
        result = form.comparison.endswith("u")
    else:
        result = getattr(operator, form.comparison[:2])(x, y)
    return float(result) if form.type.is_float else -result


def convert(form, x):
    type = form.type
    if not form.rounding:
        return x != 0 if type is Type.B1 else x
    low = -(1 << type.bits - 1) if type.is_signed else 0
    high = low + (1 << type.bits) - 1
    if math.isfinite(x):
        rounders = {"zeroi": math.trunc, "neari": round, "upi": math.ceil, "downi": math.floor}
        x = rounders[form.rounding](x)
    if low <= x <= high:
        return x
    return (0 if x != x else max(low, min(x, high))) if form.saturate else None


def estimate_root(x):
    if 0 < abs(x) < 2.0**-126:  # A GPU takes a subnormal for zero.
        return None
    return x**-0.5 if x > 0 else math.nan if x else math.copysign(math.inf, x)


def meanings(width):
    """For operands of that many bits. None stands for a result that is undefined."""
    lowest = -(1 << width - 1)
    return {
        Opcode.ADD: exactly(operator.add),
        Opcode.SUB: exactly(operator.sub),
        Opcode.MUL: exactly(operator.mul),
        Opcode.DIV: lambda x, y: (
            None if isinstance(x, int) and (y == 0 or (x, y) == (lowest, -1)) else divide(x, y)
        ),
        Opcode.REM: lambda x, y: x - divide(x, y) * y if y else None,
        Opcode.MULHI: lambda x, y: x * y >> width,
        Opcode.MAD: lambda x, y, z: x * y + z,
        Opcode.MIN: extreme(min),
        Opcode.MAX: extreme(max),
        Opcode.NEG: operator.neg,
        Opcode.ABS: abs,
        Opcode.AND: operator.and_,
        Opcode.OR: operator.or_,
        Opcode.XOR: operator.xor,
        Opcode.NOT: operator.invert,
        Opcode.SHL: lambda x, count: x << count % width,
        Opcode.SHR: lambda x, count: x >> count % width,
        Opcode.POPCOUNT: int.bit_count,
        Opcode.FIRSTBIT: lambda x: width - max(x, ~x).bit_length() if max(x, ~x) else -1,
        Opcode.LASTBIT: lambda x: (x & -x).bit_length() - 1,
        Opcode.BITREV: lambda x: int(f"{x:0{width}b}"[::-1], 2),
        # A double has enough digits for a float's square root to survive being rounded twice.
        Opcode.SQRT: lambda x: math.nan if x < 0 else math.sqrt(x),
        Opcode.FMA: fma,
        Opcode.COPYSIGN: math.copysign,
        Opcode.FLOOR: integral(math.floor),
        Opcode.CEIL: integral(math.ceil),
        Opcode.RINT: integral(round),
        Opcode.TRUNC: integral(math.trunc),
        Opcode.NSIN: lambda x: None if abs(x) > 3.1415928 else math.sin(x),
        Opcode.NCOS: lambda x: None if abs(x) > 3.1415928 else math.cos(x),
        Opcode.NEXP2: lambda x: math.inf if x > 200 else 2.0**x,
        Opcode.NLOG2: lambda x: math.log2(x) if x > 0 else math.nan if x else -math.inf,
        Opcode.NRSQRT: estimate_root,
        Opcode.MOV: lambda x: x,
        Opcode.CMOV: lambda condition, x, y: x if condition else y,
    }


@cache
def operands_of(types):
    return [(case, list(map(value_of, case, types))) for case in cases_of(types)]


@cache
def expectations(mnemonic):
    """The result's bits, by the operands' bits, for the cases in which it is defined."""
    form = FORMS[mnemonic]
    types = source_types(form)
    if special := {Opcode.CMP: compare, Opcode.CVT: convert}.get(form.opcode):
        results = {case: special(form, *values) for case, values in operands_of(types)}
        encode = cache(bits_of) if special is compare else bits_of
    else:
        meaning, encode = meanings(types[0].bits)[form.opcode], bits_of
        results = {case: meaning(*values) for case, values in operands_of(types)}
    return {case: encode(value, form.type) for case, value in results.items() if value is not None}


def agrees(form, actual, expected):
    if actual == expected or not form.type.is_float or form.opcode in KEEP_NANS:
        return actual == expected
    x, y = value_of(actual, form.type), value_of(expected, form.type)
    if form.opcode in APPROXIMATE and math.isclose(x, y, rel_tol=5e-6, abs_tol=1e-6):
        return True
    return math.isnan(x) and math.isnan(y)


def store_result(mnemonic, sources, offset):
    """Run one form, and store its result at `offset` from $d9."""
    kind = FORMS[mnemonic].type.register_kind
    store = {"c": "cvt_u32_b1 $s0, $c0; st_global_u32 $s0", "s": "st_global_u32 $s0"}
    store = store.get(kind, "st_global_u64 $d0")
    return f"{mnemonic} ${kind}0, {', '.join(sources)}; {store}, [$d9 + {offset}];\n"


def kernel_on_registers(name, types, mnemonics):
    """Each work-item reads one case from `in`, and writes a row of results to `out`."""
    text = f"""prog kernel &{name}(kernarg_u64 %in, kernarg_u64 %out) {{
        workitemabsid_u64 $d7, 0;
        ld_kernarg_u64 $d8, [%in]; mad_u64 $d8, $d7, {8 * len(types)}, $d8;
        ld_kernarg_u64 $d9, [%out]; mad_u64 $d9, $d7, {8 * len(mnemonics)}, $d9;\n"""
    for i, type in enumerate(types, 1):
        text += f"ld_global_u64 $d{i}, [$d8 + {8 * i - 8}]; cvt_u32_u64 $s{i}, $d{i};\n"
        text += f"cvt_b1_u32 $c{i}, $s{i};\n" * (type is Type.B1)
    sources = [f"${type.register_kind}{i}" for i, type in enumerate(types, 1)]
    results = (store_result(mnemonic, sources, 8 * i) for i, mnemonic in enumerate(mnemonics))
    return text + "".join(results) + "ret; };\n"


def mnemonics_for(target):
    return [m for m in FORMS if target != "gccbrig" or not GCCBRIG_IS_WRONG.fullmatch(m)]


def mismatches(results):
    """The first wrong result of each form."""
    wrong = {}
    for mnemonic, case, actual in results:
        expected = expectations(mnemonic)[case]
        if actual != expected and not agrees(FORMS[mnemonic], actual, expected):
            operands = ", ".join(map(hex, case))
            wrong.setdefault(mnemonic, f"{mnemonic} {operands}: {actual:#x}, not {expected:#x}")
    return list(wrong.values())


def results_on_registers(target, **options):
    groups = defaultdict(list)
    for mnemonic in mnemonics_for(target):
        groups[source_types(FORMS[mnemonic]), tuple(expectations(mnemonic))].append(mnemonic)
    kernels = {f"k{i}": (*key, mnemonics) for i, (key, mnemonics) in enumerate(groups.items())}
    text = "".join(kernel_on_registers(name, k[0], k[2]) for name, k in kernels.items())
    module = load(target, HEADER + text)
    for name, (_, cases, mnemonics) in kernels.items():
        out = np.zeros((len(cases), len(mnemonics)), np.uint64)
        module.launch(len(cases), np.array(cases, np.uint64), out, kernel=name, **options)
        for case, row in zip(cases, out.tolist(), strict=True):
            yield from zip(mnemonics, itertools.repeat(case), row)


def test_forms_on_registers(target):
    assert mismatches(results_on_registers(target)) == []


def test_forms_on_the_simulators_scalars():
    assert mismatches(results_on_registers("sim", serial=True)) == []


def test_forms_on_constants(target):
    def constant(bits, type):
        if type.is_float:
            return f"0F{bits:08x}" if type is Type.F32 else f"0D{bits:016x}"
        return hex(bits % (1 << type.bits))

    random = np.random.default_rng(0)
    chosen, text = [], ""
    for mnemonic in mnemonics_for(target):
        cases = list(expectations(mnemonic))
        for i in random.integers(len(cases), size=2):
            sources = map(constant, cases[i], source_types(FORMS[mnemonic]))
            text += store_result(mnemonic, sources, 8 * len(chosen))
            chosen.append((mnemonic, cases[i]))
    out = np.zeros(len(chosen), np.uint64)
    kernel = f"prog kernel &run(kernarg_u64 %out) {{ ld_kernarg_u64 $d9, [%out];\n{text} ret; }};"
    load(target, HEADER + kernel).launch(1, out)
    results = zip(chosen, out.tolist(), strict=True)
    assert mismatches((*which, bits) for which, bits in results) == []


@pytest.mark.parametrize("type", [Type.F32, Type.F64])
def test_fma_rounds_once(target, type):
    """Sums that cancel or land beside a tie, at every scale down to the subnormal."""
    random, dtype, count = np.random.default_rng(1), np.dtype(f"f{type.size}"), 3000
    info = np.finfo(dtype)

    def numbers(digits, exponents):
        mantissas = random.integers(1 << digits - 1, 1 << digits) * random.choice([-1, 1], count)
        return np.ldexp(mantissas.astype(float), exponents - digits).astype(dtype)

    with np.errstate(all="ignore"):
        scales = random.integers(info.minexp // 2 - 20, info.maxexp // 2 + 2, (2, count))
        half = (
            info.nmant // 2 + 2
        )  # Products of these have a few digits too many, so many are ties.
        digits = random.choice([half - 1, half, info.nmant + 1], count)
        a, b = numbers(digits, scales[0]), numbers(digits, scales[1])
        c = numbers(
            digits, scales.sum(axis=0) + random.integers(-4 * info.nmant, info.nmant, count)
        )
        c[::4] = -(a * b)[::4]
    cases = np.stack([a, b, c], axis=1)
    out = np.zeros(count, np.uint64)
    module = load(target, HEADER + kernel_on_registers("run", [type] * 3, [f"fma_{type}"]))
    module.launch(count, cases.view(f"u{type.size}").astype(np.uint64), out)
    assert out.tolist() == [bits_of(fma(*case), type) for case in cases.tolist()]


def test_the_forms_cover_the_table():
    """The rest are in the tests of memory, atomics, control flow and the dispatch."""
    elsewhere = """ld st lda atomic atomicnoret memfence barrier br cbr sbr ret nop workitemabsid
        workitemid workgroupid workgroupsize currentworkgroupsize gridsize gridgroups
        workitemflatabsid workitemflatid currentworkitemflatid dim laneid activelanemask
        activelanepermute"""
    computing = [opcode for opcode in Opcode if str(opcode) not in elsewhere.split()]
    covered = [form for mnemonic, form in FORMS.items() if expectations(mnemonic)]
    assert {(form.opcode, form.type) for form in covered} == {
        (opcode, type) for opcode in computing for type in opcode.spec.types
    }
    assert {(form.opcode, form.source_type) for form in covered} == {
        (opcode, type) for opcode in computing for type in opcode.spec.source_types or [None]
    }
    assert {form.comparison for form in covered} == {None, *Comparison}
    assert {form.rounding for form in covered} == {None, *Rounding}
