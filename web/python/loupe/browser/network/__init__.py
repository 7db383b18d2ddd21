"""Carries the HTTP of the real client libraries through the engine's broker, below all that they do themselves."""
