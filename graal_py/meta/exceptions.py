"""Lists the ways in which a work-item fails without an `athrow` of its own."""

from __future__ import annotations

from enum import Enum


class Reason(Enum):
    """A reason is a class and HotSpot's message, where `{int}` and `{class}` stand for arguments.

    Raising one makes no object: that waits until a handler wants it, or is left to the host.
    """

    NULL_POINTER = "NullPointerException", None
    OUT_OF_BOUNDS = "ArrayIndexOutOfBoundsException", "Index {int} out of bounds for length {int}"
    DIVISION_BY_ZERO = "ArithmeticException", "/ by zero"
    NEGATIVE_ARRAY_SIZE = "NegativeArraySizeException", "{int}"
    ARRAY_STORE = "ArrayStoreException", "{class}"
    CLASS_CAST = "ClassCastException", "class {class} cannot be cast to class {class}"
    ARRAY_TOO_LARGE = "OutOfMemoryError", "Requested array size exceeds VM limit"
    STACK_OVERFLOW = "StackOverflowError", None
    OUT_OF_MEMORY = "OutOfMemoryError", "Java heap space"

    def __init__(self, simple_name: str, message: str | None) -> None:
        self.class_name = f"java/lang/{simple_name}"
        self.message = message

    @property
    def message_parts(self) -> list[str]:
        """Split the message into text and placeholders in turn, starting and ending with text."""
        return (self.message or "").replace("}", "{").split("{")

    @property
    def argument_kinds(self) -> list[str]:
        return self.message_parts[1::2]

    @property
    def is_catchable(self) -> bool:
        """Tell whether Java code can catch it. A full heap has no room for the exception."""
        return self is not Reason.OUT_OF_MEMORY
