"""The `cuda` device: HSAIL through LLVM to PTX, which the NVIDIA driver compiles and runs."""
