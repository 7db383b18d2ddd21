"""Reads annotations, and carries values between JSON and the annotated types."""
