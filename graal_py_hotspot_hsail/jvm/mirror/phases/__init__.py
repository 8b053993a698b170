"""These phases turn a kernel for a live heap into a transaction on its mirror."""
