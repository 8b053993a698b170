import dataclasses

import pytest

from graal_py_hsail.devices.cpu.device import CpuDevice
from graal_py_hsail.devices.llvm.processor import Processor
from tests.support import launching


class _AsIfAvx512(Processor):
    """Gets the IR that is meant for AVX-512, which LLVM then lowers to what the host has."""

    has_mask_registers = True


_HOST = Processor.host()
_PROCESSORS = {"host": _HOST}
if not _HOST.has_mask_registers:
    _PROCESSORS["as-if-avx512"] = _AsIfAvx512(*dataclasses.astuple(_HOST))
if _HOST.is_x86:
    _PROCESSORS["sse2"] = dataclasses.replace(_HOST, name="x86-64", features="")
    if _HOST.vector_bits > 256:
        _PROCESSORS["avx2"] = dataclasses.replace(_HOST, name="haswell", features="+avx2")


@pytest.fixture(params=_PROCESSORS)
def cpu(request, monkeypatch):
    """Has "cpu" stand for the host, and in turn for each other processor whose code it can run."""
    device, open_device = CpuDevice(_PROCESSORS[request.param]), launching.open_device
    monkeypatch.setattr(
        launching, "open_device", lambda name: device if name == "cpu" else open_device(name)
    )
    return "cpu"
