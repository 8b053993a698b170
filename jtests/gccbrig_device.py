"""GCC's HSAIL front end as a device, so that the real launcher can ask for a second opinion."""

from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.devices.interface import Device, Executable
from tests.support import gccbrig

_WORKGROUP_SIZE = 64


class GccbrigDevice(Device):
    name = "gccbrig"
    description = "HSAILasm and gccbrig, one work-item after another"

    def __init__(self, flags=("-O1",)):
        self._flags = flags

    def load(self, module):
        return _SharedObject(module, self._flags)


class _SharedObject(Executable):
    def __init__(self, module, flags):
        self._functions = module.functions
        self._built = gccbrig.build(HSAILAssembler(module).text(), flags)

    def launch(self, dispatch):
        kernargs, parameters = bytearray(), self._functions[dispatch.kernel].parameters
        for parameter, bits in zip(parameters, dispatch.arguments, strict=True):
            kernargs += bytes(-len(kernargs) % parameter.alignment)
            kernargs += bits.to_bytes(parameter.size, "little")
        self._built.launch(dispatch.kernel, dispatch.grid.count, _WORKGROUP_SIZE, bytes(kernargs))
