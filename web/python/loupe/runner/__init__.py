"""Serves the engine: executes a script, and invokes its functions. It knows no framework, and runs on any Host."""
