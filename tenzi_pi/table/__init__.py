"""The console around the game: lobby, menu, countdown, round and result. Pure."""
