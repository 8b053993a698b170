"""Assembles class files that javac would never write.

Code is instructions between semicolons or line breaks, such as `top: iload 0; ifne top`. A member
is `Owner.name:descriptor`, `ldc` takes an int or a word, and `catch START END HANDLER [CLASS]` adds
a handler. `0xNN` is a raw byte.
"""

import re
import struct

from jawa.util.bytecode import OperandTypes, opcode_table

from graal_py.classfile.model import PUBLIC, STATIC


class _Pool:
    def __init__(self):
        self.entries = {}

    def add(self, layout, *values):
        return self.entries.setdefault(struct.pack(layout, *values), len(self.entries) + 1)

    def text(self, text):
        return self.add(f">BH{len(text.encode())}s", 1, len(text.encode()), text.encode())

    def operand(self, mnemonic, word):
        if member := re.fullmatch(r"(.+)\.(.+):(.+)", word):
            tag = {"invokeinterface": 11}.get(mnemonic, 10 if "invoke" in mnemonic else 9)
            name_and_type = self.add(">BHH", 12, self.text(member[2]), self.text(member[3]))
            return self.add(">BHH", tag, self.operand("new", member[1]), name_and_type)
        if mnemonic.startswith("ldc") and word.lstrip("-").isdigit():
            return self.add(">Bi", 3, int(word))
        return self.add(">BH", 8 if mnemonic.startswith("ldc") else 7, self.text(word))


def _table(rows):
    return struct.pack(">H", len(rows)) + b"".join(rows)


def _attribute(pool, name, data):
    return struct.pack(">HI", pool.text(name), len(data)) + data


def _code(pool, text, max_stack, max_locals):
    labels = {}
    for _ in range(2):  # The first pass finds the labels.
        code, handlers = bytearray(), []
        for line in re.split(r";\s|\n", text):
            words = line.split()
            while words and words[0].endswith(":"):
                labels[words.pop(0)[:-1]] = len(code)
            if words[:1] == ["catch"]:
                caught = pool.operand("new", words[4]) if words[4:] else 0
                handlers.append(struct.pack(">4H", *(labels.get(w, 0) for w in words[1:4]), caught))
            elif words and words[0].startswith("0x"):
                code += bytes(int(word, 16) for word in words)
            elif words:
                code += _instruction(pool, words, labels, len(code))
    head = struct.pack(">HHI", max_stack, max_locals, len(code))
    return _attribute(pool, "Code", head + code + _table(handlers) + _table([]))


def _instruction(pool, words, labels, bci):
    entry = opcode_table[words[0]]
    data = bytes([entry["op"]])
    for (layout, kind), word in zip(entry["operands"] or (), words[1:], strict=True):
        if re.fullmatch(r"-?\d+", word) and not words[0].startswith("ldc"):
            data += int(word).to_bytes(layout.value.size, signed=word[0] == "-")
        elif kind == OperandTypes.BRANCH:
            data += layout.value.pack(labels.get(word, bci) - bci)
        else:
            data += layout.value.pack(pool.operand(words[0], word))
    return data


def class_file(
    name,
    methods=(),
    *,
    superclass="java/lang/Object",
    interfaces=(),
    flags=PUBLIC,
    version=49,
    max_stack=8,
    max_locals=8,
):
    """`methods` maps `name(I)V` to code. All are static but constructors."""
    pool, members = _Pool(), []
    for signature, text in dict(methods).items():
        method, descriptor = re.fullmatch(r"(.*?)(\(.*)", signature).groups()
        access = PUBLIC | STATIC * (method != "<init>")
        head = struct.pack(">3H", access, pool.text(method), pool.text(descriptor))
        members.append(head + _table([_code(pool, text, max_stack, max_locals)]))
    body = struct.pack(">3H", flags, pool.operand("new", name), pool.operand("new", superclass))
    body += _table([struct.pack(">H", pool.operand("new", each)) for each in interfaces])
    body += _table([]) + _table(members) + _table([])
    head = struct.pack(">I3H", 0xCAFEBABE, 3 * (version == 45), version, len(pool.entries) + 1)
    return head + b"".join(pool.entries) + body


def write_class(folder, name, methods=(), **options):
    file = folder / f"{name}.class"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(class_file(name, methods, **options))
    return file
