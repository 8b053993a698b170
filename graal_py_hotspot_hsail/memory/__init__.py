"""This package has a Java heap in HotSpot's layout, and its garbage collector."""
