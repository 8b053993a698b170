"""From bytecode to graphs: the parser, inlining, and the methods that we synthesise. Internal."""
