"""The bridge to a live JVM, and the agent that offloads its streams. Their Java is under `src`."""
