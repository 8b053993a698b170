"""Describes the processor that code is generated for."""

from __future__ import annotations

from dataclasses import dataclass

from llvmlite import binding

from graal_py_hsail.devices.llvm.toolchain import target_machine


@dataclass(frozen=True)
class Processor:
    """Names a processor in LLVM's terms, in which `features` reads like "+avx2,-avx512f"."""

    triple: str
    name: str
    features: str

    @classmethod
    def host(cls) -> Processor:
        features = binding.get_host_cpu_features().flatten()
        return cls(binding.get_process_triple(), binding.get_host_cpu_name(), features)

    def machine(self) -> binding.TargetMachine:
        return target_machine(self.triple, self.name, self.features, level=2, jit=True)

    @property
    def is_x86(self) -> bool:
        return self.triple.startswith("x86_64")

    @property
    def has_mask_registers(self) -> bool:
        return self._has("avx512bw")

    @property
    def converts_longs(self) -> bool:
        """Tell whether one instruction turns a vector of longs into doubles, or back."""
        return self._has("avx512dq")

    @property
    def has_fma(self) -> bool:
        return self._has("fma")

    @property
    def gathers_quickly(self) -> bool:
        """Tell whether its gather instruction is faster than a load for each lane."""
        return self.has_mask_registers and not self.name.startswith("znver")

    @property
    def masks_stores_slowly(self) -> bool:
        return self.name.startswith("znver") and not self.has_mask_registers

    @property
    def vector_bits(self) -> int:
        return 512 if self.has_mask_registers else 256 if self._has("avx2") else 128

    @property
    def permuted_words(self) -> int | None:
        """Count the words of a register that one instruction puts in any order, if it has one."""
        return 16 if self._has("avx512bw") else 8 if self._has("avx2") else None

    def masks_accesses_of(self, size: int) -> bool:
        """Tell whether it can load and store just some elements of a vector, each of this size."""
        return self.has_mask_registers or (size >= 4 and self._has("avx2"))

    def _has(self, feature: str) -> bool:
        return f"+{feature}" in self.features.split(",")
