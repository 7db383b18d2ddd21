"""Serves the engine: executes a script, and invokes its functions."""
