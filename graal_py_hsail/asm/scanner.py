"""Cuts HSAIL text into tokens, and reads its names, numbers and strings."""

from __future__ import annotations

import math
import re
import struct
from bisect import bisect_right
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from graal_py.errors import CompileError
from graal_py.rounding import round_to_odd
from graal_py_hsail.asm.instructions import Type
from graal_py_hsail.asm.module import Immediate

T = TypeVar("T")

# Group 1 is the token. Group 2 matches, though empty, if it runs into the next without a space.
_TOKEN = re.compile(
    r"""(?:[ \t\n]+|\r\n)*+
        ( (?: [A-Za-z]\w*+ (?:(?<=align|alloc|equiv|width)\s*\([\w\s]*\)(?:_\w*)?)*+
            | [&%@$][\w.]++
            | 0[xX][0-9a-fA-F.]++(?:[pP][-+]?\d+)?\w*+
            | \.?\d(?:[eE][-+]|[\w.])*+
            | "(?:[^"\\\n]|\\.)*"
          ) ((?<!\))(?=[\w&%@$])|(?<![)"])(?="))?
        | //[^\n]* | /\*.*?\*/ | . | \Z )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
# What is valid in some places and supported in none: a constant with a type, for instance.
_UNSUPPORTED = re.compile(
    r"WAVESIZE|\$(q\d+|base|small|zero)|fbarrier|signature|indirect|alloc\b.*"
    r"|[suf]\d+(x\d+)?|sig\d+|(ro|wo|rw)img|samp|0[hH]\w+|[\d.][\w.+-]*[hH]|0[xX].*[pP].*",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|x[0-9a-fA-F]+|.)", re.DOTALL)
_ESCAPED = dict(zip(b"abfnrtv'\"?\\", b"\a\b\f\n\r\t\v'\"?\\", strict=True))
_INTEGER = re.compile(r"0[xX]0*[0-9a-fA-F]{1,16}|0+[0-7]{0,22}|[1-9][0-9]{0,19}")
_FLOAT_BITS = re.compile(r"0[fF][0-9a-fA-F]{8}|0[dD][0-9a-fA-F]{16}")
_DECIMAL_FLOAT = re.compile(r"(\d+\.\d*|\.\d+|\d+(?=e))(e[-+]?\d+)?[fd]?")
_HEX_FLOAT = re.compile(r"0x([0-9a-f]+)\.?([0-9a-f]*)p([-+]?\d+)[fd]?")


class Scanner:
    """A scanner is a cursor over the tokens. `token` is empty at the end of the text.

    A comment is a token too, since HSAILasm allows one only between statements.
    """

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
            if match[2] is not None:
                raise self.error(f"white space is missing after {match[1]!r}", match.end())
        return token

    def skip_comments(self) -> None:
        while self.token.startswith(("//", "/*")):
            self.advance()

    def accept(self, token: str) -> bool:
        if found := self.token == token:
            self.advance()
        return found

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if self.token != token:
                raise self.expected(f"'{token}'")
            self.advance()

    def items(self, read_item: Callable[[], T], brackets: str = "()") -> list[T]:
        """Read a list in brackets, with commas between its items."""
        self.expect(brackets[0])
        items: list[T] = []
        while not self.accept(brackets[1]):
            if items:
                self.expect(",")
            items.append(read_item())
        return items

    def name(self, sigils: str) -> str:
        """Read a name that starts with one of the sigils, and return it with its sigil."""
        if len(self.token) < 2 or self.token[0] not in sigils or self.token[1] in "0123456789.":
            raise self.expected(f"a name that starts with {' or '.join(sigils)}")
        return self.advance()

    def integer(self) -> int:
        return self._sign() * self.natural()

    def positive(self) -> int:
        start, value = self.offset, self.natural()
        if not value:
            raise self.error("expected a positive integer, found 0", start)
        if value >> 32:
            raise self.unsupported("a size or a number of more than 32 bits here", start)
        return value

    def natural(self) -> int:
        if (value := integer_value(self.token)) is None:
            raise self.expected("an integer")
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
        """Read a constant. An integer is cut to the type's width, and a float must have it."""
        sign = self._sign()
        if not type.is_float and (
            type not in (Type.B32, Type.B64) or _INTEGER.fullmatch(self.token)
        ):
            value = sign * self.natural()
            return Immediate(int(value != 0) if type is Type.B1 else value % (1 << type.bits))
        data = _float_bytes(self.token)
        if len(data) != type.size:
            raise self.expected(f"a constant of type {type}")
        self.advance()
        return Immediate(int.from_bytes(data, "big") ^ (sign < 0) << type.bits - 1)

    def any_number(self) -> int | None:
        """Read a constant of any type, and return it if it is an integer with no sign."""
        start = self.offset
        self._sign()
        if _float_bytes(self.token):
            self.advance()
            return None
        is_signed, value = self.offset != start, self.natural()
        return None if is_signed else value

    def string(self) -> str:
        """Read a string, which may be written in several pieces."""
        if not self._at_string():
            raise self.expected("a string")
        data = b""
        while self._at_string():
            try:
                data += _ESCAPE.sub(_unescape, self.token[1:-1].encode())
            except (KeyError, ValueError):
                raise self.error("this string has a malformed escape") from None
            self.advance()
        return data.decode("utf-8", "replace")

    def _at_string(self) -> bool:
        return len(self.token) > 1 and self.token[0] == '"'

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def expected(self, what: str) -> CompileError:
        """Return the error for a token that does not belong here."""
        if _UNSUPPORTED.fullmatch(self.token):
            return self.unsupported(f"{self.token!r} in the place of {what}")
        found = repr(self.token) if self.token else "the end of the text"
        if self.token.startswith(("//", "/*")):
            found = "a comment, which may stand only between statements"
        return self.error(f"expected {what}, found {found}")

    def unsupported(self, what: str, offset: int | None = None) -> CompileError:
        """Return the error for text that may be valid HSAIL, but is outside our subset."""
        return self.error(f"unsupported: {what}", offset)

    def error(self, message: str, offset: int | None = None) -> CompileError:
        offset = self.offset if offset is None else offset
        line = self.line(offset)
        column = offset - self._line_starts[line - 1] + 1
        return CompileError(f"{self._file}:{line}:{column}: {message}")


def integer_value(text: str) -> int | None:
    """Return the value of a decimal, octal or hexadecimal integer, or None for other text."""
    if not _INTEGER.fullmatch(text):
        return None
    return int(text, 8 if text[0] == "0" and text.isdigit() else 0)


def _unescape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    if code.startswith(b"x"):
        return bytes([int(code[1:], 16)])
    return bytes([int(code, 8) if code.isdigit() else _ESCAPED[code[0]]])


def _float_bytes(token: str) -> bytes:
    """Return a float constant's bytes, most significant first, or none if it is no float."""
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
