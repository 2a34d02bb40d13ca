"""Reads the Pi's config.txt, and edits it to suit a build."""
