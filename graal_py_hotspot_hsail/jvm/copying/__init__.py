"""Runs kernels on copies of a live JVM's objects. Its Java half is `graal_py.copying`."""
