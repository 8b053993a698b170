"""Holds the registers, flags and memory of a stub as LLVM's variables, which LLVM later removes."""

from __future__ import annotations

from llvmlite import ir

from graal_py_hotspot_hsail.jvm.stubs.decoder import RSP, Memory, Operand, Reg, refusal
from graal_py_hotspot_hsail.jvm.stubs.memory import JvmMemory
from graal_py_hsail.devices.llvm.building import I1, I8, I64, allocate

Vector = tuple[ir.Value, ir.Value]  # The low and the high 64 bits.

_STACK_SIZE = 256
_GLOBAL = 1  # NVPTX's address space.
_SLACK = 16  # A vector may be read from the last element of a table.


class StubState:
    """A pointer to a variable of libjvm becomes an offset into a table of copies of those."""

    def __init__(self, b: ir.IRBuilder, memory: JvmMemory) -> None:
        self.b = b
        self.has_strayed = I1(0)  # From the one path that is lifted. Values then mean nothing.
        self._memory = memory
        self._variables: dict[str, ir.Value] = {}
        self._stack = allocate(b, _STACK_SIZE, 16)
        self._tables, self._offsets = bytearray(), dict[int, int]()
        self._base = ir.GlobalVariable(b.module, I8, f"{b.function.name}_tables", _GLOBAL)
        self._base.type = ir.PointerType(addrspace=_GLOBAL)
        self.write(Reg(RSP), I64(_STACK_SIZE))
        for number, argument in enumerate(b.function.args):
            self.write_vector(Reg(number), (b.bitcast(argument, I64), I64(0)))

    def finish(self) -> None:
        """Define the tables."""
        self._base.value_type = type = ir.ArrayType(I8, len(self._tables))
        self._base.initializer, self._base.align = type(self._tables), 16
        self._base.linkage, self._base.global_constant = "internal", True

    def place(self, data: bytes) -> int:
        """Add a table, and return its offset."""
        offset = len(self._tables)
        self._tables += data + bytes(-len(data) % 16)
        return offset

    def _relocated(self, value: int) -> int:
        """Return a constant as it is, unless it is the address of a variable of libjvm."""
        if (extent := self._memory.variable_at(value)) is None:
            return value
        if extent.start not in self._offsets:
            start = extent.start & -16
            offset = self.place(self._memory.read(start, extent.stop + _SLACK - start))
            self._offsets[extent.start] = offset - start
        return self._offsets[extent.start] + value

    def _variable(self, name: str, type: ir.Type) -> ir.Value:
        if name not in self._variables:
            with self.b.goto_entry_block():
                self._variables[name] = self.b.alloca(type)
                self.b.store(type(0), self._variables[name])
        return self._variables[name]

    def get(self, name: str, type: ir.Type = I64) -> ir.Value:
        return self.b.load(self._variable(name, type), typ=type)

    def set(self, name: str, value: ir.Value) -> None:
        self.b.store(value, self._variable(name, value.type))

    def resized(self, value: ir.Value, bits: int) -> ir.Value:
        type = ir.IntType(bits)
        return self.b.trunc(value, type) if value.type.width > bits else self.b.zext(value, type)

    def look_up(self, offset: ir.Value, bits: int) -> ir.Value:
        offset = self.b.select(self.has_strayed, I64(0), offset)
        pointer = self.b.gep(self._base, [offset], source_etype=I8)
        return self.b.load(pointer, typ=ir.IntType(bits), align=bits // 8)

    def _address(self, memory: Memory) -> ir.Value:
        assert memory.base is not None
        address = self.b.add(self.read(memory.base), I64(memory.displacement))
        scaled = (
            self.b.mul(self.read(memory.scaled), I64(memory.scale)) if memory.scaled else I64(0)
        )
        return self.b.add(address, scaled)

    def _in_stack(self, memory: Memory) -> ir.Value:
        if memory.base != Reg(RSP):
            raise refusal("a store outside its stack")
        return self.b.gep(self._stack, [self._address(memory)], source_etype=I8)

    def read(self, operand: Operand, bits: int = 64) -> ir.Value:
        """Read a general register, memory or a constant."""
        type = ir.IntType(bits)
        match operand:
            case Reg(number):
                return self.resized(self.get(f"r{number}"), bits)
            case Memory(address, None):
                data = self._memory.read(address, bits // 8)
                return type(int.from_bytes(data, "little"))
            case Memory(_, Reg(number)) if number == RSP:
                return self.b.load(self._in_stack(operand), typ=type, align=1)
            case Memory():
                return self.look_up(self._address(operand), bits)
        return type(self._relocated(operand) & (1 << bits) - 1)

    def write(self, operand: Operand, value: ir.Value) -> None:
        """Write a general register or memory. Only a write of 16 bits keeps the register's rest."""
        assert not isinstance(operand, int)
        if isinstance(operand, Memory):
            self.b.store(value, self._in_stack(operand), align=1)
            return
        whole = self.resized(value, 64)
        if value.type.width == 16:
            whole = self.b.or_(whole, self.b.and_(self.read(operand), I64(-1 << 16)))
        self.set(f"r{operand.number}", whole)

    def low(self, operand: Operand) -> ir.Value:
        """Read the low half of a vector."""
        return self.get(f"low{operand.number}") if isinstance(operand, Reg) else self.read(operand)

    def high(self, operand: Operand) -> ir.Value:
        assert not isinstance(operand, int)
        if isinstance(operand, Reg):
            return self.get(f"high{operand.number}")
        return self.read(operand._replace(displacement=operand.displacement + 8))

    def vector(self, operand: Operand) -> Vector:
        return self.low(operand), self.high(operand)

    def write_vector(self, operand: Operand, value: Vector) -> None:
        assert isinstance(operand, Reg)
        self.set(f"low{operand.number}", value[0])
        self.set(f"high{operand.number}", value[1])
