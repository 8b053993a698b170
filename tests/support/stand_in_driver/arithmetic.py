"""These tables give PTX's computing instructions as C expressions, by mnemonic without its type.

`{a}`, `{b}` and `{c}` are the sources as values of the instruction's type, and `{A}` to `{D}` are
their bits. `{wide}` is the type of twice the `{bits}`, and `{f}` ends the name of a C function.
"""

_ORDERS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_UNSIGNED_ORDERS = {"lo": "<", "ls": "<=", "hi": ">", "hs": ">="}
_UNORDERED = "__builtin_isunordered({a}, {b})"
_FUNNEL = "((u64){b} << 32 | {a})"

# These move bits, whatever the type. No NaN is changed.
MOVES = {
    "mov": "{A}",
    "selp": "{C} ? {A} : {B}",
    "cvta.global": "{A}",
    "cvta.to.global": "{A}",
    "cvta.local": "{A} + t->local_window",
    "cvta.to.local": "{A} - t->local_window",
}

PREDICATES = {
    "mov": "{a}",
    "not": "!{a}",
    "and": "{a} & {b}",
    "or": "{a} | {b}",
    "xor": "{a} ^ {b}",
}

INTEGERS = {
    **PREDICATES,
    **MOVES,
    **{f"setp.{name}": f"{{a}} {c} {{b}}" for name, c in (_ORDERS | _UNSIGNED_ORDERS).items()},
    "not": "~{a}",
    "neg": "-{a}",
    "abs": "{a} < 0 ? -{a} : {a}",
    "add": "{a} + {b}",
    "sub": "{a} - {b}",
    "min": "{a} < {b} ? {a} : {b}",
    "max": "{a} > {b} ? {a} : {b}",
    "mul.lo": "{a} * {b}",
    "mul.hi": "({wide}){a} * {b} >> {bits}",
    "mul.wide": "({wide}){a} * {b}",
    "mad.lo": "{a} * {b} + {c}",
    "mad.hi": "(({wide}){a} * {b} >> {bits}) + {c}",
    "mad.wide": "({wide}){a} * {b} + {C}",
    # A card's division never traps, as the host's does for 0 and for the least number over -1.
    "div": "!{b} ? -1 : {signed} && {b} == -1 ? -{a} : {a} / {b}",
    "rem": "!{b} ? -1 : {signed} && {b} == -1 ? 0 : {a} % {b}",
    "shl": "(u32){B} < {bits} ? {a} << (u32){B} : 0",
    "shr": "(u32){B} < {bits} ? {a} >> (u32){B} : {a} < 0 ? -1 : 0",
    "shf.l.wrap": _FUNNEL + " << {c} % 32 >> 32",
    "shf.r.wrap": _FUNNEL + " >> {c} % 32",
    "shf.l.clamp": _FUNNEL + " << at_most({c}, 32) >> 32",
    "shf.r.clamp": _FUNNEL + " >> at_most({c}, 32)",
    "prmt": "permute(" + _FUNNEL + ", {c})",
    "bfe": "extract_field({a}, {B}, {C}, {bits}, {signed})",
    "bfi": "insert_field({a}, {b}, {C}, {D})",
    "popc": "__builtin_popcountl({a})",
    "clz": "{a} ? __builtin_clzl({a}) - (64 - {bits}) : {bits}",
    "brev": "reverse({a}, {bits})",
}

# These give floats, which `result_f32` or `result_f64` turns into bits.
FLOAT_RESULTS = {
    **{
        name + rounding: f"{{a}} {c} {{b}}"
        for name, c in {"add": "+", "sub": "-", "mul": "*"}.items()
        for rounding in ("", ".rn")
    },
    "div.rn": "{a} / {b}",
    "rcp.rn": "1 / {a}",
    "sqrt.rn": "__builtin_sqrt{f}({a})",
    "fma.rn": "__builtin_fma{f}({a}, {b}, {c})",
    "mad.rn": "__builtin_fma{f}({a}, {b}, {c})",
    "min": "minimum({a}, {b})",
    "max": "maximum({a}, {b})",
    "min.NaN": _UNORDERED + " ? {a} + {b} : minimum({a}, {b})",
    "max.NaN": _UNORDERED + " ? {a} + {b} : maximum({a}, {b})",
    # PTX bounds the error of these, but does not say which bits a card gives.
    "rsqrt.approx": "1 / __builtin_sqrt{f}({a})",
    "rsqrt.approx.ftz": "1 / __builtin_sqrtf(flush({a}))",
    "sin.approx": "__builtin_sin({a})",
    "cos.approx": "__builtin_cos({a})",
    "ex2.approx": "__builtin_exp2({a})",
    "lg2.approx": "__builtin_log2({a})",
}

FLOATS = {
    **MOVES,
    **{name: f"result_{{type}}({c})" for name, c in FLOAT_RESULTS.items()},
    **{f"setp.{name}": f"!{_UNORDERED} && {{a}} {c} {{b}}" for name, c in _ORDERS.items()},
    **{f"setp.{name}u": f"{_UNORDERED} || {{a}} {c} {{b}}" for name, c in _ORDERS.items()},
    "setp.nan": _UNORDERED,
    "setp.num": "!" + _UNORDERED,
    "neg": "bits_{type}(-{a})",
    "abs": "bits_{type}(__builtin_fabs{f}({a}))",
    "copysign": "bits_{type}(__builtin_copysign{f}({b}, {a}))",
    "testp.finite": "__builtin_isfinite({a})",
    "testp.infinite": "__builtin_isinf({a})",
    "testp.number": "{a} == {a}",
    "testp.notanumber": "{a} != {a}",
    "testp.normal": "__builtin_isnormal({a}) || {a} == 0",
    "testp.subnormal": "__builtin_isfinite({a}) && !__builtin_isnormal({a}) && {a} != 0",
}

# These give what an atomic instruction stores in place of `old`.
ATOMICS = {
    "add": "old + {a}",
    "and": "old & {a}",
    "or": "old | {a}",
    "xor": "old ^ {a}",
    "min": "old < {a} ? old : {a}",
    "max": "old > {a} ? old : {a}",
    "inc": "old >= {a} ? 0 : old + 1",
    "dec": "old == 0 || old > {a} ? {a} : old - 1",
    "exch": "{a}",
    "cas": "old == {a} ? {b} : old",
}

# These name the C function for each of the ways in which `cvt` rounds to an integer.
ROUNDINGS = {"rni": "rint", "rzi": "trunc", "rmi": "floor", "rpi": "ceil"}
