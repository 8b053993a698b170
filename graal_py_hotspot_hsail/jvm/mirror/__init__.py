"""Compiles kernels that work on a mirror of a live JVM's heap, which lies on a graphics card.

Such a kernel sees the JVM's own layout, as one in place does. Each launch is a transaction, so a
work-item may stop anywhere, for any reason: the launch is then undone. `runtime.py` builds the
native code that keeps the mirror coherent, and graal_py.inplace.Card sets that up in the JVM.
"""

from pathlib import Path

LIBRARY = Path(__file__).parent
PACKAGE = "graalpy/vm/mirror"
