"""The `cpu` device: LLVM on every core, with work-items as SIMD lanes."""
