"""Reads how a box is wired and set, from its config file and the choices made in its menu."""
