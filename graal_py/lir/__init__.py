"""The low-level IR, its generator and its register allocator. Internal."""
