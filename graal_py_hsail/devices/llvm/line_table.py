"""Adds debug information that traces LLVM's output back to the lines of the HSAIL text."""

from __future__ import annotations

from llvmlite import ir

_DEBUG_INFO_VERSION = 3
_ON_CONFLICT_WARN = 2


class LineTable:
    def __init__(self, module: ir.Module) -> None:
        self._module = module
        self._file = module.add_debug_info("DIFile", {"filename": "module.hsail", "directory": ""})
        unit = {
            "language": ir.DIToken("DW_LANG_C"),
            "file": self._file,
            "isOptimized": True,
            "emissionKind": ir.DIToken("DebugDirectivesOnly"),
        }
        self._unit = module.add_debug_info("DICompileUnit", unit, is_distinct=True)
        module.add_named_metadata("llvm.dbg.cu", self._unit)
        word = ir.IntType(32)
        version = [word(_ON_CONFLICT_WARN), "Debug Info Version", word(_DEBUG_INFO_VERSION)]
        module.add_named_metadata("llvm.module.flags", version)

    def location(self, function: ir.Function, line: int) -> ir.DIValue:
        """Give the location of a line in a function. Line 0 stands for none."""
        module = self._module
        if "dbg" not in function.metadata:
            type = module.add_debug_info("DISubroutineType", {"types": module.add_metadata([])})
            fields = {"name": function.name, "file": self._file, "type": type, "unit": self._unit}
            function.set_metadata("dbg", module.add_debug_info("DISubprogram", fields, True))
        return module.add_debug_info(
            "DILocation", {"line": line, "scope": function.metadata["dbg"]}
        )

    def complete(self) -> None:
        """Give every instruction a location, since a call without one loses its callee's lines."""
        for function in self._module.functions:
            for instruction in (i for block in function.blocks for i in block.instructions):
                if "dbg" not in instruction.metadata:
                    instruction.set_metadata("dbg", self.location(function, 0))
