"""Reads classes from a JDK's `lib/modules`, a perfect hash table of resources (jimage 1.0)."""

from __future__ import annotations

import mmap
import struct
import zlib
from pathlib import Path

from graal_py.errors import CompileError

_HEADER = struct.Struct("=7I")
_COMPRESSION_HEADER = struct.Struct("=IQQIIB")
_MAGIC, _COMPRESSION_MAGIC = 0xCAFEDADA, 0xCAFEFAFA
_VERSION = 1 << 16  # The major version is the upper half.
_HASH_MULTIPLIER = 0x01000193
_MODULE, _PARENT, _BASE, _EXTENSION, _OFFSET, _COMPRESSED_SIZE, _SIZE = range(1, 8)


class JImage:
    """Reads a module image, mapped into memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            with path.open("rb") as file:
                self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            header = _HEADER.unpack_from(self._data)
        except (OSError, ValueError, struct.error) as error:
            raise CompileError(f"cannot read {path}: {error}") from error
        magic, version, _, _, self._length, locations, strings = header
        if magic != _MAGIC:
            raise CompileError(f"{path} is not a JDK's module image")
        if version != _VERSION:
            major, minor = divmod(version, 1 << 16)
            raise CompileError(
                f"{path} has the image format {major}.{minor}, and graal-py reads only 1.0",
                hint="set JAVA_HOME or pass jdk= (--jdk) to name a JDK from 17 to 25",
            )
        self._locations = _HEADER.size + 8 * self._length
        self._strings = self._locations + locations
        self._resources = self._strings + strings

    def read_class(self, name: str) -> bytes | None:
        package = name.rpartition("/")[0].replace("/", ".")
        for is_empty, module in struct.iter_unpack(
            "=II", self._read(f"/packages/{package}") or b""
        ):
            if not is_empty:
                return self._read(f"/{self._string(module)}/{name}.class")
        return None

    def _read(self, name: str) -> bytes | None:
        key = name.encode("utf-8", "surrogatepass")
        redirect = self._table_entry(self._hash(key, _HASH_MULTIPLIER))
        if redirect == 0:
            return None
        index = -1 - redirect if redirect < 0 else self._hash(key, redirect)
        location = self._location(self._table_entry(self._length + index))
        if self._name(location) != name:  # Absent names hash to other entries.
            return None
        start = self._resources + location[_OFFSET]
        data = self._data[start : start + (location[_COMPRESSED_SIZE] or location[_SIZE])]
        return self._decompress(data) if location[_COMPRESSED_SIZE] else data

    def _hash(self, key: bytes, seed: int) -> int:
        for byte in key:
            seed = (seed * _HASH_MULTIPLIER ^ byte) & 0x7FFFFFFF
        return int(seed % self._length)

    def _table_entry(self, index: int) -> int:
        return int(struct.unpack_from("=i", self._data, _HEADER.size + 4 * index)[0])

    def _location(self, offset: int) -> list[int]:
        attributes = [0] * 8
        offset += self._locations
        while kind := self._data[offset] >> 3:
            end = offset + 2 + self._data[offset] % 8
            attributes[kind] = int.from_bytes(self._data[offset + 1 : end], "big")
            offset = end
        return attributes

    def _name(self, location: list[int]) -> str:
        *parts, extension = map(self._string, location[_MODULE : _EXTENSION + 1])
        path = "".join(f"/{part}" for part in parts if part)
        return f"{path}.{extension}" if extension else path

    def _string(self, offset: int) -> str:
        start = self._strings + offset
        return self._data[start : self._data.find(b"\0", start)].decode("utf-8", "surrogatepass")

    def _decompress(self, data: bytes) -> bytes:
        magic, _, _, method, _, _ = _COMPRESSION_HEADER.unpack_from(data)
        if magic != _COMPRESSION_MAGIC or self._string(method) != "zip":
            raise CompileError(
                f"{self._path} is compressed in a way that graal-py cannot read",
                hint="use a full JDK, or one linked with zip compression or none",
            )
        return zlib.decompress(data[_COMPRESSION_HEADER.size :])
