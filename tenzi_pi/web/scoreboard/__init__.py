"""The scoreboard's page, with the live table and past rounds that it shows."""
