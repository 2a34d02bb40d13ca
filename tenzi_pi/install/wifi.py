"""Joins Wi-Fi networks and starts the box's own, through NetworkManager. It needs root."""
