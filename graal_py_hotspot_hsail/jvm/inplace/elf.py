"""Reads a library's symbols, and links object files into a shared library, for x86-64 Linux.

A JVM loads native code only from a shared library, and a user need not have a linker.
"""

from __future__ import annotations

import mmap
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from graal_py.rounding import align

_HEADER = struct.Struct("<16sHHIQQQIHHHHHH")
_SEGMENT = struct.Struct("<IIQQQQQQ")
_SECTION = struct.Struct("<IIQQQQIIQQ")
_SYMBOL = struct.Struct("<IBBHQQ")
_RELOCATION = struct.Struct("<QQq")
_IDENTITY = b"\x7fELF\x02\x01\x01"
_SHARED_OBJECT, _X86_64, _PAGE = 3, 62, 4096

_SYMTAB, _RELA, _NOBITS = 2, 4, 8  # Types of sections.
_ALLOCATED = 2
_LOAD, _DYNAMIC, _GNU_STACK = 1, 2, 0x6474E551  # Types of segments.
_READ_EXECUTE, _READ_WRITE = 5, 6
_GLOBAL, _VARIABLE = 0x10, 1  # A binding and a type of symbols.
# These are types of relocations.
_PC32, _PLT32, _GLOB_DAT, _JUMP_SLOT, _GOT_RELATIVE = 2, 4, 6, 7, (9, 41, 42)
_JUMP = b"\xff\x25"  # Through the pointer at a distance from the instruction's end.


class _Section(NamedTuple):
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


class _Symbol(NamedTuple):
    name: str
    section: int  # 0 if it is undefined.
    value: int


def _sections(image: bytes | mmap.mmap) -> list[_Section]:
    *_, table, _, _, _, _, size, count, _ = _HEADER.unpack_from(image)
    return [_Section(*_SECTION.unpack_from(image, table + size * i)) for i in range(count)]


def find_symbols(library: Path, names: Sequence[str]) -> dict[str, int]:
    """Return the addresses of those of some symbols that a library's full symbol table has."""
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as image:
        sections = _sections(image)
        found: dict[str, int] = {}
        for table in (section for section in sections if section.type == _SYMTAB):
            texts = sections[table.link]
            strings = image[texts.offset : texts.offset + texts.size]
            wanted = {strings.find(name.encode() + b"\0"): name for name in names}
            entries = _SYMBOL.iter_unpack(image[table.offset : table.offset + table.size])
            found |= {wanted[entry[0]]: entry[4] for entry in entries if entry[0] in wanted}
        return found


def find_import_slots(library: Path, names: Sequence[str]) -> list[int]:
    """Return the addresses of the words through which a library calls some functions of others."""
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as image:
        sections, slots = _sections(image), []
        wanted = tuple(name.encode() + b"\0" for name in names)
        for table in (section for section in sections if section.type == _RELA):
            symbols = sections[table.link]
            texts = sections[symbols.link]
            strings = image[texts.offset : texts.offset + texts.size]
            for at, info, _ in _RELOCATION.iter_unpack(
                image[table.offset : table.offset + table.size]
            ):
                if info & 0xFFFFFFFF in (_GLOB_DAT, _JUMP_SLOT):
                    name, *_ = _SYMBOL.unpack_from(
                        image, symbols.offset + _SYMBOL.size * (info >> 32)
                    )
                    slots += [at] if strings.startswith(wanted, name) else []
        return slots


def find_variables(library: Path) -> list[tuple[int, int]]:
    """Return where each variable in a library's full symbol table starts and ends, in order."""
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as image:
        (table,) = (section for section in _sections(image) if section.type == _SYMTAB)
        symbols = _SYMBOL.iter_unpack(image[table.offset : table.offset + table.size])
        return sorted(
            (at, at + size) for _, kind, *_, at, size in symbols if kind & 15 == _VARIABLE
        )


class _ObjectFile:
    """An object file whose sections have been appended to a library's code."""

    def __init__(self, image: bytes, code: bytearray) -> None:
        self._image, self._sections = image, _sections(image)
        self.places: dict[int, int] = {}
        for index, section in enumerate(self._sections):
            if section.flags & _ALLOCATED:
                code += bytes(-len(code) % max(section.alignment, 1))
                self.places[index] = len(code)
                code += bytes(section.size) if section.type == _NOBITS else self._bytes(section)
        (table,) = (section for section in self._sections if section.type == _SYMTAB)
        texts = self._bytes(self._sections[table.link])
        self.symbols = [
            _Symbol(texts[name : texts.index(0, name)].decode(), section, value)
            for name, _, _, section, value, _ in _SYMBOL.iter_unpack(self._bytes(table))
        ]

    def _bytes(self, section: _Section) -> bytes:
        return self._image[section.offset : section.offset + section.size]

    def relocations(self) -> Iterator[tuple[int, int, _Symbol, int]]:
        """Yield the place in the code, the type, the symbol and the addend of each."""
        for table in self._sections:
            if table.type == _RELA and table.info in self.places:
                for offset, info, addend in _RELOCATION.iter_unpack(self._bytes(table)):
                    place = self.places[table.info] + offset
                    yield place, info & 0xFFFFFFFF, self.symbols[info >> 32], addend


