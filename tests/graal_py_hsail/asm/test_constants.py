"""Constants keep every bit, as this project reads and prints them and as HSAILasm does."""

import numpy as np
import pytest

from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.asm.parser import parse_module
from tests.support.launching import HEADER, launch

CONSTANTS = [
    ("f32", "0.1f", 0x3DCCCCCD),
    ("f32", "-0.0f", 0x80000000),
    ("f32", "1.F", 0x3F800000),
    ("f32", ".5e+1f", 0x40A00000),
    ("f32", "1e-45f", 0x00000001),
    ("f32", "3.4028235e38f", 0x7F7FFFFF),
    ("f32", "0x1.8p1f", 0x40400000),
    ("f32", "0F7f800001", 0x7F800001),
    ("f32", "-0F7fc01234", 0xFFC01234),
    # At a tie and a hair either side of one, which rounding by way of f64 cannot tell apart.
    ("f32", "1.000000059604644775390625f", 0x3F800000),
    ("f32", "1.00000005960464477539062500001f", 0x3F800001),
    ("f32", "1.00000017881393432617187499999f", 0x3F800001),
    ("f64", "0.1", 0x3FB999999999999A),
    ("f64", "-1.5d", 0xBFF8000000000000),
    ("f64", "4.9e-324", 1),
    ("f64", "1.7976931348623157e308", 0x7FEFFFFFFFFFFFFF),
    ("f64", "0x1.fp-3", 0x3FCF000000000000),
    ("f64", "0D7ff0000000000001", 0x7FF0000000000001),
    ("b32", "1.0f", 0x3F800000),
    ("b64", "-2.0", 0xC000000000000000),
    ("u32", "017", 15),
    ("u32", "0x1ffffffff", 0xFFFFFFFF),
    ("s32", "-2147483648", 0x80000000),
    ("s64", "-9223372036854775808", 1 << 63),
    ("u64", "18446744073709551615", (1 << 64) - 1),
]


def module_storing(constants):
    text = HEADER + "prog kernel &run(kernarg_u64 %out) { ld_kernarg_u64 $d1, [%out];\n"
    for i, (type, constant, _) in enumerate(constants):
        register = "$s0" if type.endswith("32") else "$d0"
        text += f"mov_{type} {register}, {constant};"
        text += f"st_global_u{type[1:]} {register}, [$d1 + {8 * i}];\n"
    return text + "ret; };"


def parsed_bits(text):
    moves = parse_module(text).functions["run"].body[1:-1:2]
    return [move.operands[1].bits for move in moves]


@pytest.mark.parametrize("printed", [False, True], ids=["as written", "as printed"])
def test_both_parsers_read_the_same_bits(printed):
    text, expected = module_storing(CONSTANTS), [bits for _, _, bits in CONSTANTS]
    if printed:
        text = HSAILAssembler(parse_module(text)).text()
    out = np.zeros(len(CONSTANTS), np.uint64)
    launch("gccbrig", text, 1, out)
    assert parsed_bits(text) == out.tolist() == expected


def test_hexadecimal_floats_round_to_nearest():
    """Not compared with HSAILasm, which drops the digits that do not fit."""
    constants = [
        ("f32", "0x1.000001p0f", 0x3F800000),
        ("f32", "0x1.00000100000000001p0f", 0x3F800001),
        ("f32", "0x1.000003p0f", 0x3F800002),
        ("f32", "0x1.8p-149f", 2),
    ]
    assert parsed_bits(module_storing(constants)) == [bits for _, _, bits in constants]
