"""Helps a maker wire and diagnose a box."""
