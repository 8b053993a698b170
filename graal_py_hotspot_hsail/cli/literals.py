"""Reads numbers and arrays from a command line. The parameter's type says what to expect."""

from __future__ import annotations

import re
from decimal import Decimal
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from graal_py.errors import Error
from graal_py.rounding import round_to_odd

Array = NDArray[Any]

_PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|.', re.DOTALL)
_GENERATED = re.compile(r"(zeros|random):(\d+(?:[x,]\d+)*)")
_RANDOM_INTEGERS = 100  # Few enough to serve as counts and indices, and to fit a byte.


class LiteralError(click.UsageError):
    def __init__(self, name: str, text: str, wanted: str) -> None:
        super().__init__(f"{name} must be {wanted}, not {text!r}")


def parse_scalar(text: str, dtype: np.dtype[Any], name: str) -> np.generic:
    if dtype.kind == "b":
        if text.lower() not in ("true", "false", "1", "0"):
            raise LiteralError(name, text, "true or false")
        return np.bool_(text.lower() in ("true", "1"))
    if dtype.kind == "f":
        return _parse_float(text, dtype, name)
    limits = np.iinfo(dtype)
    is_character = dtype == np.uint16 and len(text) == 1 and not text.isdigit()
    try:
        base = 16 if "x" in text.lower() else 10
        number = ord(text) if is_character else int(text.rstrip("Ll"), base)
    except ValueError:
        raise LiteralError(name, text, "an integer") from None
    if not limits.min <= number <= limits.max:
        raise LiteralError(name, text, f"from {limits.min} to {limits.max}")
    value: np.generic = dtype.type(number)
    return value


def _parse_float(text: str, dtype: np.dtype[Any], name: str) -> np.generic:
    digits = re.sub(r"(?<=[\d.])[fFdD]$", "", text)
    try:
        number = float(digits)
    except ValueError:
        raise LiteralError(name, text, "a number") from None
    if dtype == np.float32 and np.isfinite(number) and number:
        number = round_to_odd(*Decimal(digits).as_integer_ratio())
    with np.errstate(over="ignore"):
        value: np.generic = dtype.type(number)
    return value


def split_items(text: str) -> list[str]:
    """Split a text at the commas that are in no brackets and no quotes."""
    items, depth = [""], 0
    for piece in _PIECE.findall(text):
        depth += (piece in "([") - (piece in ")]")
        if piece == "," and not depth:
            items.append("")
        else:
            items[-1] += piece
    return [item.strip() for item in items] if text.strip() else []


def list_items(text: str, name: str) -> list[str]:
    """Return a list's items. Two or more need no brackets, which some shells would expand."""
    if len(items := split_items(text)) > 1:
        return items
    if not (text.startswith("[") and text.endswith("]")):
        raise LiteralError(name, text, "a list such as [1,2,3], a .npy file, zeros:N or random:N")
    return split_items(text[1:-1])


class ArrayReader:
    """Reads arrays of primitives. `files` are those that it has read."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._count = 0
        self.files: list[Path] = []

    def load(self, text: str) -> Array:
        self.files.append(path := Path(text))
        try:
            with path.open("rb") as file:
                array = np.lib.format.read_array(file)
        except Exception as error:  # A damaged header raises whatever Python's own parser does.
            raise Error(f"cannot read {path}: {getattr(error, 'strerror', error)}") from error
        return array.astype(array.dtype.newbyteorder("="), order="C", copy=False)

    def read(self, text: str, dtype: np.dtype[Any], dimensions: int, name: str) -> Any:
        """Read an array or a null. Rows of different lengths give a list of those."""
        if text == "null":
            return None
        if text.lower().endswith(".npy"):
            return self.load(text)
        if generated := _GENERATED.fullmatch(text):
            shape = tuple(map(int, re.findall(r"\d+", generated[2])))
            if len(shape) != dimensions or max(shape) >= 2**31:
                form = f"{generated[1]}:{'x'.join('N' * dimensions)}"
                raise LiteralError(name, text, f"{form}, with N below 2^31")
            return np.zeros(shape, dtype) if generated[1] == "zeros" else self._random(shape, dtype)
        items = [(item, f"{name}[{i}]") for i, item in enumerate(list_items(text, name))]
        if dimensions == 1:
            return np.array([parse_scalar(item, dtype, label) for item, label in items], dtype)
        return [self.read(item, dtype, dimensions - 1, label) for item, label in items]

    def _random(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
        self._count += 1
        generator = np.random.default_rng([self._seed, self._count])
        if dtype.kind == "f":
            return generator.random(shape, dtype)
        return generator.integers(2 if dtype.kind == "b" else _RANDOM_INTEGERS, None, shape, dtype)
