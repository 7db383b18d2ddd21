"""Loupe's Python runner. It inspects and executes; schemas and the loop belong to the engine."""
