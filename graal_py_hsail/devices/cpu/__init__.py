"""The `cpu` device runs code from LLVM on every core, with work-items as SIMD lanes."""
