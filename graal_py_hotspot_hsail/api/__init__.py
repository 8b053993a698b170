"""This package has `graal_py.api`, the Java that kernels call, as it runs on a plain JVM.

In a kernel, the classes of `graalpy.groups` take the place of `Work` and `Atomic`.
"""

from pathlib import Path

LIBRARY = Path(__file__).parent
