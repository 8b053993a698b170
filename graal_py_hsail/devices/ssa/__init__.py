"""This package puts parsed HSAIL in SSA form, from which scalar, lane and GPU code are all made.

form             defines the values, steps and blocks; `decoding` and `construction` build them
calls, barriers  find recursion, and where work-items wait for one another
reciprocal_root  is a rewrite that a device may ask for
exits, regions   set a kernel's early exits aside, and order the rest as a gang runs it
divergence       finds which values the lanes share, and where lanes wait
addressing, invariants, joins and speculation find what makes widened code fast
"""
