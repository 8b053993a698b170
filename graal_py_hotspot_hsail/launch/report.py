"""A report says what a launch cost."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(slots=True)
class LaunchReport:
    """Reports the wall-clock times of one launch, and the bytes that it moved."""

    compile_seconds: float = 0.0  # Finalizing for the device, which a warm launch skips.
    copy_seconds: float = 0.0  # Checking and moving arguments and results, and collecting garbage.
    kernel_seconds: float = 0.0
    bytes_copied: int = 0  # Of arrays and the heap. What is used in place counts for nothing.
