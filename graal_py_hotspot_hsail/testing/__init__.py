"""Kernel tests under pytest. `graal_py.testing.KernelTester` and its helpers are under `src`."""
