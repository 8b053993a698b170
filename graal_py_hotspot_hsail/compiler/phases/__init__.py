"""These phases bring a graph down to HotSpot's layout and to our calling convention."""
