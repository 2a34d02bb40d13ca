"""The host's page, and the routes that it uses."""
