"""This package translates HSAIL's SSA form to LLVM IR, for the `cpu` and `cuda` devices."""
