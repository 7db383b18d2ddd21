"""The Python side of the sandbox. It inspects and executes; schemas and the loop belong to the engine."""
