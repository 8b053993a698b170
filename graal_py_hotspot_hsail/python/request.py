"""Checks what `launch` is asked for, whether its arguments are Python's or a live JVM's."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from graal_py.meta.kinds import INT
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.launch.ranges import range_grid
from graal_py_hotspot_hsail.memory.config import OOP_ENCODINGS
from graal_py_hotspot_hsail.options import Options
from graal_py_hotspot_hsail.python.conversions import describe, to_primitive
from graal_py_hsail.devices.grid import Grid, line


def check_arity(method: JavaMethod, values: Sequence[object]) -> None:
    if len(values) != (arity := len(method.parameters) - 1):
        names = ", ".join(method.parameter_names[:-1]) or "none"
        takes = f"{arity} argument{'s' * (arity != 1)}"
        raise TypeError(f"{method} takes {takes} after n ({names}), not {len(values)}")


def checked_range(n: object, group: object = None) -> Grid:
    """Return the grid for a range and its groups, each of which is an int or a tuple of them."""
    if group is not None or isinstance(n, tuple):
        return range_grid(_sizes(n, "n"), None if group is None else _sizes(group, "group"))
    if (count := to_primitive(n, INT, "n")) < 0:
        raise ValueError(f"n must not be negative, and is {count}")
    return line(count)


def _sizes(value: object, name: str) -> list[int]:
    sizes = value if isinstance(value, tuple | list) else [value]
    return [to_primitive(size, INT, name) for size in sizes]


def needs_list(n: object) -> TypeError:
    return TypeError(f"the work-items are objects, so n must be a list, not {describe(n)}")


def checked_heap_size(size: object, options: Options) -> int:
    if isinstance(size, bool) or not isinstance(size, int | np.integer):
        raise TypeError(f"heap_size is a number of bytes, not {describe(size)}")
    mode = options.compressed_oops
    most = OOP_ENCODINGS[mode].max_heap_size
    if not 0 < size <= most:
        raise ValueError(f"heap_size must be from 1 to {most} with compressed_oops={mode!r}")
    return int(size)


def check_trace(trace: object, count: int) -> None:
    if not 0 <= to_primitive(trace, INT, "trace") < count:
        raise ValueError(f"there is no work-item {trace} to trace among {count}")
