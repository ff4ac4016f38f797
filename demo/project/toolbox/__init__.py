"""Small routines for the demo to break."""
