"""This package turns bytecode into graphs: it parses, inlines and writes methods of its own."""
