"""The table in a browser, and the scoreboard."""
