"""Runs the daemon in real time."""
