"""What a launch cost."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass
class LaunchReport:
    """Wall-clock times of one launch."""

    compile_seconds: float = 0.0  # Finalizing for the device, which a warm launch skips.
    copy_seconds: float = 0.0  # Checking and moving arguments and results, and collecting garbage.
    kernel_seconds: float = 0.0
    bytes_copied: int = (
        0  # Of arrays and the heap. Arrays that are used in place count for nothing.
    )
