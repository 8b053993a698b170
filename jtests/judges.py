"""The devices that the Java cases run on. This is called in the worker process."""

import os
from functools import cache

from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.simulator.device import Simulator
from jtests.gccbrig_device import GccbrigDevice
from tests.support import gccbrig


class _AssemblingSimulator(Simulator):
    """Runs only what HSAILasm accepts."""

    def load(self, module):
        assert gccbrig.assemble(HSAILAssembler(module).text()).startswith(b"HSA BRIG")
        return super().load(module)


@cache
def open_judge(name):
    os.environ["GRAAL_PY_NO_CACHE"] = "1"  # The finalizers are under test too.
    special = {"sim": _AssemblingSimulator, "gccbrig": GccbrigDevice}
    return special[name]() if name in special else open_device(name)
