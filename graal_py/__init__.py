"""A compiler from Java bytecode to HSAIL."""
