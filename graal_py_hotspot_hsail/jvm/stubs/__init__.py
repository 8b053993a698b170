"""Gives cards and SIMD lanes the JVM's own `Math`, by translating the code of HotSpot's stubs.

HotSpot generates a stub for each of `sin`, `exp` and a few more when it starts, and only that code
defines their last bits. It is small, calls nothing, and uses few kinds of instruction. So
`decoder.py` reads it from the running JVM, and `lifter.py` turns it into an LLVM function. A card
gets all of that, and `gangs.py` makes vectors of its usual path.
"""
