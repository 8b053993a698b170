"""Runs kernel tests under pytest. `graal_py.testing.KernelTester` is under `src`."""
