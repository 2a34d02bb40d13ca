"""Holds the rules of Tenzi. It reads no clock: every time comes in as a number."""

from tenzi_pi.game import twists as twists  # importing them registers them
