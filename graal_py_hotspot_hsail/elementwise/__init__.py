"""Makes a Java method into a function like one of NumPy's ufuncs."""
