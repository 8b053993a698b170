"""The graph IR, and the control-flow algorithms that every IR here shares. Internal."""
