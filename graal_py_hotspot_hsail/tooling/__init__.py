"""These tools look into a compilation: surveys of methods, stages as text, and the explorer."""
