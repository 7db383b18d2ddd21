"""Small stand-ins for the third-party libraries that tools commonly import."""