def link_library(
    objects: Sequence[bytes], exports: Sequence[str], supplied: Sequence[str]
) -> bytes:
    """Link position-independent objects that have no variables.

    Each function that they lack is called through a pointer. The library exports the pointers of
    the `supplied` ones under the functions' own names, for its user to fill in. The system's
    loader finds the others.
    """
    code = bytearray(_PAGE)  # The headers come later, into this page.
    files = [_ObjectFile(image, code) for image in objects]
    defined = {
        symbol.name: file.places[symbol.section] + symbol.value
        for file in files
        for symbol in file.symbols
        if symbol.section in file.places and symbol.name
    }
    lacking = {s.name: None for f in files for s in f.symbols if s.name and not s.section}
    imported = [name for name in lacking if name not in defined]
    stubs = {name: len(code) + 8 * index for index, name in enumerate(imported)}
    data = align(len(code) + 8 * len(imported), _PAGE)
    pointers = {name: data + 8 * index for index, name in enumerate(imported)}
    for name, stub in stubs.items():
        code += _JUMP + struct.pack("<i2x", pointers[name] - (stub + 6))
    for file in files:
        for place, type, symbol, addend in file.relocations():
            if type in _GOT_RELATIVE:
                target = pointers[symbol.name]
            elif type not in (_PC32, _PLT32):
                raise NotImplementedError(f"the relocation of type {type} for {symbol.name}")
            elif symbol.section:
                target = file.places[symbol.section] + symbol.value
            else:
                target = defined.get(symbol.name) or stubs[symbol.name]
            struct.pack_into("<i", code, place, target + addend - place)
    code += bytes(data + 8 * len(imported) - len(code))
    shown = {name: defined[name] for name in exports}
    shown |= {name: pointers[name] for name in supplied if name in pointers}
    sought = {name: pointers[name] for name in imported if name not in supplied}
    return _add_tables(code, data, shown, sought)


def _add_tables(
    image: bytearray, data: int, shown: dict[str, int], sought: dict[str, int]
) -> bytes:
    """Describe a library to the loader. All from the offset `data` on is writable."""
    symbols, texts, relocations = bytearray(_SYMBOL.size), bytearray(1), bytearray()
    for number, name in enumerate([*shown, *sought], 1):
        symbols += _SYMBOL.pack(len(texts), _GLOBAL, 0, name in shown, shown.get(name, 0), 0)
        texts += name.encode() + b"\0"
        if name in sought:
            relocations += _RELOCATION.pack(sought[name], number << 32 | _GLOB_DAT, 0)
    count = len(symbols) // _SYMBOL.size
    chain = [0, *range(2, count), 0]  # One bucket, which leads through all the symbols.
    hashes = struct.pack(f"<{3 + count}I", 1, count, 1, *chain)

    def append(table: bytes | bytearray) -> int:
        image.extend(bytes(-len(image) % 8) + table)
        return len(image) - len(table)

    tags = [
        *(4, append(hashes), 5, append(texts), 10, len(texts)),  # HASH, STRTAB and STRSZ.
        *(6, append(symbols), 11, _SYMBOL.size),  # SYMTAB and SYMENT.
        *(7, append(relocations), 8, len(relocations), 9, _RELOCATION.size),  # RELA and its sizes.
        *(0, 0),
    ]
    dynamic = append(struct.pack(f"<{len(tags)}Q", *tags))
    segments = [
        (_LOAD, _READ_EXECUTE, 0, data, _PAGE),
        (_LOAD, _READ_WRITE, data, len(image) - data, _PAGE),
        (_DYNAMIC, _READ_WRITE, dynamic, len(image) - dynamic, 8),
        (_GNU_STACK, _READ_WRITE, 0, 0, 16),
    ]
    sizes = _HEADER.size, _SEGMENT.size, len(segments), _SECTION.size, 0, 0
    headers = _HEADER.pack(_IDENTITY, _SHARED_OBJECT, _X86_64, 1, 0, _HEADER.size, 0, 0, *sizes)
    for type, flags, start, size, alignment in segments:
        headers += _SEGMENT.pack(type, flags, start, start, start, size, size, alignment)
    image[: len(headers)] = headers
    return bytes(image)
