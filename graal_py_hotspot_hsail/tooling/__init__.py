"""What looks into a compilation: surveys of methods, stages as text, and the explorer."""
