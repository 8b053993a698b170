"""The phases that make a graph fit to run on a live JVM's heap."""
