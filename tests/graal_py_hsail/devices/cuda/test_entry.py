"""The host's launches and a kernel's entry agree about a grid. The CPU stands in for the card."""

import ctypes
import re

import numpy as np
import pytest
from llvmlite import binding

from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cpu.native import link
from graal_py_hsail.devices.cuda import finalizer
from graal_py_hsail.devices.cuda.device import CudaDevice
from graal_py_hsail.devices.cuda.driver import Driver
from graal_py_hsail.devices.gpu import executable
from graal_py_hsail.devices.interface import Dispatch
from graal_py_hsail.devices.llvm.processor import Processor
from tests.graal_py_hsail.devices.test_grids import GRIDS, QUESTIONS, answers, questioning
from tests.support.cuda_driver import FakeDriver

REGISTERS = ("ctaid", "ntid", "tid")


class RunningDriver(FakeDriver):
    """Runs the IR that was finalized last, thread by thread, with variables for the registers."""

    def take(self, module):
        text = re.sub(r"(?m)^(target|declare .*sreg).*", "", str(module)).replace("ptx_kernel", "")
        text = re.sub(
            r'call i32 @"llvm.nvvm.read.ptx.sreg.(\w+).x"\(\)', r"load i32, ptr @\1", text
        )
        text = re.sub(r"external (.*\[0 x i8\])", r"\1 zeroinitializer", text)  # Group memory.
        text += "".join(f"\n@{register} = global i32 0" for register in REGISTERS)
        machine, self.count = Processor.host().machine(), len(module.globals["kernel_run"].args)
        image = machine.emit_object(binding.parse_assembly(text, binding.create_context()))
        self.library = link(image, "kernel_run", *REGISTERS)

    def _cuLaunchKernel(self, function, blocks, _y, _z, size, *rest):
        pointers = (ctypes.c_uint64 * self.count).from_address(rest[-2])
        arguments = [ctypes.c_uint64.from_address(pointer) for pointer in pointers]
        entry = ctypes.CFUNCTYPE(None, *[ctypes.c_uint64] * self.count)(self.library["kernel_run"])
        for block, thread in np.ndindex(blocks, size):
            for register, value in zip(REGISTERS, (block, size, thread), strict=True):
                ctypes.c_uint32.from_address(self.library[register]).value = value
            entry(*arguments)


@pytest.mark.parametrize("most_groups", [3, 1000])
def test_each_thread_finds_its_work_item(monkeypatch, most_groups):
    api, optimize = RunningDriver(), finalizer.optimize
    monkeypatch.setenv("GRAAL_PY_NO_CACHE", "1")
    monkeypatch.setattr(finalizer, "optimize", lambda m, *rest: api.take(m) or optimize(m, *rest))
    monkeypatch.setattr(executable, "_MAX_GROUPS", most_groups)
    loaded = CudaDevice(Driver(api)).load(parse_module(questioning()))
    for grid in GRIDS:  # In the order of their ranks.
        out = np.zeros((grid.count + 1, len(QUESTIONS)), np.uint32)
        loaded.launch(Dispatch("run", grid, [out.ctypes.data]))
        assert out.tolist() == [*answers(grid), [0] * len(QUESTIONS)]
    assert len(api.modules) == 3
