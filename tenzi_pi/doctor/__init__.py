"""Checks a box, one part to a module, and says how to fix what is wrong."""
