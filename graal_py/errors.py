"""Defines the errors that users see. Compiler bugs assert instead."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

_FRAMES_SHOWN = 16


@dataclass(frozen=True)
class StackFrame:
    """Describes one frame of a Java stack. `file` and `line` are None without debug information."""

    class_name: str
    method: str
    file: str | None
    line: int | None

    @property
    def name(self) -> str:
        return f"{self.class_name}.{self.method}"

    @property
    def location(self) -> str:
        if self.file is None:
            return "Unknown Source"
        return self.file if self.line is None else f"{self.file}:{self.line}"

    def __str__(self) -> str:
        return f"{self.name}({self.location})"


def format_stack(frames: Sequence[StackFrame]) -> str:
    """Return the lines that Java prints under an exception, each after a line break."""
    lines = [f"\n    at {frame}" for frame in frames[:_FRAMES_SHOWN]]
    if len(frames) > _FRAMES_SHOWN:
        lines.append(f"\n    ... {len(frames) - _FRAMES_SHOWN} more")
    return "".join(lines)


def warn_caller(message: str) -> None:
    """Issue a RuntimeWarning at the line of the user's program that called graal-py."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("graal_py"):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)


class Error(Exception):
    """All of graal-py's errors derive from this one."""


class CompileError(Error):
    """The input cannot be read, or cannot be compiled exactly.

    `stack_trace` leads from the refused construct out through the calls that reach it.
    """

    def __init__(
        self, reason: str, stack_trace: Sequence[StackFrame] = (), hint: str | None = None
    ) -> None:
        super().__init__(reason, tuple(stack_trace), hint)
        self.reason = reason
        self.stack_trace = tuple(stack_trace)
        self.hint = hint

    def __str__(self) -> str:
        frames = self.stack_trace[:_FRAMES_SHOWN]
        lines = [self.reason]
        if frames:
            place = frames[0].location if frames[0].file else frames[0].name
            lines = [f"{place}: {self.reason}"]
        lines += [
            f"in {callee.name}, called from {caller.name} ({caller.location})"
            for callee, caller in pairwise(frames)
        ]
        if self.hint:
            lines.append(f"hint: {self.hint}")
        return "\n    ".join(lines)


class DeviceError(Error):
    """A device is missing, or a launch on it ended in a fault."""


class JavaException(Error):
    """Reports what the lowest failing work-item threw.

    `stack_trace` has the innermost frame first.
    """

    def __init__(
        self,
        class_name: str,
        message: str | None,
        work_item: int | None,
        stack_trace: Sequence[StackFrame],
        hint: str | None = None,
    ) -> None:
        super().__init__(class_name, message, work_item, tuple(stack_trace), hint)
        self.class_name = class_name
        self.message = message
        self.work_item = work_item
        self.stack_trace = tuple(stack_trace)
        self.hint = hint

    def __str__(self) -> str:
        text = self.class_name if self.message is None else f"{self.class_name}: {self.message}"
        if self.work_item is not None:
            text += f" (in work-item {self.work_item})"
        text += format_stack(self.stack_trace)
        return f"{text}\n    hint: {self.hint}" if self.hint else text
