"""Skips the masked stores of LLVM's own vector loops when their masks are empty.

AMD's cores without AVX-512 take about 18 cycles for such a store, whatever its mask. A store under
a condition often happens seldom, as when a search has found something better.
"""

from __future__ import annotations

import re

from llvmlite import binding

from graal_py_hsail.devices.llvm.toolchain import optimize_text

_STORE = re.compile(r"(?m)^  (?:tail )?call void @llvm\.masked\.store\.(v(\d+)\w+)\.p0\((<.+?>)")
_GUARDED = """
define internal void @if_any.{name}({type} %data, ptr %at, <{lanes} x i1> %mask) alwaysinline {{
  %bits = bitcast <{lanes} x i1> %mask to i{lanes}
  %any = icmp ne i{lanes} %bits, 0
  br i1 %any, label %store, label %done
store:
  call void @llvm.masked.store.{name}.p0({type} %data, ptr align 1 %at, <{lanes} x i1> %mask)
  br label %done
done:
  ret void
}}
"""


def skip_empty_stores(
    module: binding.ModuleRef, machine: binding.TargetMachine
) -> binding.ModuleRef:
    """Return an optimised module with a branch round each of its masked stores."""
    text = str(module)
    if not (forms := sorted(set(_STORE.findall(text)))):
        return module
    guarded = (_GUARDED.format(name=name, lanes=lanes, type=type) for name, lanes, type in forms)
    text = _STORE.sub(r"  call void @if_any.\1(\3", text) + "".join(guarded)
    return optimize_text(text, machine, level=0)
