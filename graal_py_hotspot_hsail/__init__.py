"""This package has all that knows HotSpot. It is internal: `graal_py` has the public names."""
