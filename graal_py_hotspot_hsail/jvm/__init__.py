"""Connects to a live JVM, and offloads its streams through an agent. The Java is under `src`."""
