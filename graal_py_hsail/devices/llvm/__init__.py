"""HSAIL as LLVM IR: the part that the `cpu` and `cuda` devices share."""
