"""NumPy arrays and other Python values as the arguments and objects of a kernel."""
