"""Moves the doubles that arithmetic uses into the card's bank of constants.

An instruction holds only the upper half of a double. The assembler makes any other with two moves,
which are a sixth of the code for `exp` and `log`, where the bank takes one read.
"""

from __future__ import annotations

import re

_ARITHMETIC = re.compile(r"^\t((?:fma|mul|add|sub)\.rn\.f64\s[^;]*;)", re.MULTILINE)
_LONG_DOUBLE = re.compile(r"0d([0-9A-F]{8}(?!0{8})[0-9A-F]{8})")
_HEADER_END = ".address_size 64\n"
_MAX_CONSTANTS = 256  # More would not stay in the bank's cache.


def bank_doubles(ptx: str) -> str:
    places: dict[str, int] = {}

    def rewrite(instruction: re.Match[str]) -> str:
        steps: list[str] = []

        def load(double: re.Match[str]) -> str:
            if double[1] not in places and len(places) == _MAX_CONSTANTS:
                return double[0]
            name, place = f"%banked{len(steps)}", places.setdefault(double[1], len(places))
            steps.append(f".reg .b64 {name}; ld.const.b64 {name}, [doubles+{8 * place}];")
            return name

        text = _LONG_DOUBLE.sub(load, instruction[1])
        return f"\t{{ {' '.join(steps)} {text} }}" if steps else instruction[0]

    ptx = _ARITHMETIC.sub(rewrite, ptx)
    data = [byte for bits in places for byte in reversed(bytes.fromhex(bits))]
    table = f".const .align 8 .b8 doubles[{len(data)}] = {{{', '.join(map(str, data))}}};\n"
    return ptx.replace(_HEADER_END, _HEADER_END + table, 1) if places else ptx
