"""Turns plain values into bytes and back, as graal_py.bridge.Wire does for Java.

A plain value is None, a bool, an int that fits a long, a float, a str, bytes, or a list of plain
values. A tuple may be sent, and arrives as a list.
"""

from __future__ import annotations

import struct
from io import BytesIO
from typing import Any

Plain = Any

_SIZE, _LONG, _DOUBLE = struct.Struct(">i"), struct.Struct(">q"), struct.Struct(">d")
_CONSTANTS = {b"N": None, b"T": True, b"F": False}
_CHARS = "utf-16-be", "surrogatepass"


def encode(value: Plain) -> bytes:
    match value:
        case None:
            return b"N"
        case bool():
            return b"T" if value else b"F"
        case int():
            return b"J" + _LONG.pack(value)
        case float():
            return b"D" + _DOUBLE.pack(value)
        case str():
            chars = value.encode(*_CHARS)
            return b"S" + _SIZE.pack(len(chars) // 2) + chars
        case bytes():
            return b"B" + _SIZE.pack(len(value)) + value
        case list() | tuple():
            return b"".join([b"L", _SIZE.pack(len(value)), *map(encode, value)])
    raise TypeError(f"{value!r} is not a plain value")


def decode(data: bytes) -> Plain:
    return _read(BytesIO(data))


def _read(stream: BytesIO) -> Plain:
    tag = stream.read(1)
    if tag in _CONSTANTS:
        return _CONSTANTS[tag]
    if tag in b"JD":
        return (_LONG if tag == b"J" else _DOUBLE).unpack(stream.read(8))[0]
    (size,) = _SIZE.unpack(stream.read(_SIZE.size))
    if tag == b"L":
        return [_read(stream) for _ in range(size)]
    return stream.read(2 * size).decode(*_CHARS) if tag == b"S" else stream.read(size)
