"""Pins, panels, piezo and LEDs."""
