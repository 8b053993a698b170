"""Holds and checks the keywords of `graal_py.compile` that shape the code."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from graal_py_hotspot_hsail.memory.config import OOP_ENCODINGS
from graal_py_hsail.asm.instructions import MAX_REGISTER_SLOTS, MIN_REGISTER_SLOTS
from graal_py_hsail.replacements import MathMode

CompressedOops = Literal["off", "unscaled", "zero-based", "based-unscaled", "based"]
MATH_MODES: tuple[str, ...] = get_args(MathMode)
_REGISTER_SLOTS = range(MIN_REGISTER_SLOTS, MAX_REGISTER_SLOTS + 1)
OPTIONAL_PHASES = (  # The names that `disable` takes. The pipeline maps them to its phases.
    "value-numbering",
    "guard-elimination",
    "escape-analysis",
    "partial-escape-analysis",
    "predication",
    "scheduling",
    "private-arrays",
    "sorting-networks",
    "read-elimination",
    "specialization",
    "unrolling",
    "peeling",
    "loop-versioning",
    "jamming",
    "tiling",
    "partial-unrolling",
    "overlapping",
    "vector-merging",
)


@dataclass(frozen=True)
class Options:
    inline_everything: bool = True
    compressed_oops: CompressedOops = "based"
    math: MathMode = "portable"
    max_registers: int | None = None
    disable: tuple[str, ...] = ()
    substitutions: tuple[tuple[str, str], ...] = ()

    @classmethod
    def from_keywords(
        cls,
        disable: Iterable[str] = (),
        substitutions: Mapping[str, str] | None = None,
        **others: Any,
    ) -> Options:
        """Make options from the looser forms that callers may write."""
        if not isinstance(substitutions, Mapping | None):
            raise TypeError('substitutions is a mapping such as {"Lib.slow": "Mine.fast"}')
        phases = (disable,) if isinstance(disable, str) else tuple(disable)
        return cls(disable=phases, substitutions=tuple(dict(substitutions or {}).items()), **others)

    def __post_init__(self) -> None:
        if not isinstance(self.inline_everything, bool):
            raise TypeError("inline_everything must be True or False")
        if self.max_registers is not None and not isinstance(self.max_registers, int):
            raise TypeError("max_registers must be an integer or None")
        if self.max_registers is not None and self.max_registers not in _REGISTER_SLOTS:
            raise ValueError(
                f"max_registers must be from {MIN_REGISTER_SLOTS} to {MAX_REGISTER_SLOTS}"
            )
        _check_choice("compressed_oops", self.compressed_oops, OOP_ENCODINGS)
        _check_choice("math", self.math, MATH_MODES)
        for name in self.disable:
            _check_choice("a phase to disable", name, OPTIONAL_PHASES)
        for name in (name for pair in self.substitutions for name in pair):
            if not isinstance(name, str) or "." not in name.strip("."):
                raise ValueError(f"a substitution names methods as Class.method, not as {name!r}")


def _check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise ValueError(f"{what} must be one of {', '.join(choices)}, not {value!r}")
