"""Summarises and saves the arguments of a launch, for `graal-py run`."""

from __future__ import annotations

import zipfile
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from graal_py_hotspot_hsail.cli.literals import Array
from graal_py_hotspot_hsail.python.objects import JavaObject

_SHOWN_WHOLE = 16
_SHOWN_AT_EACH_END = 3
_MAX_DEPTH = 3  # Of objects within objects, which may form cycles.


def collect_arrays(arguments: Iterable[tuple[str, object]]) -> dict[str, Array]:
    """Return the arrays, the rows of ragged ones and the fields of objects, by their paths."""
    found: dict[str, Array] = {}
    for name, value in arguments:
        if not isinstance(value, np.generic | str):
            found |= _arrays_in(name, value, _MAX_DEPTH)
    return found


def _arrays_in(name: str, value: object, depth: int) -> dict[str, Array]:
    if isinstance(value, np.ndarray | np.generic | int | float | str):
        return {name: np.asarray(value)}
    if isinstance(value, JavaObject) and depth:
        parts = [_arrays_in(f"{name}.{f}", getattr(value, f), depth - 1) for f in dir(value)]
    elif isinstance(value, list) and depth:
        parts = [_arrays_in(name, item, depth - 1) for item in value]
        layouts = {tuple((k, a.shape, a.dtype.kind) for k, a in part.items()) for part in parts}
        if len(layouts) == 1:
            return {key: np.stack([part[key] for part in parts]) for key in parts[0]}
        parts = [
            {f"{name}[{index}]{key.removeprefix(name)}": array for key, array in part.items()}
            for index, part in enumerate(parts)
        ]
    else:
        parts = []
    return {key: array for part in parts for key, array in part.items()}


def summarize(name: str, array: Array) -> str:
    if not array.ndim:
        return f"{name}: {array}"
    flat = array.reshape(-1)
    shown: list[object] = list(flat[:_SHOWN_WHOLE])
    if flat.size > _SHOWN_WHOLE:
        shown = [*flat[:_SHOWN_AT_EACH_END], "...", *flat[-_SHOWN_AT_EACH_END:]]
    shape = "x".join(map(str, array.shape))
    element = "String" if array.dtype.kind == "U" else array.dtype
    line = f"{name}: {element}[{shape}] [{', '.join(map(str, shown))}]"
    if flat.size > _SHOWN_WHOLE and array.dtype.kind in "biuf":
        with np.errstate(all="ignore"):
            mean = flat.mean(dtype=np.float64)
        line += f" min {flat.min()!s}, max {flat.max()!s}, mean {mean:.6g}"
    return line


def save(arrays: dict[str, Array], stream: BinaryIO) -> None:
    """Write an .npz file. `np.savez` would take an array named `file` for its own parameter."""
    with zipfile.ZipFile(stream, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                np.lib.format.write_array(entry, array)
