"""Compiles kernels that work on a live JVM's objects where they lie.

Such a kernel runs on one of the JVM's own threads, in slices during which no collection can start.
It does only what is safe on raw memory. For anything else, such as a store of a reference or a call
that it has no code for, a work-item *stops*: it logs its frames and returns. The Java package
`graal_py.inplace` then does what was asked, and resumes the frames. A work-item that has had no
effect yet is simply *handed back*, and the JVM runs it from its start.
"""

from pathlib import Path

LIBRARY = Path(__file__).parent
