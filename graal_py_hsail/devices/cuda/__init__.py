"""The `cuda` device turns HSAIL into PTX through LLVM, and the NVIDIA driver runs that."""
