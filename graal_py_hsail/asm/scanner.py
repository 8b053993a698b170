"""The tokens of HSAIL text."""

from __future__ import annotations

import codecs
import math
import re
import struct
from bisect import bisect_right
from fractions import Fraction

from graal_py.errors import CompileError
from graal_py.rounding import round_to_odd
from graal_py_hsail.asm.instructions import Type
from graal_py_hsail.asm.module import Immediate

_TOKEN = re.compile(
    r"""(?:\s+|//[^\n]*|/\*.*?\*/)*+
        ( [A-Za-z](?:\w|(?<=align)\(\d+\)|(?<=width)\(\w+\)|(?<=equiv)\(\d+\))*
        | [&%@$][\w.]+
        | 0[xX][0-9a-fA-F.]+(?:[pP][-+]?\d+[fFdD]?)?
        | \.?\d(?:[eE][-+]|[\w.])*
        | "(?:[^"\\\n]|\\.)*"
        | . | \Z )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_INTEGER = re.compile(r"0[xX][0-9a-fA-F]{1,16}|0[0-7]{0,22}|[1-9][0-9]{0,19}")
_FLOAT_BITS = re.compile(r"0[fF][0-9a-fA-F]{8}|0[dD][0-9a-fA-F]{16}")
_DECIMAL_FLOAT = re.compile(r"(\d+\.\d*|\.\d+|\d+(?=e))(e[-+]?\d+)?[fd]?")
_HEX_FLOAT = re.compile(r"0x([0-9a-f]*)\.?([0-9a-f]*)p([-+]?\d+)[fd]?")


class Scanner:
    """A cursor over the tokens. `token` is empty at the end of the text."""

    def __init__(self, text: str, file: str) -> None:
        self._file = file
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._matches = _TOKEN.finditer(text)
        self.token = ""
        self.offset = 0
        self.advance()

    def advance(self) -> str:
        """Move on, and return the token that was current."""
        token = self.token
        if match := next(self._matches, None):
            self.token, self.offset = match[1], match.start(1)
        return token

    def accept(self, token: str) -> bool:
        if found := self.token == token:
            self.advance()
        return found

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self.accept(token):
                raise self.expected(f"'{token}'")

    def name(self, sigils: str) -> str:
        """A name that starts with one of the sigils, which it keeps."""
        if len(self.token) < 2 or self.token[0] not in sigils or self.token[1] in "0123456789.":
            raise self.expected(f"a name that starts with {' or '.join(sigils)}")
        return self.advance()

    def integer(self) -> int:
        return self._sign() * self._natural()

    def positive(self) -> int:
        start, value = self.offset, self.integer()
        if not 0 < value < 1 << 32:
            raise self.error(f"expected a positive 32-bit integer, found {value}", start)
        return value

    def _natural(self) -> int:
        text = self.token
        if not _INTEGER.fullmatch(text):
            raise self.expected("an integer")
        value = int(text, 8 if text[0] == "0" and text.isdigit() else 0)
        if value >> 64:
            raise self.expected("an integer of at most 64 bits")
        self.advance()
        return value

    def _sign(self) -> int:
        if self.accept("-"):
            return -1
        self.accept("+")
        return 1

    def immediate(self, type: Type) -> Immediate:
        """Integers are cut to the type's width. Floats must have exactly that width."""
        sign = self._sign()
        if not type.is_float and (
            type not in (Type.B32, Type.B64) or _INTEGER.fullmatch(self.token)
        ):
            value = sign * self._natural()
            return Immediate(int(value != 0) if type is Type.B1 else value % (1 << type.bits))
        data = _float_bytes(self.token)
        if len(data) != type.size:
            raise self.expected(f"a constant of type {type}")
        self.advance()
        return Immediate(int.from_bytes(data, "big") ^ (sign < 0) << type.bits - 1)

    def string(self) -> str:
        if len(self.token) < 2 or self.token[0] != '"':
            raise self.expected("a string")
        try:
            data = codecs.decode(self.token[1:-1].encode(), "unicode_escape").encode("latin-1")
        except UnicodeError:
            raise self.error("this string has a malformed escape") from None
        self.advance()
        return data.decode("utf-8", "replace")

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def expected(self, what: str) -> CompileError:
        found = repr(self.token) if self.token else "the end of the text"
        return self.error(f"expected {what}, found {found}")

    def error(self, message: str, offset: int | None = None) -> CompileError:
        offset = self.offset if offset is None else offset
        line = self.line(offset)
        column = offset - self._line_starts[line - 1] + 1
        return CompileError(f"{self._file}:{line}:{column}: {message}")


def _float_bytes(token: str) -> bytes:
    """A float constant, most significant byte first; nothing if the token is not one."""
    if _FLOAT_BITS.fullmatch(token):
        return bytes.fromhex(token[2:])
    token = token.lower()
    digits, hexadecimal = token.rstrip("fd"), _HEX_FLOAT.fullmatch(token)
    if not hexadecimal and not _DECIMAL_FLOAT.fullmatch(token):
        return b""
    try:
        value = float.fromhex(digits) if hexadecimal else float(digits)
        if math.isinf(value):
            return b""
        if not token.endswith("f"):
            return struct.pack(">d", value)
        if value:  # The exponent is now known to be modest.
            exact = _hex_fraction(*hexadecimal.groups()) if hexadecimal else Fraction(digits)
            value = round_to_odd(*exact.as_integer_ratio())
        return struct.pack(">f", value)
    except (ValueError, OverflowError):
        return b""


def _hex_fraction(whole: str, fraction: str, exponent: str) -> Fraction:
    return int(whole + fraction, 16) * Fraction(2) ** (int(exponent) - 4 * len(fraction))
