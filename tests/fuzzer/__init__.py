"""Random Java kernels, compared with a JVM. `python -m tests.fuzzer --help` says how to run it."""
