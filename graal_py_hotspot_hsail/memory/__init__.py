"""A Java heap in HotSpot's layout, and its garbage collector."""
