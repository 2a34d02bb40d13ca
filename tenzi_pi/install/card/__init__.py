"""Prepares a card on a laptop, so that the Pi installs tenzi-pi by itself with no network."""
