"""This package has the low-level IR, its generator and its register allocator. It is internal."""
